package org.ndcl.internal.memory;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.UsmType;
import org.ndcl.internal.util.Memoized;

/**
 * Allocates a device's memory, and keeps freed blocks for reuse, since fresh pages cost ten times
 * as much as used ones.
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
    collectIfDue();
    Block block = obtain(sizeClass);
    if (block == null) {
      collect();
      block = obtain(sizeClass);
    }
    if (block == null) {
      trimIdleTo(0);
      block = obtain(sizeClass);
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

  public synchronized boolean isOverHalfFull() {
    return bytesInUse > capacity() / 2;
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

  private @Nullable Block obtain(IdleBlocks.SizeClass sizeClass) {
    long bytes = sizeClass.bytes();
    long room;
    synchronized (this) {
      Block reused = idle.take(sizeClass);
      if (reused != null) {
        countUse(bytes);
        return reused;
      }
      // Drivers and operating systems overcommit and fail at the first touch, so count here.
      room = capacity() - bytesInUse - bytesPromised - bytes;
      if (room < 0) {
        return null;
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
      collect();
    }
  }

  private void collect() {
    try {
      Cleanup.collectNow();
    } finally {
      Runtime runtime = Runtime.getRuntime();
      synchronized (this) {
        gcTrigger.collected(runtime.totalMemory() - runtime.freeMemory());
      }
    }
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
