package org.ndcl.internal.backend;

import static org.ndcl.internal.ir.Integers.ceilDiv;

/**
 * The order in which Java loops and CPU kernels scan a line. It follows from the shape and the
 * type, never from the hardware, so all of them give the same bits.
 *
 * <ol>
 *   <li>A line is cut into segments, and a segment into groups.
 *   <li>A group is scanned by halves: each half alone, and then the last result of the first half
 *       is added to each result of the second.
 *   <li>The last result of a group is added to each result of the next group in its segment.
 *   <li>When all segments are scanned so, the last result of each is added to each result of the
 *       next.
 * </ol>
 *
 * @param group the elements of a group: 1, 8 or 16
 * @param segment the elements of a segment: the whole line, or a multiple of a group
 */
public record ScanOrder(int group, long segment) {
  /** Enough work for one core to repay its start. */
  public static final long ELEMENTS_PER_SHARE = 1 << 16;

  /** The narrowest strip of adjacent lines that is worth a core of its own. */
  public static final int MIN_STRIP_VECTORS = 16;

  /**
   * With this many lines or strips to share out, lines are not cut into segments: the second pass
   * would cost more than it gains.
   */
  private static final long ENOUGH_SHARES = 8;

  /** A kernel adds up the totals of all segments before its own, so they must stay few. */
  private static final long MAX_SEGMENTS = 256;

  private static final int VECTOR_BYTES = 64;

  public static ScanOrder of(ScanPlan plan) {
    long length = plan.length();
    if (plan.isSequential()) {
      return new ScanOrder(1, length);
    }
    int lanes = vectorLanes(plan);
    int group = plan.inner() == 1 && length >= 2L * lanes ? lanes : 1;
    long strips = ceilDiv(plan.inner(), (long) lanes * MIN_STRIP_VECTORS);
    long shortest = ceilDiv(ELEMENTS_PER_SHARE, plan.inner());
    if (plan.outer() * strips >= ENOUGH_SHARES || length < 2 * shortest) {
      return new ScanOrder(group, length);
    }
    long segment = Math.max(ceilDiv(length, MAX_SEGMENTS), shortest);
    return new ScanOrder(group, ceilDiv(segment, lanes) * lanes);
  }

  /** The lanes of one vector of totals. */
  public static int vectorLanes(ScanPlan plan) {
    return VECTOR_BYTES / Math.max(plan.output().type().itemSize(), Float.BYTES);
  }
}
