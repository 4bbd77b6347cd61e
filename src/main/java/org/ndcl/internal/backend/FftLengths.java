package org.ndcl.internal.backend;

import java.util.Arrays;

/** Factors the lengths of Fourier transforms into radices, and picks fast lengths to pad to. */
public final class FftLengths {
  /**
   * The largest prime radix. A stage costs its radix for each point, so beyond this Bluestein's
   * convolution is cheaper.
   */
  private static final int MAX_PRIME = 61;

  private FftLengths() {}

  /** Whether all the length's prime factors are small enough to be stages. */
  static boolean isSmooth(long length) {
    long rest = length >> Long.numberOfTrailingZeros(length);
    for (int factor = 3; factor <= MAX_PRIME && rest > 1; factor += 2) {
      while (rest % factor == 0) {
        rest /= factor;
      }
    }
    return rest == 1;
  }

  /**
   * A length from {@code least} on, and at most a quarter more. It has few odd factors, whose
   * stages are slower and less accurate than those of powers of two.
   */
  public static long nextFast(long least) {
    long best = Long.MAX_VALUE;
    for (int odd : new int[] {1, 3, 5, 9, 15}) {
      long candidate = odd;
      while (candidate < least) {
        candidate *= 2;
      }
      best = Math.min(best, candidate);
    }
    return best;
  }

  /** Splits a smooth length into few factors of similar size. The limit is at least 64. */
  static int[] radices(long length, int limit) {
    int[] primes = new int[Long.SIZE - Long.numberOfLeadingZeros(length)];
    int found = 0;
    long rest = length;
    for (int factor = 2; rest > 1; factor++) {
      for (; rest % factor == 0; rest /= factor) {
        primes[found++] = factor;
      }
    }
    for (int count = 1; ; count++) {
      int[] radices = new int[count];
      Arrays.fill(radices, 1);
      for (int i = found - 1; i >= 0 && radices[count - 1] <= limit; i--) {
        multiplySmallest(radices, primes[i]);
      }
      if (radices[count - 1] <= limit) {
        return radices;
      }
    }
  }

  /** Multiplies the first of some ascending numbers, and keeps them ascending. */
  private static void multiplySmallest(int[] numbers, int factor) {
    int product = numbers[0] * factor;
    int place = 0;
    for (; place + 1 < numbers.length && numbers[place + 1] < product; place++) {
      numbers[place] = numbers[place + 1];
    }
    numbers[place] = product;
  }
}
