package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.fractionBits;
import static org.ndcl.internal.ir.math.FloatBits.oddAt;
import static org.ndcl.internal.ir.math.FloatBits.twoTo;
import static org.ndcl.internal.ir.math.Formulas.isNegative;
import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.PartMath.choose;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.negate;
import static org.ndcl.internal.ir.math.PartMath.squared;
import static org.ndcl.internal.ir.math.SplitConstant.LN_2;
import static org.ndcl.internal.ir.math.SplitConstant.LOG2_E;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;

/**
 * Logarithms and the inverse hyperbolic functions. All split x as 2^e (1 + f). Then log(1 + f) = 2
 * atanh(s), where s = f / (2 + f).
 */
final class RealLogarithms {
  private static final SplitConstant LOG10_E =
      new SplitConstant(0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57);
  private static final SplitConstant LOG10_2 =
      new SplitConstant(0x1.34413509f79ffp-2, -0x1.9dc1da994fd21p-59);

  /** From here on, the 1 under each root is lost anyway, and the square would soon overflow. */
  private static final double HUGE = 0x1p54;

  private RealLogarithms() {}

  static Term log(Term x) {
    return orLimit(x, log(SplitExponent.of(x)));
  }

  static Term log2(Term x) {
    SplitExponent split = SplitExponent.of(x);
    Term f = split.fraction();
    Term tail = deficit(f).fma(-LOG2_E.value(), f.times(LOG2_E.tail(x)));
    return orLimit(x, split.exponent().plus(f.fma(LOG2_E.value(), tail)));
  }

  static Term log10(Term x) {
    SplitExponent split = SplitExponent.of(x);
    Term e = split.exponent();
    Term f = split.fraction();
    Term tail = deficit(f).fma(-LOG10_E.value(), f.fma(LOG10_E.tail(x), e.times(LOG10_2.tail(x))));
    return orLimit(x, e.fma(LOG10_2.value(), f.fma(LOG10_E.value(), tail)));
  }

  static Term log1p(Term x) {
    return isZero(x).selectRarely(x, orLimit(x.plus(1), log(splitOnePlus(x))));
  }

  static Term asinh(Term x) {
    Term size = magnitude(x);
    Term z = squared(size);
    return oddAt(x, arcOf(size, size.plus(z.over(z.plus(1).apply(Op.SQRT).plus(1)))));
  }

  static Term acosh(Term x) {
    Term t = isBelow(x, 1).selectRarely(x.constant(Double.NaN), x.minus(1));
    return arcOf(x, t.plus(t.fma(t, t.times(2)).apply(Op.SQRT)));
  }

  static Term atanh(Term x) {
    Term size = magnitude(x);
    Term ratio = size.times(2).over(x.constant(1).minus(size));
    return oddAt(x, orLimit(ratio.plus(1), log(splitOnePlus(ratio))).times(0.5));
  }

  /** log(p / (1 - p)), from the odds' excess over 1, which is accurate near p = 1/2 too. */
  static Term logit(Term p) {
    Term lead = p.fma(2, -1);
    Term excess = magnitude(lead).over(p.apply(Op.MINIMUM, p.constant(1).minus(p)));
    return isBelow(p, RealExponentials.NEGLIGIBLE)
        .selectRarely(p.apply(Op.LOG), oddAt(lead, excess.apply(Op.LOG1P)));
  }

  /** The logarithm of a positive finite {@code x} is {@code usual}; any other has its own. */
  static Term orLimit(Term x, Term usual) {
    Term limit = choose(isZero(x), Double.NEGATIVE_INFINITY, choose(isNegative(x), Double.NaN, x));
    return SplitExponent.isAbnormal(x)
        .selectRarely(
            isAbove(x, 0).and(isBelow(x, Double.POSITIVE_INFINITY)).select(usual, limit), usual);
  }

  /** log(1 + excess), or log(2 x) if x is huge. */
  private static Term arcOf(Term x, Term excess) {
    Term isHuge = isAbove(x, HUGE);
    Term argument = isHuge.selectRarely(x, excess);
    SplitExponent split = splitOnePlus(argument);
    Term exponent = isHuge.selectRarely(split.exponent().plus(1), split.exponent());
    return orLimit(argument.plus(1), log(new SplitExponent(exponent, split.fraction())));
  }

  /** Splits 1 + x. The rounded sum only chooses e, and f comes from x itself. */
  private static SplitExponent splitOnePlus(Term x) {
    Term sum = x.plus(1);
    SplitExponent rounded = SplitExponent.ofNormal(sum);
    Term scale = twoTo(negate(SplitExponent.integerExponent(sum)));
    Term isOneLost = isAbove(rounded.exponent(), fractionBits(x));
    return new SplitExponent(
        rounded.exponent(),
        isOneLost.selectRarely(rounded.fraction(), x.fma(scale, scale.minus(1))));
  }

  private static Term log(SplitExponent split) {
    Term e = split.exponent();
    Term f = split.fraction();
    return e.fma(LN_2.value(), f.minus(e.fma(-LN_2.tail(f), deficit(f))));
  }

  /** f - log(1 + f). */
  private static Term deficit(Term f) {
    Term s = f.over(f.plus(2));
    Term z = squared(s);
    return s.times(negate(z).fma(Series.LOG.at(z), f));
  }
}
