package org.ndcl.core;

/**
 * Which peaks {@code Signal.findPeaks} keeps. The conditions apply in the order of this list.
 *
 * <pre>{@code
 * Peaks.DEFAULT.height(0.5).distance(100)
 * }</pre>
 *
 * @param height the least value of a peak
 * @param distance the fewest samples from one peak to the next; the lower ones are removed first
 * @param prominence the least descent from a peak, on both sides, before the signal rises above it
 *     or ends
 */
public record Peaks(double height, double distance, double prominence) {
  /** Every peak. */
  public static final Peaks DEFAULT = new Peaks(Double.NEGATIVE_INFINITY, 1, 0);

  /**
   * Checks the conditions.
   *
   * @param height not NaN
   * @param distance 1 or more
   * @param prominence not NaN
   */
  public Peaks {
    if (!(distance >= 1)) {
      throw new IllegalArgumentException(
          "Peaks: the distance is " + distance + "; give it in samples, from 1 on");
    }
    if (Double.isNaN(height) || Double.isNaN(prominence)) {
      throw new IllegalArgumentException(
          "Peaks: the height is %s and the prominence is %s; no peak would meet NaN, so give numbers"
              .formatted(height, prominence));
    }
  }

  /**
   * {@return these conditions with another least height}
   *
   * @param least the height
   */
  public Peaks height(double least) {
    return new Peaks(least, distance, prominence);
  }

  /**
   * {@return these conditions with another least distance}
   *
   * @param least the distance in samples, from 1 on
   */
  public Peaks distance(double least) {
    return new Peaks(height, least, prominence);
  }

  /**
   * {@return these conditions with another least prominence}
   *
   * @param least the prominence
   */
  public Peaks prominence(double least) {
    return new Peaks(height, distance, least);
  }
}
