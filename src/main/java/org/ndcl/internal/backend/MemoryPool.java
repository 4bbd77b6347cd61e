package org.ndcl.internal.backend;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.UsmType;

/**
 * Hands out a device's memory and takes it back for reuse, since fresh pages cost ten times as much
 * as used ones. The collector cannot see this memory, so the pool asks for a collection whenever
 * the bytes in use have doubled since the last one.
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

  private static final long SMALLEST_CLASS = 256;
  private static final int CLASSES_PER_DOUBLING = 16;
  private static final long LOWEST_WATERMARK = 512L << 20;
  private static final long MOST_IDLE_BYTES = 2L << 30;

  private final String deviceId;
  private final Source source;
  private final IdleBlocks idle = new IdleBlocks();

  private long bytesInUse;
  private long peakBytes;
  private long watermark = LOWEST_WATERMARK;
  private boolean closed;

  public MemoryPool(String deviceId, Source source) {
    this.deviceId = deviceId;
    this.source = source;
  }

  public Memory allocate(long bytes, UsmType usmType) {
    long largest = source.largestBlock();
    if (bytes > largest) {
      throw tooLittle(bytes, "its largest allocation is " + largest + " bytes");
    }
    IdleBlocks.SizeClass sizeClass =
        new IdleBlocks.SizeClass(Math.min(roundUp(bytes), largest), usmType);
    if (isAboveWatermark()) {
      collect();
    }
    Block block = obtain(sizeClass);
    if (block == null) {
      collect();
      trimIdleTo(0);
      block = obtain(sizeClass);
    }
    if (block == null) {
      throw tooLittle(bytes, bytesInUse() + " of its " + source.capacity() + " bytes are in use");
    }
    return lease(block, sizeClass);
  }

  public long capacity() {
    return source.capacity();
  }

  /** Frees the idle blocks, and from now on every block that comes back. */
  public void close() {
    synchronized (this) {
      closed = true;
    }
    trimIdleTo(0);
  }

  synchronized long bytesInUse() {
    return bytesInUse;
  }

  synchronized long bytesPooled() {
    return idle.bytes();
  }

  synchronized long peakBytes() {
    return peakBytes;
  }

  private static long roundUp(long bytes) {
    long granule = Math.max(Long.highestOneBit(bytes) / CLASSES_PER_DOUBLING, 1);
    return Math.max((bytes + granule - 1) & -granule, SMALLEST_CLASS);
  }

  private synchronized boolean isAboveWatermark() {
    return bytesInUse > watermark;
  }

  private @Nullable Block obtain(IdleBlocks.SizeClass sizeClass) {
    long room;
    synchronized (this) {
      Block reused = idle.take(sizeClass);
      if (reused != null) {
        return reused;
      }
      room = source.capacity() - bytesInUse - sizeClass.bytes();
    }
    // Drivers and kernels promise more than they have and fail at the first touch, so count here.
    if (room < 0) {
      return null;
    }
    trimIdleTo(room);
    return source.tryAllocate(sizeClass.bytes(), sizeClass.usmType());
  }

  private Memory lease(Block block, IdleBlocks.SizeClass sizeClass) {
    synchronized (this) {
      bytesInUse += sizeClass.bytes();
      peakBytes = Math.max(peakBytes, bytesInUse);
    }
    return Memory.managed(block, () -> takeBack(block, sizeClass));
  }

  private void takeBack(Block block, IdleBlocks.SizeClass sizeClass) {
    long idleLimit;
    boolean pooled;
    synchronized (this) {
      bytesInUse -= sizeClass.bytes();
      idleLimit = closed ? 0 : Math.min(MOST_IDLE_BYTES, source.capacity() / 4);
      pooled = block.isReusable() && sizeClass.bytes() <= idleLimit;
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

  /** Garbage may grow as large as the live arrays, but never past half of the room that is left. */
  private void collect() {
    Cleanup.collectNow();
    synchronized (this) {
      long allowance = Math.min(bytesInUse, (source.capacity() - bytesInUse) / 2);
      watermark = Math.max(LOWEST_WATERMARK, bytesInUse + allowance);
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
            + "; release arrays, work in smaller pieces or use another device");
  }
}
