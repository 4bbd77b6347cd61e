package org.ndcl.internal.jvm.interpreter;

import static org.ndcl.internal.jvm.interpreter.Series.alternating;
import static org.ndcl.internal.jvm.interpreter.Series.factorial;
import static org.ndcl.internal.jvm.interpreter.SeriesLanes.ROUNDER;

import java.util.function.DoubleUnaryOperator;

/**
 * The sine, the cosine and the inverse circular functions. Where the formula depends on the
 * argument, products with 0 and 1 choose it, since the JIT vectorises no loop with a branch.
 */
final class CircularSeries {
  // π/2 in three parts. The first two have 33 bits, so their multiples up to the limit are exact.
  private static final double QUARTER_TURN_1 = 0x1.921fb544p0;
  private static final double QUARTER_TURN_2 = 0x1.0b4611a6p-34;
  private static final double QUARTER_TURN_3 = 0x1.3198a2e037073p-69;
  private static final double LIMIT = 0x1p20;

  /** Closer than this to a multiple of π/2, the three parts are too imprecise for the series. */
  private static final double MIN_REDUCED_ARGUMENT = 0x1p-30;

  private static final double HALF_PI = Math.PI / 2;
  private static final double HALF_PI_TAIL = 0x1.1a62633145c07p-54;
  private static final double TAN_EIGHTH_PI = Math.sqrt(2) - 1;

  /** From here on, atan rounds to π/2. */
  private static final double ATAN_SATURATION = 0x1p60;

  // Each is a series in r² for the remainder after the leading terms, which the loops write out.
  private static final Series SINE = new Series(8, 4, n -> -alternating(n) / factorial(2 * n + 3));
  private static final Series COSINE = new Series(8, 4, n -> alternating(n) / factorial(2 * n + 4));
  private static final Series ARCSINE = new Series(24, 12, n -> arcsineCoefficient(n + 1));
  private static final Series ARCTANGENT = new Series(20, 12, n -> -alternating(n) / (2.0 * n + 3));

  private CircularSeries() {}

  /** The sine of each argument plus the given number of quarter turns. */
  static void sine(SeriesLanes lanes, int quarterTurns, DoubleUnaryOperator scalar) {
    removeQuarterTurns(lanes);
    double[] sines = shortSines(lanes);
    double[] cosines = shortCosines(lanes);
    double[] x = lanes.arguments;
    double[] wholes = lanes.wholes;
    double[] reduced = lanes.reduced;
    double[] out = lanes.results;
    for (int i = 0, end = lanes.count; i < end; i++) {
      long quadrant = Double.doubleToRawLongBits(wholes[i]) + quarterTurns;
      long sine = Double.doubleToRawLongBits(sines[i]);
      long chosen = sine ^ ((sine ^ Double.doubleToRawLongBits(cosines[i])) & -(quadrant & 1));
      out[i] = Double.longBitsToDouble(chosen ^ (quadrant >> 1 << (Long.SIZE - 1)));
      if (!(Math.abs(x[i]) < LIMIT && Math.abs(reduced[i]) > MIN_REDUCED_ARGUMENT)) {
        out[i] = scalar.applyAsDouble(x[i]);
      }
    }
  }

  static void asin(SeriesLanes lanes) {
    expandArcsine(lanes);
    double[] wholes = lanes.wholes;
    double[] reduced = lanes.reduced;
    double[] tails = lanes.tails;
    double[] out = lanes.results;
    for (int i = 0, end = lanes.count; i < end; i++) {
      // Subtracting +0 preserves the sign of -0, which adding +0 would lose.
      double negated = ROUNDER - wholes[i];
      out[i] = (reduced[i] - negated * HALF_PI) + (tails[i] - negated * HALF_PI_TAIL);
    }
  }

  static void acos(SeriesLanes lanes) {
    expandArcsine(lanes);
    double[] wholes = lanes.wholes;
    double[] reduced = lanes.reduced;
    double[] tails = lanes.tails;
    double[] out = lanes.results;
    for (int i = 0, end = lanes.count; i < end; i++) {
      double n = (ROUNDER + 1) - wholes[i];
      out[i] = (n * HALF_PI - reduced[i]) + (n * HALF_PI_TAIL - tails[i]);
    }
  }

