package org.ndcl.internal.jvm.scalar;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Integers;

/** The operations that generated loops call, since the JVM has no instruction for them. */
final class Scalars {
  private Scalars() {}

  static long equal(long x, long y) {
    return x == y ? 1 : 0;
  }

  static long less(long x, long y) {
    return x < y ? 1 : 0;
  }

  static long lessEqual(long x, long y) {
    return x <= y ? 1 : 0;
  }

  /** For integers of up to 32 bits, whose difference cannot overflow. */
  static long narrowLess(long x, long y) {
    return (x - y) >>> (Long.SIZE - 1);
  }

  static long narrowLessEqual(long x, long y) {
    return narrowLess(x, y + 1);
  }

  /** By arithmetic, since a branch on data is often mispredicted. */
  static long select(long mask, long x, long y) {
    return y ^ ((x ^ y) & -mask);
  }

  static long equal(float x, float y) {
    return x == y ? 1 : 0;
  }

  static long less(float x, float y) {
    return x < y ? 1 : 0;
  }

  static long lessEqual(float x, float y) {
    return x <= y ? 1 : 0;
  }

  static float select(long mask, float x, float y) {
    return Float.intBitsToFloat(
        (int) select(mask, Float.floatToRawIntBits(x), Float.floatToRawIntBits(y)));
  }

  static long equal(double x, double y) {
    return x == y ? 1 : 0;
  }

  static long less(double x, double y) {
    return x < y ? 1 : 0;
  }

  static long lessEqual(double x, double y) {
    return x <= y ? 1 : 0;
  }

  static double select(long mask, double x, double y) {
    return Double.longBitsToDouble(
        select(mask, Double.doubleToRawLongBits(x), Double.doubleToRawLongBits(y)));
  }

  /** A boolean as memory has it, as 0 or 1. */
  static long truth(int stored) {
    return ((stored & 0xff) + 0xffL) >>> Byte.SIZE;
  }

  static double trunc(double x) {
    return Math.copySign(Math.floor(Math.abs(x)), x);
  }

  static long saturate(double x, long min, long max) {
    return Math.max(min, Math.min((long) x, max));
  }

  static long toUnsigned(double x) {
    return Integers.saturate(x, DType.UINT64);
  }
}
