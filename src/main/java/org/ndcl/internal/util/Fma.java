package org.ndcl.internal.util;

/**
 * Fused multiply-add: {@code a * b + c} with one rounding, on any processor. Without the
 * instruction, {@link Math#fma} computes in {@code BigDecimal} and takes microseconds. Such a
 * processor gets the same bits from a few dozen ordinary operations, by rounding to odd (Boldo and
 * Melquiond, 2008).
 */
public final class Fma {
  /** A constant, so that the JIT compiler drops the test and vectorises the caller's loop. */
  private static final boolean HAS_INSTRUCTION = isMathFast();

  /** Veltkamp's factor, which splits a double into halves whose products are exact. */
  private static final double SPLITTER = 0x1p27 + 1;

  private static final double LARGEST_SPLIT = 0x1p990;
  private static final double SMALLEST_EXACT_PRODUCT = 0x1p-900;

  private Fma() {}

  public static float of(float a, float b, float c) {
    return HAS_INSTRUCTION ? Math.fma(a, b, c) : emulated(a, b, c);
  }

  public static double of(double a, double b, double c) {
    return HAS_INSTRUCTION ? Math.fma(a, b, c) : emulated(a, b, c);
  }

  static float emulated(float a, float b, float c) {
    return (float) sumRoundedToOdd((double) a * b, c);
  }

  static double emulated(double a, double b, double c) {
    double product = a * b;
    if (a == 0 || b == 0) {
      return product + c;
    }
    double largest = Math.max(Math.abs(a) + Math.abs(b), Math.abs(product) + Math.abs(c));
    if (!(largest < LARGEST_SPLIT && Math.abs(product) > SMALLEST_EXACT_PRODUCT)) {
      return Math.fma(a, b, c);
    }
    double sum = product + c;
    return sum + sumRoundedToOdd(sumError(product, c, sum), productError(a, b, product));
  }

  /** The sum if it is exact, and otherwise the neighbour whose last bit is 1. */
  private static double sumRoundedToOdd(double a, double b) {
    double sum = a + b;
    double error = sumError(a, b, sum);
    if (error == 0 || !Double.isFinite(sum)) {
      return sum;
    }
    long towardsZero = Double.doubleToRawLongBits(sum) - ((error < 0) == (sum < 0) ? 0 : 1);
    return Double.longBitsToDouble(towardsZero | 1);
  }

  private static double sumError(double a, double b, double sum) {
    double roundedB = sum - a;
    return (a - (sum - roundedB)) + (b - roundedB);
  }

  private static double productError(double a, double b, double product) {
    double highA = highHalf(a);
    double highB = highHalf(b);
    double lowA = a - highA;
    double lowB = b - highB;
    return highA * highB - product + highA * lowB + lowA * highB + lowA * lowB;
  }

  private static double highHalf(double x) {
    double scaled = x * SPLITTER;
    return scaled - (scaled - x);
  }

  /**
   * Times {@link Math#fma} on numbers that take {@code BigDecimal} hundreds of digits. Asking the
   * JVM instead would load its management classes, which delays a program's start. No result
   * depends on the answer.
   */
  private static boolean isMathFast() {
    int calls = 16;
    long nanosPerCall = 500;
    double sum = 1e-300;
    for (int trial = 0; trial < 8; trial++) {
      long start = System.nanoTime();
      for (int call = 0; call < calls; call++) {
        sum = Math.fma(1e-150, 3e-150, sum);
      }
      if (System.nanoTime() - start < calls * nanosPerCall && sum > 0) {
        return true;
      }
    }
    return false;
  }
}