  /** Reduces the angle by 0, π/4 or π/2, whichever leaves least, and sums the series there. */
  static void atan(SeriesLanes lanes) {
    double[] x = lanes.arguments;
    double[] eighths = lanes.wholes;
    double[] reduced = lanes.reduced;
    double[] squares = lanes.squares;
    double[] sums = lanes.sums;
    double[] out = lanes.results;
    for (int i = 0, end = lanes.count; i < end; i++) {
      double size = Math.min(Math.abs(x[i]), ATAN_SATURATION);
      double sine = (Math.min(size * (0.5 / TAN_EIGHTH_PI), 1) + ROUNDER) - ROUNDER;
      double cosine = (ROUNDER + 1) - (Math.min(size * (0.5 * TAN_EIGHTH_PI), 1) + ROUNDER);
      double r = (size * cosine - sine) / (cosine + size * sine);
      eighths[i] = sine + (1 - cosine);
      reduced[i] = r;
      squares[i] = r * r;
    }
    lanes.sum(ARCTANGENT, sums, squares);
    for (int i = 0, end = lanes.count; i < end; i++) {
      double tail = reduced[i] * squares[i] * sums[i] + eighths[i] * (HALF_PI_TAIL / 2);
      out[i] = eighths[i] * (HALF_PI / 2) + (reduced[i] + tail);
    }
    lanes.copySigns();
  }

  private static void removeQuarterTurns(SeriesLanes lanes) {
    double[] x = lanes.arguments;
    double[] wholes = lanes.wholes;
    double[] reduced = lanes.reduced;
    double[] tails = lanes.tails;
    double[] squares = lanes.squares;
    for (int i = 0, end = lanes.count; i < end; i++) {
      double value = x[i];
      double whole = value * (1 / HALF_PI) + ROUNDER;
      wholes[i] = whole;
      reduced[i] = value - (whole - ROUNDER) * QUARTER_TURN_1;
    }
    for (int i = 0, end = lanes.count; i < end; i++) {
      double n = wholes[i] - ROUNDER;
      double first = reduced[i];
      double step = n * QUARTER_TURN_2;
      double second = first - step;
      reduced[i] = second;
      tails[i] = n * QUARTER_TURN_3 - ((first - second) - step);
    }
    for (int i = 0, end = lanes.count; i < end; i++) {
      double second = reduced[i];
      double excess = tails[i];
      double r = second - excess;
      reduced[i] = r;
      tails[i] = (second - r) - excess;
      squares[i] = r * r;
    }
  }

  private static double[] shortSines(SeriesLanes lanes) {
    double[] reduced = lanes.reduced;
    double[] squares = lanes.squares;
    double[] tails = lanes.tails;
    double[] sines = lanes.sums;
    lanes.sum(SINE, sines, squares);
    for (int i = 0, end = lanes.count; i < end; i++) {
      sines[i] = reduced[i] + (squares[i] * (reduced[i] * sines[i] - 0.5 * tails[i]) + tails[i]);
    }
    return sines;
  }

  private static double[] shortCosines(SeriesLanes lanes) {
    double[] reduced = lanes.reduced;
    double[] squares = lanes.squares;
    double[] tails = lanes.tails;
    double[] cosines = lanes.results;
    lanes.sum(COSINE, cosines, squares);
    for (int i = 0, end = lanes.count; i < end; i++) {
      double square = squares[i];
      double head = 1 - 0.5 * square;
      double lost = (1 - head) - 0.5 * square;
      cosines[i] = head + (lost + (square * square * cosines[i] - reduced[i] * tails[i]));
    }
    return cosines;
  }

  /**
   * Leaves asin(x) as n · π/2 + reduced + tail. Beyond 1/2, it is π/2 - 2 asin(√((1 - x) / 2)), and
   * that root is NaN beyond 1.
   */
  private static void expandArcsine(SeriesLanes lanes) {
    double[] x = lanes.arguments;
    double[] wholes = lanes.wholes;
    double[] reduced = lanes.reduced;
    double[] squares = lanes.squares;
    double[] tails = lanes.tails;
    for (int i = 0, end = lanes.count; i < end; i++) {
      double value = x[i];
      double whole = value + ROUNDER;
      double n = whole - ROUNDER;
      double near = (1 - n * n) * value;
      double halfGap = 0.5 - 0.5 * Math.abs(value);
      wholes[i] = whole;
      reduced[i] = near - 2 * n * Math.sqrt(halfGap);
      squares[i] = near * near + n * n * halfGap;
    }
    lanes.sum(ARCSINE, tails, squares);
    for (int i = 0, end = lanes.count; i < end; i++) {
      tails[i] *= reduced[i] * squares[i];
    }
  }

  private static double arcsineCoefficient(int n) {
    double product = 1;
    for (int k = 1; k <= n; k++) {
      product = product * (2 * k - 1) / (2 * k);
    }
    return product / (2 * n + 1);
  }
}
