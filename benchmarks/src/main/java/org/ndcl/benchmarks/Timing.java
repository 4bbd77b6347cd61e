package org.ndcl.benchmarks;

import java.util.Locale;

/** The quartiles of the time that one call takes after warm-up, in milliseconds. */
record Timing(double lowerQuartile, double median, double upperQuartile) {
  static final int WARM_UP_SECONDS = 3;
  static final int MEASURED_SECONDS = 5;
  static final String LEGEND = "Times are medians in ms, +/- half the interquartile range.";

  double timesAsFastAs(Timing other) {
    return other.median / median;
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%.2f +/- %.2f", median, (upperQuartile - lowerQuartile) / 2);
  }
}
