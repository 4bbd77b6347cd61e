package org.ndcl.internal.jvm.interpreter;

import static org.ndcl.internal.jvm.interpreter.ExponentialSeries.LN_2_HIGH;
import static org.ndcl.internal.jvm.interpreter.ExponentialSeries.LN_2_LOW;
import static org.ndcl.internal.jvm.interpreter.ExponentialSeries.LOG2_E;
import static org.ndcl.internal.jvm.interpreter.SeriesLanes.MANTISSA_BITS;
import static org.ndcl.internal.jvm.interpreter.SeriesLanes.ROUNDER;

import java.util.function.DoubleUnaryOperator;

/** Logarithms, from x = 2^n · (1 + f) and log(1 + f) = 2 atanh(s), where s = f / (2 + f). */
final class LogarithmSeries {
  private static final long ROOT_HALF_BITS = Double.doubleToRawLongBits(Math.sqrt(0.5));
  private static final long ROUNDER_BITS = Double.doubleToRawLongBits(ROUNDER);

  /** (2 atanh(s) - 2s) / s³, in s². */
  private static final Series REST = new Series(12, 4, n -> 2.0 / (2 * n + 3));

  private LogarithmSeries() {}

  static void log(SeriesLanes lanes, DoubleUnaryOperator scalar) {
    expand(lanes, lanes.arguments);
    assemble(lanes);
    lanes.patchOutside(Double.MIN_NORMAL, Double.POSITIVE_INFINITY, scalar);
  }

  static void log2(SeriesLanes lanes, DoubleUnaryOperator scalar) {
    expand(lanes, lanes.arguments);
    double[] wholes = lanes.wholes;
    double[] reduced = lanes.reduced;
    double[] tails = lanes.tails;
    double[] out = lanes.results;
    for (int i = 0, end = lanes.count; i < end; i++) {
      out[i] = (wholes[i] - ROUNDER) + (reduced[i] + tails[i]) * LOG2_E;
    }
    lanes.patchOutside(Double.MIN_NORMAL, Double.POSITIVE_INFINITY, scalar);
  }

  static void log1p(SeriesLanes lanes, DoubleUnaryOperator scalar) {
    double[] x = lanes.arguments;
    double[] rounded = lanes.results;
    for (int i = 0, end = lanes.count; i < end; i++) {
      rounded[i] = 1 + x[i];
    }
    expand(lanes, rounded);
    double[] tails = lanes.tails;
    for (int i = 0, end = lanes.count; i < end; i++) {
      tails[i] += (x[i] - (rounded[i] - 1)) / rounded[i];
    }
    assemble(lanes);
    lanes.copySigns();
    lanes.patchOutside(-1, Double.POSITIVE_INFINITY, scalar);
  }

  /** Leaves f as the reduced argument, and log(1 + f) - f as its tail. */
  private static void expand(SeriesLanes lanes, double[] x) {
    split(lanes, x);
    double[] reduced = lanes.reduced;
    double[] squares = lanes.squares;
    double[] tails = lanes.tails;
    double[] sums = lanes.sums;
    for (int i = 0, end = lanes.count; i < end; i++) {
      double s = reduced[i] / (2 + reduced[i]);
      tails[i] = s;
      squares[i] = s * s;
    }
    lanes.sum(REST, sums, squares);
    for (int i = 0, end = lanes.count; i < end; i++) {
      double halfSquare = 0.5 * reduced[i] * reduced[i];
      tails[i] = tails[i] * (halfSquare + squares[i] * sums[i]) - halfSquare;
    }
  }

  private static void split(SeriesLanes lanes, double[] x) {
    double[] wholes = lanes.wholes;
    double[] reduced = lanes.reduced;
    for (int i = 0, end = lanes.count; i < end; i++) {
      long bits = Double.doubleToRawLongBits(x[i]);
      long n = (bits - ROOT_HALF_BITS) >> MANTISSA_BITS;
      wholes[i] = Double.longBitsToDouble(ROUNDER_BITS + n);
      reduced[i] = Double.longBitsToDouble(bits - (n << MANTISSA_BITS)) - 1;
    }
  }

  private static void assemble(SeriesLanes lanes) {
    double[] wholes = lanes.wholes;
    double[] reduced = lanes.reduced;
    double[] tails = lanes.tails;
    double[] out = lanes.results;
    for (int i = 0, end = lanes.count; i < end; i++) {
      double n = wholes[i] - ROUNDER;
      out[i] = n * LN_2_HIGH + (reduced[i] + (tails[i] + n * LN_2_LOW));
    }
  }
}
