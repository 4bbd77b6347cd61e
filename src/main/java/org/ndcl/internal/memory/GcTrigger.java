package org.ndcl.internal.memory;

/**
 * Decides when a device's garbage is worth a collection, since the collector cannot see that
 * memory. The pool's lock guards it.
 */
final class GcTrigger {
  /** Writing this much takes several times as long as the quickest collection. */
  private static final long MIN_ALLOWANCE = 768L << 20;

  /** A driver slows with the number of its allocations, however small they are. */
  private static final long MIN_BLOCK_WEIGHT = 64 << 10;

  /** A collection takes time in proportion to the live heap, so a large heap has fewer of them. */
  private static final int ALLOWANCE_PER_HEAP_BYTE = 4;

  private long bytes;
  private long weight;
  // As of the last collection. They outlast a release, so scopes of a steady size cause no more.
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
    // Borrowed memory can exceed the capacity.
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
