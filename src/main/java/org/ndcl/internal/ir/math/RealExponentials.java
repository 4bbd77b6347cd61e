package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.atMost;
import static org.ndcl.internal.ir.math.FloatBits.bitsOf;
import static org.ndcl.internal.ir.math.FloatBits.clamp;
import static org.ndcl.internal.ir.math.FloatBits.either;
import static org.ndcl.internal.ir.math.FloatBits.exponentBias;
import static org.ndcl.internal.ir.math.FloatBits.fractionBits;
import static org.ndcl.internal.ir.math.FloatBits.oddAt;
import static org.ndcl.internal.ir.math.FloatBits.rounder;
import static org.ndcl.internal.ir.math.FloatBits.stepAt;
import static org.ndcl.internal.ir.math.FloatBits.twoTo;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.negate;
import static org.ndcl.internal.ir.math.PartMath.squared;
import static org.ndcl.internal.ir.math.SplitConstant.LN_2;
import static org.ndcl.internal.ir.math.SplitConstant.LOG2_E;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;

/**
 * Exponentials, hyperbolic functions and the error function. All write x as k log(2) + r, with r up
 * to log(2) / 2.
 */
final class RealExponentials {
  /** Below this, an odd function whose slope at 0 is 1 rounds to its argument. */
  static final double NEGLIGIBLE = 0x1p-60;

  /** The exponent at which 2^-k is lost beside 2^k. */
  private static final int MAX_DECAY = 60;

  /**
   * A whole number k, and what is left of an exponent when k log(2) is taken out.
   *
   * @param sum k plus {@link #offset}
   */
  private record Reduced(Term sum, Term rest) {
    static Reduced of(Term x) {
      Term sum = x.fma(LOG2_E.value(), offset(x));
      Term k = sum.minus(offset(x));
      return new Reduced(sum, k.fma(-LN_2.tail(x), k.fma(-LN_2.value(), x)));
    }

    /** Rounds to a whole number, and adds the biases of the two halves of k. */
    static double offset(Term like) {
      return rounder(like) + 2 * exponentBias(like);
    }

    Term expm1() {
      return squared(rest).fma(Series.EXP.at(rest), rest);
    }

    /** 2^(k + extra), which must be a normal number. */
    Term scale(int extra) {
      return fromExponent(sum.toBits().plus(extra - exponentBias(sum)));
    }

    /** The first of two factors of 2^k, which are normal numbers even if 2^k is not. */
    Term firstScale() {
      return fromExponent(sum.toBits().shiftRight(1));
    }

    Term secondScale() {
      return fromExponent(sum.toBits().minus(sum.toBits().shiftRight(1)));
    }

    Term exp() {
      return expm1().fma(firstScale(), firstScale()).times(secondScale());
    }

    private static Term fromExponent(Term biased) {
      return biased.shiftLeft(fractionBits(biased)).fromBits();
    }
  }

  private RealExponentials() {}

  static Term exp(Term x) {
    return Reduced.of(withinReach(x)).exp();
  }

  static Term exp2(Term x) {
    Term near = clamp(x, -1.5 * reach(x), 1.5 * reach(x));
    Term sum = near.plus(Reduced.offset(x));
    return new Reduced(sum, near.minus(sum.minus(Reduced.offset(x))).times(LN_2.value())).exp();
  }

  /** Works at half the size, where 2^k cannot overflow before the result does. */
  static Term expm1(Term x) {
    Reduced reduced = Reduced.of(clamp(x, -40, overflow(x)));
    Term scale = reduced.scale(-1);
    return unlessNegligible(x, scale.fma(reduced.expm1(), scale.minus(0.5)).times(2));
  }

  /**
   * The exponential of a number plus a far smaller one. Only the last addition rounds by much, so
   * exact powers come out exact.
   */
  static Term expOfSum(Term head, Term tail) {
    Term x = withinReach(head);
    Term sum = Reduced.of(x).sum();
    Term k = sum.minus(Reduced.offset(x));
    Term restHead = k.fma(-LN_2.value(), x);
    Term restTail = k.fma(-LN_2.tail(x), x.isEqual(head).select(tail, x.constant(0)));
    Term rest = restHead.plus(restTail);
    Term near = restHead.plus(1);
    Term lost = restHead.minus(near.minus(1));
    Term power = near.plus(lost.plus(squared(rest).fma(Series.EXP.at(rest), restTail)));
    Reduced reduced = new Reduced(sum, rest);
    return power.times(reduced.firstScale()).times(reduced.secondScale());
  }

  static Term sinh(Term x) {
    return unlessNegligible(x, oddAt(x, hyperbolic(x, Op.SUBTRACT, Op.ADD)));
  }

  static Term cosh(Term x) {
    return hyperbolic(x, Op.ADD, Op.SUBTRACT);
  }

  static Term tanh(Term x) {
    Term twice = atMost(magnitude(x), 20).times(2);
    Reduced reduced = Reduced.of(twice);
    Term scale = reduced.scale(0);
    // Close to 1, the distance from it is the more accurate quotient.
    Term isHigh = stepAt(twice, 1.125);
    Term low = scale.fma(reduced.expm1(), scale.minus(1));
    Term dividend = isHigh.fma(-2, low.times(x.constant(1).minus(isHigh)));
    return oddAt(x, isHigh.plus(dividend.over(scale.fma(reduced.expm1(), scale.plus(1)))));
  }

  static Term erf(Term x) {
    Term size = atMost(magnitude(x), either(x, 4, 6));
    Reduced rest = Reduced.of(Series.ERFC.at(size.minus(1)));
    Term scale = negate(rest.scale(0));
    Term far = scale.fma(rest.expm1(), scale.plus(1));
    Term near = size.fma(Series.ERF.at(squared(size)), size);
    return oddAt(x, x.constant(1).apply(Op.LESS_EQUAL, size).select(far, near));
  }

  /**
   * Half of exp(|x|) {@code join} exp(-|x|), from the sinh and cosh of r. It too works at half the
   * size.
   */
  private static Term hyperbolic(Term x, Op join, Op opposite) {
    Reduced reduced = Reduced.of(atMost(magnitude(x), overflow(x) + 0.5));
    Term r = reduced.rest();
    Term z = squared(r);
    Term odd = r.times(z).fma(Series.SINH.at(z), r);
    Term even = z.times(Series.COSH.at(z));
    Term k = reduced.sum().toBits().minus(bitsOf(Reduced.offset(x), x));
    Term up = reduced.scale(-2);
    Term down = twoTo(k.constant(-2).minus(atMost(k, MAX_DECAY)));
    Term joined = up.apply(join, down);
    return joined.plus(up.apply(opposite, down).fma(odd, joined.times(even))).times(2);
  }

  private static Term unlessNegligible(Term x, Term usual) {
    return isBelow(magnitude(x), NEGLIGIBLE).selectRarely(x, usual);
  }

  private static Term withinReach(Term x) {
    return clamp(x, -reach(x), reach(x));
  }

  /** Beyond this on either side, an exponential has overflowed or vanished. */
  private static double reach(Term like) {
    return either(like, 105, 750);
  }

  private static double overflow(Term like) {
    return either(like, 89, 710);
  }
}
