package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.PartMath.LN_2;
import static org.ndcl.internal.ir.math.PartMath.choose;
import static org.ndcl.internal.ir.math.PartMath.copySign;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.isInfinite;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.negate;
import static org.ndcl.internal.ir.math.PartMath.scale;
import static org.ndcl.internal.ir.math.PartMath.squared;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/**
 * The inverse circular and hyperbolic functions of a complex number x + iy, by Kahan's formulas.
 * The sign of a zero part chooses the side of a branch cut.
 */
final class ComplexInverses {
  /** Adding 1 to a number this large changes nothing in either precision; its square is finite. */
  private static final double LARGE = 0x1p56;

  private ComplexInverses() {}

  static Value asin(Value z) {
    Roots roots = Roots.of(z);
    Term run = ComplexArithmetic.isinf(z).select(magnitude(z.imag()), roots.cosine());
    Term angle = isZero(z.real()).select(z.real(), roots.sine().apply(Op.ATAN2, run));
    return Value.complex(angle, copySign(roots.height(z), z.imag()));
  }

  static Value acos(Value z) {
    Value acosh = acosh(z);
    return Value.complex(magnitude(acosh.imag()), negate(copySign(acosh.real(), z.imag())));
  }

  static Value acosh(Value z) {
    Roots roots = Roots.of(z);
    Term infinite = ComplexArithmetic.isinf(z);
    Term rise = infinite.select(magnitude(z.imag()), roots.ofOneMinus().real());
    Term run = infinite.select(z.real(), roots.ofOnePlus().real());
    Term measured = rise.apply(Op.ATAN2, run);
    Term angle =
        choose(isZero(z.real()), Math.PI / 2, infinite.select(measured, measured.plus(measured)));
    return Value.complex(roots.height(z), copySign(angle, z.imag()));
  }

  static Value atanh(Value z) {
    Term x = magnitude(z.real());
    Term y = magnitude(z.imag());
    Term one = x.constant(1);
    Term gap = one.minus(x);
    Term halfRun = scale(gap.times(one.plus(x)).minus(squared(y)), 0.5);
    Term angle = choose(isInfinite(y), Math.PI / 2, scale(y.apply(Op.ATAN2, halfRun), 0.5));

    // Next to the pole y² underflows, and the real part is log(√(2 / y)).
    Term atPole = isZero(gap).and(isBelow(y, 1 / LARGE));
    Term logarithm =
        atPole
            .select(
                x.constant(Math.sqrt(2)).over(y.apply(Op.SQRT)).minus(one),
                scale(x, 4).over(squared(gap).plus(squared(y))))
            .apply(Op.LOG1P);
    Term moderate = atPole.select(logarithm, scale(logarithm, 0.25));

    // For large |z|, the real part is that of 1 / z.
    Term larger = x.isLess(y).select(y, x);
    Term share = x.over(larger);
    Term distant = share.over(squared(share).plus(squared(y.over(larger)))).over(larger);

    Term vanishes = isZero(x).or(ComplexArithmetic.isinf(z));
    Term real = choose(vanishes, 0, isAbove(larger, LARGE).select(distant, moderate));
    return Value.complex(copySign(real, z.real()), copySign(angle, z.imag()));
  }

  /**
   * √(1 - z) and √(1 + z), each reflected into the first quadrant, so that no sum of their products
   * cancels. A huge z is first divided by 4, which keeps its angle and those products finite.
   */
  private record Roots(Value ofOneMinus, Value ofOnePlus, Term sine, Term isHuge) {
    static Roots of(Value z) {
      Term one = z.real().constant(1);
      Term isHuge = ComplexScaling.of(z).isHuge();
      Value scaled = scale(z, choose(isHuge, 0.25, one));
      Term x = scaled.real();
      Term y = magnitude(scaled.imag());
      return new Roots(
          ComplexPowers.sqrtOfUpperHalf(one.minus(x), y),
          ComplexPowers.sqrtOfUpperHalf(one.plus(x), y),
          x,
          isHuge);
    }

    /** Proportional to the cosine of the real part of asin(z), as {@code sine} is to its sine. */
    Term cosine() {
      return ofOneMinus
          .real()
          .times(ofOnePlus.real())
          .plus(ofOneMinus.imag().times(ofOnePlus.imag()));
    }

    /** The magnitude of the imaginary part of both asin(z) and acos(z). */
    Term height(Value z) {
      Term sinh =
          ofOneMinus.real().times(ofOnePlus.imag()).plus(ofOneMinus.imag().times(ofOnePlus.real()));
      Term height = sinh.apply(Op.ASINH).plus(choose(isHuge, 2 * LN_2, sinh.constant(0)));
      return choose(ComplexArithmetic.isinf(z), Double.POSITIVE_INFINITY, height);
    }
  }
}
