package org.ndcl.internal.ops.create;

import java.util.function.BinaryOperator;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;

/** The symmetric windows that taper a signal before a Fourier transform. */
public final class WindowFunctions {
  // The Bessel function of Kaiser's window overflows just beyond these.
  private static final int MAX_SINGLE_BETA = 90;
  private static final int MAX_DOUBLE_BETA = 700;

  private WindowFunctions() {}

  public static Tensor hanning(long length, Options options) {
    return cosines(length, options, 0.5, 0.5, 0);
  }

  public static Tensor hamming(long length, Options options) {
    return cosines(length, options, 0.54, 0.46, 0);
  }

  public static Tensor blackman(long length, Options options) {
    return cosines(length, options, 0.42, 0.5, 0.08);
  }

  public static Tensor kaiser(long length, double beta, Options options) {
    DType type = options.dtype(DType.FLOAT64);
    int limit = Kind.part(type) == DType.FLOAT64 ? MAX_DOUBLE_BETA : MAX_SINGLE_BETA;
    if (!(Math.abs(beta) <= limit)) {
      throw options.error(
          "beta is " + beta + "; for " + type + " give a number up to " + limit + " in size");
    }
    return window(length, options, WindowFunctions::besselRatio, beta);
  }

  private static Term besselRatio(Term place, Term beta) {
    Term one = place.constant(1);
    Term height = one.minus(place).times(one.plus(place)).apply(Op.SQRT);
    return beta.times(height).apply(Op.I0).over(beta.apply(Op.I0));
  }

  private static Tensor cosines(
      long length, Options options, double mean, double first, double second) {
    return window(
        length,
        options,
        (place, unused) -> {
          Term angle = place.times(Math.PI);
          Term sum = angle.apply(Op.COS).times(first).plus(mean);
          return second == 0 ? sum : sum.plus(angle.times(2).apply(Op.COS).times(second));
        },
        0);
  }

  /** The profile gets a place from -1 to 1, and the parameter. */
  private static Tensor window(
      long length, Options options, BinaryOperator<Term> profile, double parameter) {
    DType type = options.dtype(DType.FLOAT64);
    if (!Kind.isFloating(type)) {
      throw options.error(type + " cannot hold fractions; ask for a floating-point dtype");
    }
    if (length <= 1) {
      return Ranges.linspace(1, 1, Math.max(length, 0), true, options);
    }
    DType working = Formulas.arithmeticType(Kind.part(type));
    Formula formula =
        x -> {
          Term index = x[0].real();
          Term last = x[1].real();
          // Mirrored elements get the same bits, as this integer only changes its sign.
          Term place = index.minus(last.minus(index)).to(working).over(last.to(working));
          return Value.of(profile.apply(place, x[2].real()));
        };
    return Ranges.generate(
        type,
        length,
        options,
        formula,
        Scalar.ofLong(length - 1),
        Scalar.ofComplex(parameter, 0, working));
  }
}
