package org.ndcl.internal.memory;

/**
 * Decides when to ask for a garbage collection to free a device's unreachable arrays, since the
 * collector cannot see device memory. The pool asks only when it has no block to reuse, and its
 * lock guards this object.
 *
 * <p>A collection is worthwhile once fresh pages have cost as much time as it would. So a short
 * program touches little memory, and a long one collects ever more rarely, until its garbage
 * reaches the allowance at which a collection is required.
 *
 * <p>A GPU has no fresh pages to pay for, and fills its memory far sooner than the host collects.
 * So its allowance is a share of that memory.
 */
final class GcTrigger {
  /** Less growth than this is never worth a collection. */
  static final long MIN_GROWTH = 32L << 20;

  /** Writing this much takes many times as long as the quickest collection. */
  private static final long MIN_ALLOWANCE = 768L << 20;

  /** A collection takes time in proportion to the heap that it traces or fills. */
  private static final int ALLOWANCE_PER_HEAP_BYTE = 4;

  /**
   * Each block counts as at least this large, since a driver slows with the number of its
   * allocations.
   */
  private static final long MIN_BLOCK_WEIGHT = 64 << 10;

  /** The usual speed of a first write to fresh pages. */
  private static final int FRESH_BYTES_PER_NANO = 2;

  /** Collections this many times their own length apart cost too little to matter. */
  private static final int NEGLIGIBLE_SPACING = 50;

  private long spareBytes;
  private long minBlockWeight = MIN_BLOCK_WEIGHT;
  private long bytes;

  /** As {@link #bytes}, but with each block at least {@link #minBlockWeight}. */
  private long weight;

  // As of the last full collection. A release does not lower them, so a loop of equally large
  // scopes causes no further collections.
  private long liveBytes;
  private long liveWeight;

  // As of the last collection of any kind. Its survivors may include promoted garbage.
  private long survivingBytes;
  private long freshBytes;
  private long collectedAt;

  GcTrigger(long now) {
    collectedAt = now;
  }

  /** Lets garbage take so much of a GPU, though in no more blocks. It precedes the first block. */
  void spare(long deviceBytes) {
    spareBytes = deviceBytes;
    minBlockWeight = Math.max(MIN_BLOCK_WEIGHT, deviceBytes / (MIN_ALLOWANCE / MIN_BLOCK_WEIGHT));
  }

  long spareBytes() {
    return spareBytes;
  }

  void add(long blockBytes) {
    bytes += blockBytes;
    weight += Math.max(blockBytes, minBlockWeight);
  }

  void remove(long blockBytes) {
    bytes -= blockBytes;
    weight -= Math.max(blockBytes, minBlockWeight);
  }

  void countFresh(long blockBytes) {
    freshBytes += spareBytes > 0 ? 0 : blockBytes;
  }

  /** The memory in use, imports included. */
  long bytes() {
    return bytes;
  }

  long liveBytes() {
    return liveBytes;
  }

  /** How much garbage may build up where memory is plentiful. */
  long allowance(Collector.Cost cost) {
    long least = Math.max(MIN_ALLOWANCE, spareBytes);
    return Math.max(Math.max(least, liveWeight), ALLOWANCE_PER_HEAP_BYTE * cost.bytes());
  }

  /**
   * Whether an allocation must wait for a collection.
   *
   * @param maxGrowth how far memory may grow past {@link #liveBytes} before it is short
   */
  boolean isRequired(long request, long maxGrowth, Collector.Cost cost) {
    return bytes > 0
        && (weight - liveWeight > allowance(cost) || bytes + request - liveBytes > maxGrowth);
  }

  boolean isWorthwhile(Collector.Cost cost, long now) {
    return bytes - survivingBytes >= Math.max(MIN_GROWTH, survivingBytes / 2)
        && (freshBytes >= FRESH_BYTES_PER_NANO * cost.nanos()
            || now - collectedAt >= NEGLIGIBLE_SPACING * cost.nanos());
  }

  /**
   * Whether what young collections have left takes half of the allowance. Only a full one can tell
   * whether that is live or was promoted before it died.
   */
  boolean needsFullCollection(long maxGrowth, Collector.Cost cost) {
    return weight - liveWeight > allowance(cost) / 2 || bytes - liveBytes > maxGrowth / 2;
  }

  /** The allocation that asked for the collection counts as live. */
  void collected(boolean wasFull, long request, long now) {
    if (wasFull) {
      liveBytes = bytes + request;
      liveWeight = weight + request;
    }
    survivingBytes = bytes;
    freshBytes = 0;
    collectedAt = now;
  }
}
