package org.ndcl.internal.jvm.interpreter;

import static org.ndcl.internal.jvm.interpreter.SeriesLanes.MANTISSA_BITS;
import static org.ndcl.internal.jvm.interpreter.SeriesLanes.ROUNDER;

import java.util.function.DoubleUnaryOperator;

/** The exponential and hyperbolic functions, from e^x = 2^n · e^r with |r| ≤ ln(2) / 2. */
final class ExponentialSeries {
  /** The high part of ln 2, with so few bits that its product with any exponent is exact. */
  static final double LN_2_HIGH = 0x1.62e42feep-1;

  static final double LN_2_LOW = 0x1.a39ef35793c76p-33;
  static final double LOG2_E = 0x1.71547652b82fep0;

  /** For |x| below this, 2^n is a normal number. */
  private static final double LIMIT = 708;

  /** (e^r - 1 - r) / r². */
  private static final Series REST = new Series(12, 8, n -> 1 / Series.factorial(n + 2));

  private ExponentialSeries() {}

  static void exp(SeriesLanes lanes, DoubleUnaryOperator scalar) {
    reduce(lanes, lanes.arguments);
    exponentiate(lanes, scalar);
  }

  static void exp2(SeriesLanes lanes, DoubleUnaryOperator scalar) {
    double[] x = lanes.arguments;
    double[] wholes = lanes.wholes;
    double[] reduced = lanes.reduced;
    for (int i = 0, end = lanes.count; i < end; i++) {
      double value = x[i];
      double whole = value + ROUNDER;
      wholes[i] = whole;
      reduced[i] = (value - (whole - ROUNDER)) * (LN_2_HIGH + LN_2_LOW);
    }
    exponentiate(lanes, scalar);
  }

  static void expm1(SeriesLanes lanes, DoubleUnaryOperator scalar) {
    reduce(lanes, lanes.arguments);
    exponentiateLessOne(lanes);
    lanes.copySigns();
    lanes.patchOutside(-LIMIT, LIMIT, scalar);
  }

  static void sinh(SeriesLanes lanes, DoubleUnaryOperator scalar) {
    reduce(lanes, sizes(lanes, 1));
    exponentiateLessOne(lanes);
    double[] out = lanes.results;
    for (int i = 0, end = lanes.count; i < end; i++) {
      double excess = out[i];
      out[i] = 0.5 * (excess + excess / (excess + 1));
    }
    lanes.copySigns();
    lanes.patchOutside(-LIMIT, LIMIT, scalar);
  }

  static void cosh(SeriesLanes lanes, DoubleUnaryOperator scalar) {
    reduce(lanes, sizes(lanes, 1));
    exponentiate(lanes, scalar);
    double[] out = lanes.results;
    for (int i = 0, end = lanes.count; i < end; i++) {
      double power = out[i];
      out[i] = 0.5 * power + 0.5 / power;
    }
    lanes.patchOutside(-LIMIT, LIMIT, scalar);
  }

  static void tanh(SeriesLanes lanes, DoubleUnaryOperator scalar) {
    reduce(lanes, sizes(lanes, 2));
    exponentiateLessOne(lanes);
    double[] out = lanes.results;
    for (int i = 0, end = lanes.count; i < end; i++) {
      double excess = out[i];
      // For large |x|, adding 2 rounds coarsely; correcting for that keeps the approach to 1
      // smooth.
      double sum = excess + 2;
      double lost = 2 - (sum - excess);
      double ratio = excess / sum;
      out[i] = ratio - ratio * lost / sum;
    }
    lanes.copySigns();
    lanes.patchOutside(-LIMIT / 2, LIMIT / 2, scalar);
  }

  private static double[] sizes(SeriesLanes lanes, double factor) {
    double[] x = lanes.arguments;
    double[] sizes = lanes.squares;
    for (int i = 0, end = lanes.count; i < end; i++) {
      sizes[i] = factor * Math.abs(x[i]);
    }
    return sizes;
  }

  private static void reduce(SeriesLanes lanes, double[] x) {
    double[] wholes = lanes.wholes;
    double[] reduced = lanes.reduced;
    for (int i = 0, end = lanes.count; i < end; i++) {
      double value = x[i];
      double whole = value * LOG2_E + ROUNDER;
      double n = whole - ROUNDER;
      wholes[i] = whole;
      reduced[i] = (value - n * LN_2_HIGH) - n * LN_2_LOW;
    }
  }

  /** Leaves e^r - 1 + {@code addend} in the sums. */
  private static void sumSeries(SeriesLanes lanes, double addend) {
    double[] reduced = lanes.reduced;
    double[] sums = lanes.sums;
    lanes.sum(REST, sums, reduced);
    for (int i = 0, end = lanes.count; i < end; i++) {
      double r = reduced[i];
      sums[i] = addend + (r + r * r * sums[i]);
    }
  }

  private static void exponentiate(SeriesLanes lanes, DoubleUnaryOperator scalar) {
    sumSeries(lanes, 1);
    double[] x = lanes.arguments;
    double[] wholes = lanes.wholes;
    double[] sums = lanes.sums;
    double[] out = lanes.results;
    for (int i = 0, end = lanes.count; i < end; i++) {
      long exponent = Double.doubleToRawLongBits(wholes[i]) << MANTISSA_BITS;
      out[i] = Double.longBitsToDouble(Double.doubleToRawLongBits(sums[i]) + exponent);
      if (!(Math.abs(x[i]) < LIMIT)) {
        out[i] = scalar.applyAsDouble(x[i]);
      }
    }
  }

  private static void exponentiateLessOne(SeriesLanes lanes) {
    sumSeries(lanes, 0);
    double[] wholes = lanes.wholes;
    double[] sums = lanes.sums;
    double[] out = lanes.results;
    for (int i = 0, end = lanes.count; i < end; i++) {
      long biased = Double.doubleToRawLongBits(wholes[i]) + Double.MAX_EXPONENT;
      double power = Double.longBitsToDouble(biased << MANTISSA_BITS);
      out[i] = power * sums[i] + (power - 1);
    }
  }
}
