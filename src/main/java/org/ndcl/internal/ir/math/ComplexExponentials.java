package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.PartMath.LN_2;
import static org.ndcl.internal.ir.math.PartMath.choose;
import static org.ndcl.internal.ir.math.PartMath.copySign;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.isFinite;
import static org.ndcl.internal.ir.math.PartMath.isInfinite;
import static org.ndcl.internal.ir.math.PartMath.isSingle;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.scale;
import static org.ndcl.internal.ir.math.PartMath.squared;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/** The exponential and the hyperbolic functions of a complex number x + iy. */
final class ComplexExponentials {
  /** Beyond this, tanh(x) rounds to 1 in either precision. */
  private static final double TANH_SATURATION = 20;

  private ComplexExponentials() {}

  static Value exp(Value z) {
    return polar(z, Growth.of(z.real()), Op.EXP, z.imag().apply(Op.COS), z.imag().apply(Op.SIN));
  }

  static Value exp2(Value z) {
    Term angle = scale(z.imag(), LN_2);
    return polar(z, Growth.inBaseTwo(z.real()), Op.EXP2, angle.apply(Op.COS), angle.apply(Op.SIN));
  }

  private static Value polar(Value z, Growth growth, Op exponential, Term cos, Term sin) {
    Term x = z.real();
    Term y = z.imag();
    Term modulus = growth.rest().apply(exponential);
    Term hasNoAngle = isInfinite(x).and(isFinite(y).not());
    Term staysOnAxis = isZero(y).or(hasNoAngle.and(isBelow(x, 0)));
    return Value.complex(
        hasNoAngle.select(modulus, growth.restore(cos).times(modulus)),
        staysOnAxis.select(copySign(0, y), growth.restore(sin).times(modulus)));
  }

  static Value expm1(Value z) {
    Term x = z.real();
    Term one = x.constant(1);
    Term cos = z.imag().apply(Op.COS);
    Term sin = z.imag().apply(Op.SIN);
    Value exp = polar(z, Growth.of(x), Op.EXP, cos, sin);
    // Here sin² / (1 + cos) is 1 - cos without the cancellation. Adding 0 turns -0 into +0.
    Term nearZero =
        x.apply(Op.EXPM1).times(cos).minus(squared(sin).over(one.plus(cos))).plus(x.constant(0));
    Term cancels = magnitude(x).isLess(one).and(isAbove(cos, 0));
    return Value.complex(cancels.select(nearZero, exp.real().minus(one)), exp.imag());
  }

  static Value sinh(Value z) {
    Term x = z.real();
    Term y = z.imag();
    Growth growth = Growth.of(magnitude(x));
    Term sinh = copySign(growth.rest().apply(Op.SINH), x);
    Term real = growth.restore(y.apply(Op.COS)).times(sinh);
    Term imag = growth.restore(y.apply(Op.SIN)).times(growth.rest().apply(Op.COSH));
    Term ignoresAngle = isZero(x).or(isInfinite(x)).and(isFinite(y).not());
    return Value.complex(ignoresAngle.select(x, real), isZero(y).select(y, imag));
  }

  static Value cosh(Value z) {
    Term x = z.real();
    Term y = z.imag();
    Growth growth = Growth.of(magnitude(x));
    Term sin = y.apply(Op.SIN);
    Term real = growth.restore(y.apply(Op.COS)).times(growth.rest().apply(Op.COSH));
    Term imag = growth.restore(sin).times(copySign(growth.rest().apply(Op.SINH), x));
    return Value.complex(
        choose(isInfinite(x).and(isFinite(y).not()), Double.POSITIVE_INFINITY, real),
        isZero(x).or(isZero(y)).select(copySign(0, x).times(copySign(0, sin)), imag));
  }

  /** Kahan's formula, whose terms all have one sign. */
  static Value tanh(Value z) {
    Term x = z.real();
    Term y = z.imag();
    Term one = x.constant(1);
    Term tan = y.apply(Op.TAN);
    Term secantSquared = one.plus(squared(tan));
    Term sinh = x.apply(Op.SINH);
    Term sinhSquared = squared(sinh);
    Term cosh = one.plus(sinhSquared).apply(Op.SQRT);
    Term denominator = one.plus(secantSquared.times(sinhSquared));
    Value moderate =
        Value.complex(
            secantSquared.times(cosh).times(sinh).over(denominator), tan.over(denominator));
    Value saturated = Value.complex(copySign(1, x), tan.over(secantSquared).over(sinh).over(sinh));
    Term saturates = isAbove(magnitude(x), TANH_SATURATION).and(isFinite(y));
    Value result = choose(saturates, saturated, moderate);
    return Value.complex(
        isInfinite(x).select(saturated.real(), isZero(x).select(x, result.real())),
        isInfinite(x).or(isZero(y)).select(copySign(0, y), result.imag()));
  }

  /**
   * Splits eˣ into {@code first * second * exp(rest)}, because eˣ sin(y) can be finite where eˣ is
   * not. Wherever something is split off, the rest stays so large that its sinh and cosh are half
   * its exponential, so the split serves them too.
   */
  private record Growth(Term rest, Term first, Term second) {
    static Growth of(Term x) {
      int step = isSingle(x) ? 72 : 680;
      return split(x, isSingle(x) ? 88 : 709, step, StrictMath.exp(step));
    }

    static Growth inBaseTwo(Term x) {
      int step = isSingle(x) ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
      return split(x, step, step, Math.scalb(1.0, step));
    }

    /** Takes up to two steps off x. The step is a whole number, so subtracting it is exact. */
    private static Growth split(Term x, int limit, int step, double factor) {
      Term once = isAbove(x, limit);
      Term twice = isAbove(x, limit + step);
      Term one = x.constant(1);
      return new Growth(
          x.minus(choose(twice, 2 * step, choose(once, step, x.constant(0)))),
          choose(once, factor, one),
          choose(twice, factor, one));
    }

    Term restore(Term value) {
      return value.times(first).times(second);
    }
  }
}
