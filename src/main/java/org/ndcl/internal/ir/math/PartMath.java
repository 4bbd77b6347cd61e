package org.ndcl.internal.ir.math;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/** Shorthands for formulas over the parts of complex numbers, which are FLOAT32 or FLOAT64. */
public final class PartMath {
  static final double LN_2 = 0.6931471805599453;

  private PartMath() {}

  public static boolean isSingle(Term x) {
    return x.type() == DType.FLOAT32;
  }

  public static Term negate(Term x) {
    return x.apply(Op.NEGATE);
  }

  public static Term magnitude(Term x) {
    return x.apply(Op.ABS);
  }

  static Term copySign(Term magnitude, Term sign) {
    return magnitude.apply(Op.COPYSIGN, sign);
  }

  static Term copySign(double magnitude, Term sign) {
    return copySign(sign.constant(magnitude), sign);
  }

  public static Term scale(Term x, double factor) {
    return x.times(x.constant(factor));
  }

  static Value scale(Value z, Term factor) {
    return Value.complex(z.real().times(factor), z.imag().times(factor));
  }

  public static Term squared(Term x) {
    return x.times(x);
  }

  public static Term isBelow(Term x, double limit) {
    return x.isLess(x.constant(limit));
  }

  public static Term isAbove(Term x, double limit) {
    return x.constant(limit).isLess(x);
  }

  static Term isInfinite(Term x) {
    return magnitude(x).isEqual(x.constant(Double.POSITIVE_INFINITY));
  }

  public static Term isFinite(Term x) {
    return isBelow(magnitude(x), Double.POSITIVE_INFINITY);
  }

  public static Term choose(Term condition, double ifTrue, Term ifFalse) {
    return condition.select(ifFalse.constant(ifTrue), ifFalse);
  }

  static Value choose(Term condition, Value ifTrue, Value ifFalse) {
    return Value.complex(
        condition.select(ifTrue.real(), ifFalse.real()),
        condition.select(ifTrue.imag(), ifFalse.imag()));
  }

  /** A constant of the same type as {@code like}. */
  static Value constant(Value like, double real, double imag) {
    return Value.complex(like.real().constant(real), like.real().constant(imag));
  }

  /**
   * Swaps the real and imaginary parts. For an odd hyperbolic function g, swap(g(swap(z))) is the
   * matching circular function.
   */
  static Value swap(Value z) {
    return Value.complex(z.imag(), z.real());
  }
}
