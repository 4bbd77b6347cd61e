package org.ndcl.internal.memory;

/**
 * Decides when to ask for a garbage collection to free a device's unreachable arrays, since the
 * collector cannot see device memory. The pool's lock guards it.
 */
final class GcTrigger {
  /**
   * The least growth between collections. Writing this much takes several times as long as the
   * quickest collection.
   */
  private static final long MIN_ALLOWANCE = 768L << 20;

  /**
   * Each block counts as at least this large, since a driver slows with the number of its
   * allocations.
   */
  private static final long MIN_BLOCK_WEIGHT = 64 << 10;

  /** A collection takes time in proportion to the live heap, so a large heap has fewer of them. */
  private static final int ALLOWANCE_PER_HEAP_BYTE = 4;

  private long bytes;

  /** As {@link #bytes}, but with each block at least {@link #MIN_BLOCK_WEIGHT}. */
  private long weight;

  // As of the last collection. A release does not lower them, so a loop of equally large scopes
  // causes no further collections.
  private long liveBytes;
  private long liveWeight;
  private long liveHeap;
  private boolean claimed;

  void add(long blockBytes) {
    bytes += blockBytes;
    weight += Math.max(blockBytes, MIN_BLOCK_WEIGHT);
  }

  void remove(long blockBytes) {
    bytes -= blockBytes;
    weight -= Math.max(blockBytes, MIN_BLOCK_WEIGHT);
  }

  /**
   * Whether the caller should collect, which only one thread is told at a time. Garbage may grow as
   * large as the live arrays, but never past half of the room that they leave.
   */
  boolean claimCollection(long capacity) {
    long allowance =
        Math.max(Math.max(MIN_ALLOWANCE, liveWeight), ALLOWANCE_PER_HEAP_BYTE * liveHeap);
    // Imported memory can exceed the capacity.
    long room = liveBytes < capacity ? capacity - liveBytes : Long.MAX_VALUE;
    boolean isDue = !claimed && (weight - liveWeight > allowance || bytes - liveBytes > room / 2);
    claimed |= isDue;
    return isDue;
  }

  void collected(long heapBytes) {
    liveBytes = bytes;
    liveWeight = weight;
    liveHeap = heapBytes;
    claimed = false;
  }
}
