package org.ndcl.internal.ir;

import org.ndcl.core.DType;

/**
 * Ranges and conversions of the integer dtypes. A value is held in a {@code long}, sign- or
 * zero-extended, and UINT64 as its bits.
 */
public final class Integers {
  private Integers() {}

  public static long min(DType type) {
    return Kind.of(type) == Kind.SIGNED ? Long.MIN_VALUE >> spareBits(type) : 0;
  }

  public static long max(DType type) {
    return (Kind.of(type) == Kind.SIGNED ? Long.MAX_VALUE : -1L) >>> spareBits(type);
  }

  /** Keeps the low bits that the type has room for. */
  public static long wrap(long value, DType type) {
    int spare = spareBits(type);
    return Kind.of(type) == Kind.SIGNED ? value << spare >> spare : value << spare >>> spare;
  }

  /** Truncates towards zero, saturates, and maps NaN to 0. */
  public static long saturate(double value, DType type) {
    if (type == DType.UINT64) {
      return value >= 0x1p63 ? (long) (value - 0x1p63) | Long.MIN_VALUE : Math.max((long) value, 0);
    }
    return Math.max(min(type), Math.min((long) value, max(type)));
  }

  public static double unsignedToDouble(long bits) {
    return bits >= 0 ? (double) bits : 2 * (double) halveKeepingOddness(bits);
  }

  public static float unsignedToFloat(long bits) {
    return bits >= 0 ? (float) bits : 2 * (float) halveKeepingOddness(bits);
  }

  /** Halves a number and keeps the lost bit as a sticky bit, so that rounding sees no false tie. */
  private static long halveKeepingOddness(long bits) {
    return (bits >>> 1) | (bits & 1);
  }

  private static int spareBits(DType type) {
    return Long.SIZE - Byte.SIZE * type.itemSize();
  }

  /** The quotient of two positive numbers, rounded up. */
  public static long ceilDiv(long count, long divisor) {
    return (count - 1) / divisor + 1;
  }
}
