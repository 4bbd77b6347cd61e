package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.bitsOf;
import static org.ndcl.internal.ir.math.FloatBits.fractionBits;
import static org.ndcl.internal.ir.math.FloatBits.isOutside;
import static org.ndcl.internal.ir.math.FloatBits.minNormal;
import static org.ndcl.internal.ir.math.FloatBits.toReal;

import org.ndcl.internal.ir.Term;

/**
 * A positive number as 2^exponent (1 + fraction), with 1 + fraction within a factor of √2 from 1.
 * Both terms have the number's type.
 */
record SplitExponent(Term exponent, Term fraction) {
  private static final double ROOT_HALF = 0x1.6a09e6p-1;

  /** Enough doublings to make any subnormal number normal. */
  private static final int RAISE = 54;

  /** Means nothing unless {@code x} is positive and finite. */
  static SplitExponent of(Term x) {
    Term isSubnormal = isAbnormal(x);
    SplitExponent raised = ofNormal(isSubnormal.selectRarely(x.times(Math.scalb(1.0, RAISE)), x));
    return new SplitExponent(
        isSubnormal.selectRarely(raised.exponent.minus(RAISE), raised.exponent), raised.fraction);
  }

  static SplitExponent ofNormal(Term x) {
    Term exponent = integerExponent(x);
    Term scaled = x.toBits().minus(exponent.shiftLeft(fractionBits(x))).fromBits();
    return new SplitExponent(toReal(exponent, x), scaled.minus(1));
  }

  static Term integerExponent(Term normal) {
    return normal.toBits().minus(bitsOf(ROOT_HALF, normal)).shiftRight(fractionBits(normal));
  }

  /** Whether {@code x} is anything but a positive normal number. */
  static Term isAbnormal(Term x) {
    return isOutside(x, minNormal(x), Double.POSITIVE_INFINITY);
  }
}
