package org.ndcl.internal.memory;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.UsmType;
import org.ndcl.internal.util.Memoized;

/**
 * Allocates a device's memory, and keeps freed blocks for reuse, since fresh pages cost ten times
 * as much as used ones. When memory is short it collects garbage, and then calls its {@link
 * Evictor}.
 */
public final class MemoryPool {
  /** Where blocks come from. */
  public interface Source {
    /** The device's whole memory. */
    long capacity();

    long largestBlock();

    /** Returns null if the device has too little memory now. */
    @Nullable Block tryAllocate(long bytes, UsmType usmType);
  }

  private static final long MIN_CLASS_BYTES = 256;
  private static final int CLASSES_PER_DOUBLING = 16;
  private static final long MAX_IDLE_BYTES = 2L << 30;

  /** How often an allocation reclaims again because other threads are using the device. */
  private static final int MAX_CONTENDED_RETRIES = 8;

  private final String deviceId;
  private final Source source;
  private final Memoized<Long> limit = new Memoized<>(MemoryLimit::read);
  private final IdleBlocks idle = new IdleBlocks();
  private final GcTrigger gcTrigger = new GcTrigger();
  private long bytesInUse;

  /** Set aside for the allocations that the source is making just now. */
  private long bytesPromised;

  private long peakBytes;
  private boolean closed;

  /** How often a block has been asked for, so that a thread can tell that it is not alone. */
  private long requests;

  /** How many threads are reclaiming memory for an allocation. */
  private final AtomicInteger reclaiming = new AtomicInteger();

  /** Null until the first array is watched. */
  private volatile @Nullable Evictor evictor;

  /** Held while the evictor runs. Its holder waits for no array's lock. */
  private final ReentrantLock evictionLock = new ReentrantLock();

  /** How often the evictor has made something unreachable. */
  private long evictions;

  public MemoryPool(String deviceId, Source source) {
    this.deviceId = deviceId;
    this.source = source;
  }

  public Memory allocate(long bytes, UsmType usmType) {
    long largest = Math.min(source.largestBlock(), capacity());
    if (bytes > largest) {
      throw tooLittle(bytes, "its largest allocation is " + largest + " bytes");
    }
    IdleBlocks.SizeClass sizeClass =
        new IdleBlocks.SizeClass(Math.min(roundUp(bytes), largest), usmType);
    Block block = isEvicting() ? null : obtainOrReclaim(sizeClass);
    if (block == null) {
      block = obtain(sizeClass, 0);
    }
    if (block == null) {
      trimIdleTo(0);
      block = obtain(sizeClass, 0);
    }
    if (block == null) {
      throw tooLittle(bytes, bytesInUse() + " of its " + capacity() + " bytes are in use");
    }
    Block leased = block;
    return Memory.managed(leased, () -> takeBack(leased, sizeClass));
  }

  /**
   * Manages a block of another library's memory, which takes none of the device's capacity but
   * counts towards the next collection. {@code giveBack} runs once nothing uses the block.
   */
  public Memory adopt(Block block, long bytes, Runnable giveBack) {
    collectIfDue();
    synchronized (this) {
      gcTrigger.add(bytes);
    }
    return Memory.managed(
        block,
        () -> {
          synchronized (this) {
            gcTrigger.remove(bytes);
          }
          block.free(giveBack);
        });
  }

  public long capacity() {
    return Math.min(source.capacity(), limit.get());
  }

  /** How much more may be allocated. Idle blocks count as free, and garbage does not. */
  public synchronized long bytesFree() {
    return capacity() - bytesInUse - bytesPromised;
  }

  /** The pool's one evictor, which the first caller makes. */
  public synchronized Evictor evictor(Supplier<Evictor> maker) {
    Evictor known = evictor;
    if (known == null) {
      known = maker.get();
      evictor = known;
    }
    return known;
  }

  /** Whether this thread is running the evictor, and so has interrupted an allocation. */
  public boolean isEvicting() {
    return evictionLock.isHeldByCurrentThread();
  }

  /** Collects garbage, and returns once the memory of unreachable arrays has come back. */
  public void collect() {
    try {
      Cleanup.collectNow();
    } finally {
      Runtime runtime = Runtime.getRuntime();
      synchronized (this) {
        gcTrigger.collected(runtime.totalMemory() - runtime.freeMemory());
      }
    }
  }

  /** Frees the idle blocks, and from now on every block that comes back. */
  public void close() {
    synchronized (this) {
      closed = true;
    }
    trimIdleTo(0);
  }

  public synchronized long bytesInUse() {
    return bytesInUse;
  }

  public synchronized long bytesPooled() {
    return idle.bytes();
  }

  public synchronized long peakBytes() {
    return peakBytes;
  }

  private static long roundUp(long bytes) {
    long granule = Math.max(Long.highestOneBit(bytes) / CLASSES_PER_DOUBLING, 1);
    return Math.max((bytes + granule - 1) & -granule, MIN_CLASS_BYTES);
  }

