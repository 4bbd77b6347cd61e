package org.ndcl.internal.format.plot;

/**
 * Where values lie along an axis.
 *
 * @param low the value at the start, or on a logarithmic axis its logarithm to base 10
 * @param high the same at the end; it is greater, and both are finite
 */
record Scale(double low, double high, boolean log, boolean reversed) {
  /** An axis of more decades than this reaches two powers of ten, and labels only such powers. */
  static final double MAX_DECADES_WITH_ALL_LABELS = 0.7;

  private static final double MARGIN = 0.04;
  private static final double MIN_DECADES = 1e-9;
  private static final double LOG10_E = 1 / Math.log(10);

  /** An axis with room around a range. */
  static Scale around(Range range) {
    Scale exact = over(range);
    double margin = MARGIN * exact.high - MARGIN * exact.low;
    double low = range.lowest == range.floor ? exact.low : finite(exact.low - margin);
    double high = range.highest == range.ceiling ? exact.high : finite(exact.high + margin);
    if (range.log && high - low > MAX_DECADES_WITH_ALL_LABELS) {
      // XChart labels no power that lies in the first or the last pixel.
      double inset = MARGIN / 2;
      while (Math.floor(high - inset) <= Math.ceil(low + inset)) {
        double below = Math.ceil(low + inset) - 1 - MARGIN;
        double above = Math.floor(high - inset) + 1 + MARGIN;
        if (low - below < above - high) {
          low = below;
        } else {
          high = above;
        }
      }
    }
    return new Scale(low, high, range.log, range.reversed);
  }

  /** An axis from end to end of a range, or with the range's only value in its middle. */
  static Scale over(Range range) {
    if (range.isEmpty()) {
      return new Scale(0, 1, range.log, range.reversed);
    }
    double low = range.log ? log10(range.lowest) : range.lowest;
    double high = range.log ? log10(range.highest) : range.highest;
    if (range.log ? high - low < MIN_DECADES : low == high) {
      double room = range.log || low == 0 ? 1 : Math.max(Math.abs(low) / 10, Double.MIN_VALUE);
      low = finite(low - room);
      high = finite(high + room);
    }
    return new Scale(low, high, range.log, range.reversed);
  }

  /** From 0 at the start of the axis to 1 at its end; not finite for a value that has no place. */
  double fraction(double value) {
    double x = log ? log10(value) : value;
    double span = high - low;
    double fraction =
        span < Double.POSITIVE_INFINITY
            ? (x - low) / span
            : (x / 2 - low / 2) / (high / 2 - low / 2);
    return reversed ? 1 - fraction : fraction;
  }

  /** The inverse of {@link #fraction} on an axis that is not reversed. */
  double valueAt(double fraction) {
    double x = low * (1 - fraction) + high * fraction;
    return log ? Math.max(Double.MIN_VALUE, finite(Math.pow(10, x))) : x;
  }

  /** A value that has no logarithm lies infinitely far before the axis. */
  private static double log10(double value) {
    return value > 0 ? Math.log(value) * LOG10_E : Double.NEGATIVE_INFINITY;
  }

  static double finite(double value) {
    return Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, value));
  }
}
