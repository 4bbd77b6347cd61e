package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.atMost;
import static org.ndcl.internal.ir.math.FloatBits.oddAt;
import static org.ndcl.internal.ir.math.FloatBits.rounder;
import static org.ndcl.internal.ir.math.Formulas.isNegative;
import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.PartMath.choose;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.isInfinite;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.negate;
import static org.ndcl.internal.ir.math.PartMath.squared;
import static org.ndcl.internal.ir.math.SplitConstant.LN_2;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.RealPowers.Sum;

/**
 * The gamma function, its logarithm, and that logarithm's derivatives. A small argument moves to
 * about 2 by Γ(a + 1) = a Γ(a), a large one takes Stirling's series, and a negative one is
 * reflected by Γ(x) Γ(1 - x) = π / sin(πx).
 */
final class GammaFunctions {
  /** Stirling's series serves above this. */
  private static final int FAR = 8;

  /** By here, gamma has overflowed on the right and vanished on the left. */
  private static final double REACH = 200;

  /** Enough doublings to keep 1 / Γ(a) normal wherever Γ(-a) is. */
  private static final int RAISE = 64;

  private static final SplitConstant LOG_ROOT_TWO_PI =
      new SplitConstant(0x1.d67f1c864beb5p-1, -0x1.65b5a1b7ff5dfp-55);

  /** How far the positive root of digamma is below 2. */
  private static final SplitConstant ROOT_TO_TWO =
      new SplitConstant(0x1.13a4f39528381p-1, 0x1.1e563779a1f5bp-56);

  /**
   * Γ(a) as Γ(2 + rest) times a factor, or over it if a is low. The rest is from -3/4 to 1/4, which
   * keeps small the terms that cancel in gammaln.
   *
   * @param slope the factor's derivative by a
   */
  private record Shifted(Term rest, Term isLow, Term factor, Term slope) {
    /** Means nothing unless a is from 0 to {@link #FAR}. */
    static Shifted of(Term a) {
      Term whole = a.plus(0.25).plus(rounder(a)).minus(rounder(a));
      Term product = a.constant(1);
      Term slope = a.constant(0);
      for (int k = FAR - 2; k > 0; k--) {
        Term counts = isAbove(whole, k + 1);
        slope = counts.select(slope.fma(a.minus(k), product), slope);
        product = counts.select(product.times(a.minus(k)), product);
      }
      // The divisor is a, or a (a + 1) if the whole part is 0.
      Term second = choose(isZero(whole), 1, a.constant(0)).times(a);
      Term isLow = isBelow(whole, 2);
      return new Shifted(
          a.minus(whole),
          isLow,
          isLow.select(second.fma(a, a), product),
          isLow.select(second.fma(2, 1), slope));
    }

    /** A term that is due to the factor's logarithm, with the sign that it has in log Γ(a). */
    Term signed(Term term) {
      return isLow.select(negate(term), term);
    }
  }

  private GammaFunctions() {}

  static Term gamma(Term x) {
    Term a = magnitude(x);
    Shifted near = Shifted.of(a);
    Term core = near.rest.fma(SpecialSeries.GAMMA.at(near.rest), 1);
    Term isFar = isAbove(a, FAR);
    Term value =
        isFar.selectRarely(
            stirling(atMost(a, REACH), isReflected(x)),
            near.isLow.select(core.over(near.factor), core.times(near.factor)));
    Term sine = sinePi(fraction(x));
    Term isEven = RealPowers.isWhole(x.apply(Op.RINT).times(0.5));
    Term divisor = isEven.select(sine, negate(sine)).times(a);
    Term reflected =
        isFar.select(
            value.over(divisor).times(Math.scalb(1.0, -RAISE)), inverse(value.times(divisor)));
    return isReflected(x)
        .selectRarely(choose(isZero(sine), Double.NaN, reflected), oddAt(x, value));
  }

