package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.bitsOf;
import static org.ndcl.internal.ir.math.FloatBits.exponentBias;
import static org.ndcl.internal.ir.math.FloatBits.flipSign;
import static org.ndcl.internal.ir.math.FloatBits.fractionBits;
import static org.ndcl.internal.ir.math.FloatBits.minNormal;
import static org.ndcl.internal.ir.math.FloatBits.rounder;
import static org.ndcl.internal.ir.math.FloatBits.twoTo;
import static org.ndcl.internal.ir.math.Formulas.isNegative;
import static org.ndcl.internal.ir.math.PartMath.copySign;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.isFinite;
import static org.ndcl.internal.ir.math.PartMath.isSingle;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.negate;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;

/** The remainder of a division, with the sign of the divisor. */
final class RealRemainder {
  private RealRemainder() {}

  /**
   * A rounded quotient is too large by one at most, and the fused remainder is then exact. A tiny
   * divisor takes the far path too: its remainders can be subnormal on the way to a normal result,
   * and some GPUs would make them zero.
   */
  static Term remainder(Term x, Term y) {
    Term a = magnitude(x);
    Term b = magnitude(y);
    Term quotientSign = x.toBits().xor(y.toBits()).and(bitsOf(-0.0, x));
    Term whole = a.over(b).plus(rounder(x)).minus(rounder(x));
    Term rest = a.isLess(b).select(a, negate(whole).fma(b, a));
    Term near = notNegative(flipSign(rest, quotientSign), b);
    double maxQuotient = Math.scalb(1.0, fractionBits(x) - 2);
    double tiny = Math.scalb(minNormal(x), fractionBits(x));
    Term isFar = b.fma(maxQuotient, -tiny * maxQuotient).isLess(a);
    Term isDefined = isFinite(a).and(isAbove(b, 0));
    Term far = isDefined.select(far(a, b, quotientSign), x.constant(Double.NaN));
    return copySign(isFar.selectRarely(a.isLess(b).select(near, far), near), y);
  }

  /**
   * The remainder for a quotient of any size. With whole numbers m and n, it is that of 2^d m by n.
   * The power comes by squaring, so even the largest d takes a few steps and no loop.
   */
  private static Term far(Term a, Term b, Term quotientSign) {
    Term divisorExponent = exponent(b);
    Term d = exponent(a).minus(divisorExponent);
    Term n = significand(b);
    int squarings = isSingle(a) ? 3 : 5;
    Term power = residue(twoTo(d.shiftRight(squarings)), n);
    for (int bit = squarings - 1; bit >= 0; bit--) {
      Term factor = twoTo(d.shiftRight(bit).and(d.constant(1)));
      power = residue(productResidue(power, power, n).times(factor), n);
    }
    Term rest = residue(productResidue(power, residue(significand(a), n), n), n);
    Term unit = divisorExponent.minus(exponentBias(a) + fractionBits(a));
    Term half = unit.shiftRight(1);
    Term units = notNegative(flipSign(rest, quotientSign), n);
    return units.times(twoTo(half)).times(twoTo(unit.minus(half)));
  }

  /** A whole number less the nearest multiple of n. */
  private static Term residue(Term whole, Term n) {
    return whole.over(n).apply(Op.RINT).fma(negate(n), whole);
  }

  /** The product of two residues, less a multiple of n that leaves at most n. */
  private static Term productResidue(Term a, Term b, Term n) {
    Term product = a.times(b);
    return residue(product, n).plus(a.fma(b, negate(product)));
  }

  private static Term notNegative(Term rest, Term divisor) {
    return isNegative(rest).select(rest.plus(divisor), rest);
  }

  /** The biased exponent, which goes on below 1 for subnormal numbers. */
  private static Term exponent(Term x) {
    Term field = normal(x).toBits().shiftRight(fractionBits(x));
    return isBelow(x, minNormal(x)).select(field.minus(fractionBits(x)), field);
  }

  /** The digits of {@code x} as a whole number, the first of them 1. */
  private static Term significand(Term x) {
    Term bits = normal(x).toBits();
    double unit = Math.scalb(1.0, fractionBits(x));
    return bits.and(bits.constant(unit - 1)).or(bitsOf(unit, x)).fromBits();
  }

  private static Term normal(Term x) {
    return isBelow(x, minNormal(x)).select(x.times(Math.scalb(1.0, fractionBits(x))), x);
  }
}
