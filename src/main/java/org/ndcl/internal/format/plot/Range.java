package org.ndcl.internal.format.plot;

/** Collects what the series of a figure need from one axis. */
final class Range {
  final boolean log;
  double lowest = Double.POSITIVE_INFINITY;
  double highest = Double.NEGATIVE_INFINITY;

  /** The axis ends at the values, as around a heatmap, and has no margins. */
  boolean tight;

  /** The axis starts at 0 if no value is lower, as under bars. */
  boolean startsAtZero;

  /** Only whole numbers get ticks. */
  boolean whole;

  /** Values grow downwards, as the rows of a matrix do. */
  boolean reversed;

  Range(boolean log) {
    this.log = log;
  }

  static boolean isVisible(double value, boolean log) {
    return Double.isFinite(value) && (!log || value > 0);
  }

  void include(double value) {
    if ((value < lowest || value > highest) && isVisible(value, log)) {
      lowest = Math.min(lowest, value);
      highest = Math.max(highest, value);
    }
  }

  boolean isEmpty() {
    return lowest > highest;
  }
}