  static Term gammaln(Term x) {
    Term a = magnitude(x);
    Shifted near = Shifted.of(a);
    Term isFar = isAbove(a, FAR);
    Term log = isFar.select(a, near.factor).apply(Op.LOG);
    Term far = a.minus(0.5).fma(log.minus(1), stirlingRest(a).plus(LOG_ROOT_TWO_PI.value() - 0.5));
    Term value =
        isFar.select(far, near.rest.fma(SpecialSeries.GAMMALN.at(near.rest), near.signed(log)));
    Term sine = sinePi(fraction(x));
    Term reflected = negate(magnitude(sine).times(a).apply(Op.LOG)).minus(value);
    // SciPy returns -∞ as it is.
    Term left = isInfinite(x).select(x, choose(isZero(sine), Double.POSITIVE_INFINITY, reflected));
    return isReflected(x).selectRarely(left, value);
  }

  static Term digamma(Term x) {
    Term a = isReflected(x).select(x.constant(1).minus(x), magnitude(x));
    Shifted near = Shifted.of(a);
    Term fromRoot = near.rest.plus(ROOT_TO_TWO.value()).plus(ROOT_TO_TWO.tail(x));
    Term steps = near.signed(near.slope.over(near.factor));
    Term t = inverse(a);
    Term far = t.fma(t.fma(SpecialSeries.DIGAMMA_FAR.at(squared(t)), -0.5), a.apply(Op.LOG));
    Term value =
        isAbove(a, FAR).select(far, fromRoot.fma(SpecialSeries.DIGAMMA.at(near.rest), steps));
    Term r = fraction(x);
    Term cotangent = sinePi(x.constant(0.5).minus(magnitude(r))).over(sinePi(r));
    return isReflected(x)
        .selectRarely(
            choose(isZero(r), Double.NaN, cotangent.fma(-Math.PI, value)), oddAt(x, value));
  }

  /** The slope of {@link #digamma}. It uses no bits, so it can be differentiated in turn. */
  static Term trigamma(Term x) {
    Term a = isNegative(x).select(x.constant(1).minus(x), x);
    Term t = inverse(a.plus(FAR));
    Term sum = squared(t).fma(t.fma(SpecialSeries.TRIGAMMA_FAR.at(squared(t)), 0.5), t);
    for (int k = FAR - 1; k >= 0; k--) {
      Term step = inverse(a.plus(k));
      sum = step.fma(step, sum);
    }
    return isNegative(x).selectRarely(squared(inverse(sinePi(fraction(x)))).minus(sum), sum);
  }

  /**
   * Γ(a), or if inverted 2^RAISE / Γ(a). The logarithm has twice the type's digits, since the
   * exponential would multiply its error by up to 750. So factorials come out exact if they can.
   */
  private static Term stirling(Term a, Term isInverted) {
    Term halvings = choose(isInverted, -RAISE, a.constant(0));
    Sum log =
        RealPowers.preciseLog(a)
            .times(a.minus(0.5))
            .plus(negate(a))
            .plus(a.constant(LOG_ROOT_TWO_PI.value()))
            .plus(stirlingRest(a))
            .plus(halvings.times(LN_2.value()));
    Term tail = log.tail().plus(halvings.fma(LN_2.tail(a), LOG_ROOT_TWO_PI.tail(a)));
    Term sign = choose(isInverted, -1, a.constant(1));
    return RealExponentials.expOfSum(log.head().times(sign), tail.times(sign));
  }

  /** The terms of Stirling's series for log Γ(a) that fall as a grows. */
  private static Term stirlingRest(Term a) {
    return inverse(a).times(SpecialSeries.GAMMALN_FAR.at(squared(inverse(a))));
  }

  /** Nearer to 0 only the pole counts, so the value at |x| serves, with the pole's sign. */
  private static Term isReflected(Term x) {
    return isBelow(x, -RealExponentials.NEGLIGIBLE);
  }

  /** The exact distance from the nearest whole number. */
  private static Term fraction(Term x) {
    return x.minus(x.apply(Op.RINT));
  }

  /** sin(πr) / π, for r from -1/2 to 1/2. */
  private static Term sinePi(Term r) {
    return r.times(squared(r)).fma(SpecialSeries.SINPI.at(squared(r)), r);
  }

  private static Term inverse(Term x) {
    return x.constant(1).over(x);
  }
}
