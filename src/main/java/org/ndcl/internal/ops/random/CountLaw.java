package org.ndcl.internal.ops.random;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.LongToDoubleFunction;

/**
 * A Poisson or binomial distribution, with its probabilities up to a common factor. A count is
 * given as a distance from the base, since a {@code double} cannot hold every count.
 *
 * @param base the mean, rounded down
 * @param excess the mean less the base
 * @param failures the mean number of trials that fail, which for Poisson's law is infinite
 * @param ratio the probability of {@code k + 1} over that of {@code k}
 */
record CountLaw(long base, double excess, double failures, LongToDoubleFunction ratio) {
  /** Smaller shares of the greatest probability are too small for a table of 62-bit integers. */
  private static final double NEGLIGIBLE = 0x1p-63;

  private static final int SERIES_TERMS = 14;

  static CountLaw poisson(double mean) {
    return new CountLaw(
        (long) mean, mean - Math.floor(mean), Double.POSITIVE_INFINITY, k -> mean / (k + 1.0));
  }

  static CountLaw binomial(long n, double p) {
    BigDecimal mean = new BigDecimal(p).multiply(BigDecimal.valueOf(n));
    long base = mean.longValue();
    double odds = p / (1 - p);
    return new CountLaw(
        base,
        mean.subtract(BigDecimal.valueOf(base)).doubleValue(),
        (double) n * (1 - p),
        k -> k == n ? 0 : (double) (n - k) / (k + 1.0) * odds);
  }

  double deviation() {
    return Math.sqrt(1 / (1 / mean() + 1 / failures));
  }

  /** The least count that is not negligible, and the weights from there on, one for each count. */
  Weights weights() {
    long first = base;
    double weight = 1;
    while (first > 0 && weight / ratio.applyAsDouble(first - 1) > NEGLIGIBLE) {
      weight /= ratio.applyAsDouble(--first);
    }
    Weights weights = new Weights(first);
    for (long k = first; weight > NEGLIGIBLE / 2; k++) {
      weights.add(weight);
      weight *= ratio.applyAsDouble(k);
    }
    return weights;
  }

  /**
   * The logarithm of a weight, by Stirling's series. It is accurate to rounding within 11
   * deviations of the mean, for a deviation of 256 or more.
   */
  double logWeight(double distance) {
    return factorialTerm(mean(), distance - excess) + factorialTerm(failures, excess - distance);
  }

  private double mean() {
    return (double) base + excess;
  }

  /** log(m^k / k!) less a constant and less the step itself, for k = m + step. */
  private static double factorialTerm(double m, double step) {
    double x = step / m;
    double series = 0;
    for (int power = SERIES_TERMS; power >= 2; power--) {
      series = 1.0 / (power * (power - 1)) - x * series;
    }
    return -step * x * series - StrictMath.log1p(x) / 2 - 1 / (12 * (m + step));
  }

  /** The weights of equally wide bins of counts. */
  static final class Weights {
    final long first;

    private double[] values = new double[64];
    private int size;
    private double total;

    Weights(long first) {
      this.first = first;
    }

    void add(double weight) {
      values = size < values.length ? values : Arrays.copyOf(values, 2 * size);
      values[size++] = weight;
      total += weight;
    }

    int size() {
      return size;
    }

    /** The running sums as integers, the last of which is about 2⁶². */
    long[] ends() {
      long[] ends = new long[size];
      long sum = 0;
      for (int bin = 0; bin < size; bin++) {
        sum += (long) (values[bin] / total * 0x1p62);
        ends[bin] = sum;
      }
      return ends;
    }
  }
}