  /**
   * Returns null once all that can be freed has been. The evictor needs memory for a result before
   * it frees any, so it also gets its turn before the last block of a size is taken.
   */
  private @Nullable Block obtainOrReclaim(IdleBlocks.SizeClass sizeClass) {
    collectIfDue();
    Block block = obtain(sizeClass, watchedArrays() > 0 ? sizeClass.bytes() : 0);
    return block != null ? block : reclaim(sizeClass);
  }

  /**
   * The evictor leaves out the results that another thread is working on, and that thread makes
   * garbage meanwhile. So a round that freed nothing is final only if no other thread took part.
   */
  private @Nullable Block reclaim(IdleBlocks.SizeClass sizeClass) {
    reclaiming.incrementAndGet();
    try {
      for (int retries = 0; retries < MAX_CONTENDED_RETRIES; ) {
        long requestsBefore = requests();
        boolean evicted = collectAndEvict(true);
        Block block = obtain(sizeClass, sizeClass.bytes());
        boolean isAlone = requests() == requestsBefore + 1 && reclaiming.get() == 1;
        if (block != null || (!evicted && isAlone)) {
          return block;
        }
        retries += evicted ? 0 : 1;
      }
      return null;
    } finally {
      reclaiming.decrementAndGet();
    }
  }

  private synchronized long requests() {
    return requests;
  }

  private int watchedArrays() {
    Evictor known = evictor;
    return known == null ? 0 : known.watchedArrays();
  }

  /** Returns null unless the block can be had with {@code spare} bytes left free. */
  private @Nullable Block obtain(IdleBlocks.SizeClass sizeClass, long spare) {
    long bytes = sizeClass.bytes();
    long room;
    synchronized (this) {
      requests++;
      // Drivers and operating systems overcommit and fail at the first touch, so count here.
      room = bytesFree() - bytes;
      if (room < spare) {
        return null;
      }
      Block reused = idle.take(sizeClass);
      if (reused != null) {
        countUse(bytes);
        return reused;
      }
      bytesPromised += bytes;
    }
    Block fresh = null;
    try {
      trimIdleTo(room);
      fresh = source.tryAllocate(bytes, sizeClass.usmType());
      return fresh;
    } finally {
      synchronized (this) {
        bytesPromised -= bytes;
        if (fresh != null) {
          countUse(bytes);
        }
      }
    }
  }

  private void countUse(long bytes) {
    bytesInUse += bytes;
    peakBytes = Math.max(peakBytes, bytesInUse);
    gcTrigger.add(bytes);
  }

  private void takeBack(Block block, IdleBlocks.SizeClass sizeClass) {
    long idleLimit;
    boolean pooled = block.isReusable();
    synchronized (this) {
      bytesInUse -= sizeClass.bytes();
      gcTrigger.remove(sizeClass.bytes());
      idleLimit = closed ? 0 : Math.min(MAX_IDLE_BYTES, capacity() / 4);
      pooled &= sizeClass.bytes() <= idleLimit;
      if (pooled) {
        idle.add(block, sizeClass);
      }
    }
    if (pooled) {
      trimIdleTo(idleLimit);
    } else {
      block.free();
    }
  }

  private void collectIfDue() {
    boolean isDue;
    synchronized (this) {
      isDue = gcTrigger.claimCollection(capacity());
    }
    if (isDue) {
      collectAndEvict(false);
    }
  }

  /**
   * Returns whether the evictor freed anything, for this thread or another. Computing a result
   * early ends its fusion, so it is left pending while the device has plenty of memory.
   */
  private boolean collectAndEvict(boolean isFull) {
    long evictionsBefore = evictions();
    collect();
    Evictor known = evictor;
    if (known == null || (!isFull && bytesInUse() <= capacity() / 4)) {
      return false;
    }
    evictionLock.lock();
    try {
      boolean isFruitful = known.evict();
      synchronized (this) {
        evictions += isFruitful ? 1 : 0;
      }
    } finally {
      evictionLock.unlock();
    }
    boolean evicted = evictions() != evictionsBefore;
    if (evicted) {
      collect();
    }
    return evicted;
  }

  private synchronized long evictions() {
    return evictions;
  }

  /** Freeing may wait for the device, so it happens outside the lock. */
  private void trimIdleTo(long bytes) {
    List<Block> surplus;
    synchronized (this) {
      surplus = idle.evictDownTo(bytes);
    }
    for (Block block : surplus) {
      block.free();
    }
  }

  private DeviceMemoryException tooLittle(long bytes, String reason) {
    return new DeviceMemoryException(
        "cannot allocate "
            + bytes
            + " bytes on "
            + deviceId
            + ": "
            + reason
            + (limit.get() < source.capacity() ? ", under -D" + MemoryLimit.PROPERTY : "")
            + "; release arrays or make them in a Scope, work in smaller pieces, or use another device");
  }
}
