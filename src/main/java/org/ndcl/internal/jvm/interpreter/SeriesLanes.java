package org.ndcl.internal.jvm.interpreter;

import java.util.function.DoubleUnaryOperator;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Op;

/**
 * Computes the common transcendental functions by series, in double precision, because the JIT
 * vectorises arithmetic but no call to {@link Math}. Each function reduces its argument, sums a
 * series, and puts the result together. It leaves the lanes outside its range to the operation's
 * scalar form, so a lane's result depends on no other lane.
 */
final class SeriesLanes {
  /** Adding this rounds to a whole number, which the low bits of the sum then hold. */
  static final double ROUNDER = 0x1.8p52;

  static final int MANTISSA_BITS = 52;

  /** The whole number that range reduction took out, plus {@link #ROUNDER}. */
  final double[] wholes;

  final double[] reduced;
  final double[] squares;

  /** Low-order corrections, which rounding would lose in another array's numbers. */
  final double[] tails;

  final double[] sums;
  final double[] results;
  private final double[] widened;

  // These describe the call in progress.
  double[] arguments;
  int count;
  private boolean isSingle;

  SeriesLanes(int lanes) {
    wholes = new double[lanes];
    reduced = new double[lanes];
    squares = new double[lanes];
    tails = new double[lanes];
    sums = new double[lanes];
    results = new double[lanes];
    widened = new double[lanes];
    arguments = widened;
  }

  static boolean computes(Op op) {
    return switch (op) {
      case EXP, EXP2, EXPM1, SINH, COSH, TANH, LOG, LOG2, LOG1P, SIN, COS, ASIN, ACOS, ATAN -> true;
      default -> false;
    };
  }

  void compute(Op op, DoubleUnaryOperator scalar, Register target, Register source, int lanes) {
    count = lanes;
    isSingle = source.type == DType.FLOAT32;
    arguments = isSingle ? widened : source.doubles;
    if (isSingle) {
      Conversions.widen(source.floats, widened, lanes);
    }
    switch (op) {
      case EXP -> ExponentialSeries.exp(this, scalar);
      case EXP2 -> ExponentialSeries.exp2(this, scalar);
      case EXPM1 -> ExponentialSeries.expm1(this, scalar);
      case SINH -> ExponentialSeries.sinh(this, scalar);
      case COSH -> ExponentialSeries.cosh(this, scalar);
      case TANH -> ExponentialSeries.tanh(this, scalar);
      case LOG -> LogarithmSeries.log(this, scalar);
      case LOG2 -> LogarithmSeries.log2(this, scalar);
      case LOG1P -> LogarithmSeries.log1p(this, scalar);
      case SIN -> CircularSeries.sine(this, 0, scalar);
      case COS -> CircularSeries.sine(this, 1, scalar);
      case ASIN -> CircularSeries.asin(this);
      case ACOS -> CircularSeries.acos(this);
      case ATAN -> CircularSeries.atan(this);
      default -> throw new AssertionError(op + " has no series");
    }
    if (isSingle) {
      Conversions.narrow(results, target.floats, lanes);
    } else {
      System.arraycopy(results, 0, target.doubles, 0, lanes);
    }
  }

  void sum(Series series, double[] out, double[] x) {
    series.sum(out, x, count, isSingle);
  }

  /**
   * Recomputes by the scalar function each lane whose argument is not strictly between the bounds.
   */
  void patchOutside(double low, double high, DoubleUnaryOperator scalar) {
    double[] x = arguments;
    for (int i = 0, end = count; i < end; i++) {
      if (!(x[i] > low && x[i] < high)) {
        results[i] = scalar.applyAsDouble(x[i]);
      }
    }
  }

  /** Gives each result its argument's sign, because the sums lose the sign of -0. */
  void copySigns() {
    double[] x = arguments;
    double[] out = results;
    for (int i = 0, end = count; i < end; i++) {
      out[i] = Math.copySign(out[i], x[i]);
    }
  }
}
