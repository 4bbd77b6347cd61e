package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.PartMath.isSingle;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;

/**
 * Formulas over the sign, exponent and fraction of FLOAT32 and FLOAT64 numbers. An integer here has
 * the size of the number that it belongs to.
 */
final class FloatBits {
  private FloatBits() {}

  /** One of two numbers, by the size of a term's type. */
  static double either(Term like, double forSingle, double forDouble) {
    return like.type().itemSize() == Float.BYTES ? forSingle : forDouble;
  }

  static int width(Term like) {
    return Byte.SIZE * like.type().itemSize();
  }

  static int fractionBits(Term like) {
    return (int) either(like, 23, 52);
  }

  static int exponentBias(Term like) {
    return (int) either(like, Float.MAX_EXPONENT, Double.MAX_EXPONENT);
  }

  static double minNormal(Term like) {
    return either(like, Float.MIN_NORMAL, Double.MIN_NORMAL);
  }

  /**
   * Adding this rounds a small number to a whole one, and leaves that in the sum's lowest bits.
   * Unlike {@link Op#RINT} and conversions, Java vectorises the addition.
   */
  static double rounder(Term like) {
    return either(like, 0x1.8p23, 0x1.8p52);
  }

  /** The bits of a constant, as an integer for numbers of {@code like}'s type. */
  static Term bitsOf(double constant, Term like) {
    return like.constant(new Scalar(like.toBits().type(), rawBits(constant, like), 0));
  }

  /** A small integer as a number of {@code like}'s type. */
  static Term toReal(Term integer, Term like) {
    return integer.plus(bitsOf(rounder(like), like)).fromBits().minus(rounder(like));
  }

  /** 2 to an integer, which must give a normal number. */
  static Term twoTo(Term exponent) {
    return exponent.plus(exponentBias(exponent)).shiftLeft(fractionBits(exponent)).fromBits();
  }

  /** An integer with the sign bit of {@code x} and no other. */
  static Term signBit(Term x) {
    return x.toBits().and(bitsOf(-0.0, x));
  }

  static Term hasSignBit(Term x) {
    return Formulas.isNegative(x.toBits());
  }

  /** Negates {@code x} where an integer that has no other bits has its sign bit. */
  static Term flipSign(Term x, Term signBit) {
    return x.toBits().xor(signBit).fromBits();
  }

  /** The value of an odd function at {@code x}, given its value at the magnitude of {@code x}. */
  static Term oddAt(Term x, Term atMagnitude) {
    return flipSign(atMagnitude, signBit(x));
  }

  /** Keeps NaN. */
  static Term atMost(Term x, double limit) {
    return x.apply(Op.MINIMUM, x.constant(limit));
  }

  /** Keeps NaN. */
  static Term clamp(Term x, double low, double high) {
    return atMost(x.apply(Op.MAXIMUM, x.constant(low)), high);
  }

  /**
   * 1 if a magnitude is above a threshold, and otherwise 0. In Java, a choice by arithmetic on this
   * is several times as fast as a select. The test is exact if the threshold is a power of two.
   */
  static Term stepAt(Term size, double threshold) {
    return atMost(size, 2 * threshold).fma(0.5 / threshold, rounder(size)).minus(rounder(size));
  }

  /** Whether {@code x} is NaN, or not from {@code low} up to {@code high}. Both are positive. */
  static Term isOutside(Term x, double low, double high) {
    DType unsigned = Kind.bitsType(x.type());
    Term span = x.constant(new Scalar(unsigned, rawBits(high, x) - rawBits(low, x), 0));
    return span.apply(Op.LESS_EQUAL, x.toBits().minus(bitsOf(low, x)).to(unsigned));
  }

  private static long rawBits(double constant, Term like) {
    return isSingle(like)
        ? Float.floatToRawIntBits((float) constant)
        : Double.doubleToRawLongBits(constant);
  }
}
