package org.ndcl.internal.jvm.interpreter;

/**
 * Division of any {@code long} by a fixed positive one, as a multiplication and shifts (Granlund
 * and Montgomery, 1994).
 *
 * @param multiplier 2^(64 + shift) over the divisor, rounded down, plus 1, less 2^64
 */
record Reciprocal(long multiplier, int shift) {
  static Reciprocal of(long divisor) {
    int shift = Math.max(Long.SIZE - 1 - Long.numberOfLeadingZeros(divisor - 1), 0);
    long quotient = 0;
    long rest = divisor == 1 ? 0 : 1L << shift;
    for (int bit = 0; bit < Long.SIZE; bit++) {
      long less = 2 * rest - divisor;
      quotient = 2 * quotient + 1 + (less >> (Long.SIZE - 1));
      rest = less + (divisor & (less >> (Long.SIZE - 1)));
    }
    return new Reciprocal(quotient + 1, shift);
  }

  /** Truncates towards zero. */
  long quotient(long dividend) {
    long high = dividend + Math.multiplyHigh(multiplier, dividend);
    return (high >> shift) - (dividend >> (Long.SIZE - 1));
  }
}
