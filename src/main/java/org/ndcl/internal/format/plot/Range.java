package org.ndcl.internal.format.plot;

/** Collects what the series of a figure need from one axis. */
final class Range {
  final boolean log;
  double lowest = Double.POSITIVE_INFINITY;
  double highest = Double.NEGATIVE_INFINITY;

  /** The axis gets no margin beyond these, as under bars and around a heatmap. */
  double floor = Double.NaN;

  double ceiling = Double.NaN;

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
