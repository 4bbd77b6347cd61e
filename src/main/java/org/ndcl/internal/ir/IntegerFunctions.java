package org.ndcl.internal.ir;

/** The integer operations that Java's operators lack, or define otherwise than NumPy. */
public final class IntegerFunctions {
  private IntegerFunctions() {}

  public static long quotient(long dividend, long divisor) {
    return divisor == 0 ? 0 : dividend / divisor;
  }

  public static long unsignedQuotient(long dividend, long divisor) {
    return divisor == 0 ? 0 : Long.divideUnsigned(dividend, divisor);
  }

  public static long shiftLeft(long value, long count) {
    return keepsBits(count) ? value << count : 0;
  }

  public static long signedShiftRight(long value, long count) {
    return value >> (keepsBits(count) ? count : Long.SIZE - 1);
  }

  public static long unsignedShiftRight(long value, long count) {
    return keepsBits(count) ? value >>> count : 0;
  }

  public static long power(long base, long exponent) {
    long result = 1;
    long square = base;
    for (long rest = exponent; rest != 0; rest >>>= 1) {
      result *= (rest & 1) == 0 ? 1 : square;
      square *= square;
    }
    return result;
  }

  /** Of two unsigned numbers, by Stein's method, which needs no division. */
  public static long commonDivisor(long one, long other) {
    if (one == 0 || other == 0) {
      return one | other;
    }
    long least = one >>> Long.numberOfTrailingZeros(one);
    for (long rest = other; rest != 0; ) {
      long odd = rest >>> Long.numberOfTrailingZeros(rest);
      boolean isLess = Long.compareUnsigned(odd, least) < 0;
      rest = isLess ? least - odd : odd - least;
      least = isLess ? odd : least;
    }
    return least << Long.numberOfTrailingZeros(one | other);
  }

  private static boolean keepsBits(long count) {
    return count >= 0 && count < Long.SIZE;
  }
}
