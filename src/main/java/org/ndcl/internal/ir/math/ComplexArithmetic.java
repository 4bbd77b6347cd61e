package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.PartMath.choose;
import static org.ndcl.internal.ir.math.PartMath.constant;
import static org.ndcl.internal.ir.math.PartMath.copySign;
import static org.ndcl.internal.ir.math.PartMath.isFinite;
import static org.ndcl.internal.ir.math.PartMath.isInfinite;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.negate;
import static org.ndcl.internal.ir.math.PartMath.scale;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/** Arithmetic, comparison and classification of complex numbers, as formulas over their parts. */
public final class ComplexArithmetic {
  private ComplexArithmetic() {}

  public static Value add(Value a, Value b) {
    return Value.complex(a.real().plus(b.real()), a.imag().plus(b.imag()));
  }

  public static Value subtract(Value a, Value b) {
    return Value.complex(a.real().minus(b.real()), a.imag().minus(b.imag()));
  }

  public static Value multiply(Value a, Value b) {
    return Value.complex(
        a.real().times(b.real()).minus(a.imag().times(b.imag())),
        a.real().times(b.imag()).plus(a.imag().times(b.real())));
  }

  public static Value divide(Value a, Value b) {
    Term dividendFactor = ComplexScaling.of(a).factor();
    Term divisorFactor = ComplexScaling.of(b).factor();
    Value quotient = smithQuotient(scale(a, dividendFactor), scale(b, divisorFactor));
    Value byZero = scale(a, a.real().constant(Double.POSITIVE_INFINITY));
    return choose(equalsZero(b), byZero, scale(quotient, divisorFactor.over(dividendFactor)));
  }

  /** Smith's method, which divides through by the divisor's larger part and so squares nothing. */
  private static Value smithQuotient(Value a, Value b) {
    Term steep = magnitude(b.real()).isLess(magnitude(b.imag()));
    Term larger = steep.select(b.imag(), b.real());
    Term smaller = steep.select(b.real(), b.imag());
    Term ratio = smaller.over(larger);
    Term denominator = larger.plus(smaller.times(ratio));
    Term realShare = a.real().times(ratio);
    Term imagShare = a.imag().times(ratio);
    Term real = steep.select(realShare.plus(a.imag()), a.real().plus(imagShare));
    Term imag = steep.select(imagShare.minus(a.real()), a.imag().minus(realShare));
    return Value.complex(real.over(denominator), imag.over(denominator));
  }

  public static Value reciprocal(Value z) {
    return divide(constant(z, 1, 0), z);
  }

  public static Value square(Value z) {
    return multiply(z, z);
  }

  public static Value negative(Value z) {
    return Value.complex(negate(z.real()), negate(z.imag()));
  }

  public static Value conj(Value z) {
    return Value.complex(z.real(), negate(z.imag()));
  }

  /** The point of the unit circle in the direction of {@code z}, or zero. */
  public static Value sign(Value z) {
    Value scaled = scale(z, ComplexScaling.of(z).factor());
    Term length = abs(scaled);
    Value direction = Value.complex(scaled.real().over(length), scaled.imag().over(length));
    Term alongReal = isInfinite(z.real()).and(isFinite(z.imag()));
    Term alongImag = isInfinite(z.imag()).and(isFinite(z.real()));
    Term zero = length.constant(0);
    Value alongAxis =
        Value.complex(
            alongReal.select(copySign(1, z.real()), zero),
            alongImag.select(copySign(1, z.imag()), zero));
    return choose(alongReal.or(alongImag).or(isZero(length)), alongAxis, direction);
  }

  public static Value round(Value z) {
    return Value.complex(z.real().apply(Op.RINT), z.imag().apply(Op.RINT));
  }

  public static Value minimum(Value a, Value b) {
    return choose(isnan(a).or(lessEqual(a, b)), a, b);
  }

  public static Value maximum(Value a, Value b) {
    return choose(isnan(a).or(lessEqual(b, a)), a, b);
  }

  public static Term abs(Value z) {
    return z.real().apply(Op.HYPOT, z.imag());
  }

  public static Term equal(Value a, Value b) {
    return a.real().isEqual(b.real()).and(a.imag().isEqual(b.imag()));
  }

  static Term equalsZero(Value z) {
    return isZero(z.real()).and(isZero(z.imag()));
  }

  public static Term less(Value a, Value b) {
    return precedes(a, b, Op.LESS);
  }

  public static Term lessEqual(Value a, Value b) {
    return precedes(a, b, Op.LESS_EQUAL);
  }

  /** Compares lexicographically. The result is false if either number has a NaN part. */
  private static Term precedes(Value a, Value b, Op tieBreak) {
    Term ordered = a.imag().isNan().or(b.imag().isNan()).not();
    Term byImag = a.real().isEqual(b.real()).and(a.imag().apply(tieBreak, b.imag()));
    return a.real().isLess(b.real()).and(ordered).or(byImag);
  }

  public static Term isnan(Value z) {
    return z.real().isNan().or(z.imag().isNan());
  }

  public static Term isinf(Value z) {
    return isInfinite(z.real()).or(isInfinite(z.imag()));
  }

  public static Term isfinite(Value z) {
    return isFinite(z.real()).and(isFinite(z.imag()));
  }
}
