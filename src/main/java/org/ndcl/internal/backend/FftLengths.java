package org.ndcl.internal.backend;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Factors the lengths of Fourier transforms into radices, and picks fast lengths to pad to. */
final class FftLengths {
  /**
   * The largest prime radix. A stage costs its radix for each point, so beyond this Bluestein's
   * convolution is cheaper.
   */
  private static final int MAX_PRIME = 61;

  private FftLengths() {}

  /** Whether all the length's prime factors are small enough to be stages. */
  static boolean isSmooth(long length) {
    long product = 1;
    for (int factor : smallFactors(length)) {
      product *= factor;
    }
    return product == length;
  }

  /**
   * A length from {@code least} on, and at most a quarter more. It has few odd factors, whose
   * stages are slower and less accurate than those of powers of two.
   */
  static long nextFast(long least) {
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
    List<Integer> primes = smallFactors(length);
    for (int count = 1; ; count++) {
      long[] radices = new long[count];
      Arrays.fill(radices, 1);
      for (int i = primes.size() - 1; i >= 0; i--) {
        radices[0] *= primes.get(i);
        Arrays.sort(radices);
      }
      if (radices[count - 1] <= limit) {
        return Arrays.stream(radices).mapToInt(Math::toIntExact).toArray();
      }
    }
  }

  /** The prime factors up to {@link #MAX_PRIME}, in ascending order, with repeats. */
  private static List<Integer> smallFactors(long length) {
    List<Integer> factors = new ArrayList<>();
    long rest = length;
    for (int factor = 2; factor <= MAX_PRIME && rest > 1; factor++) {
      for (; rest % factor == 0; rest /= factor) {
        factors.add(factor);
      }
    }
    return factors;
  }
}
