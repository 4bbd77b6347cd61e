package org.ndcl.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.Sampling.WITHOUT_REPLACEMENT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.ExponentialDistribution;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.distribution.RealDistribution;
import org.apache.commons.math3.distribution.UniformRealDistribution;
import org.apache.commons.math3.stat.inference.ChiSquareTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/** Every test is seeded. A sound generator fails each check for about one seed in 10,000. */
@Tag("large")
@Tag("sweep")
@Tag("full-opencl")
class GeneratorStatisticsTest {
  private static final int COUNT = 1 << 20;
  private static final Shape SAMPLE = Shape.of(COUNT);
  private static final int RANK_STEP = 32;
  private static final double SIGNIFICANCE = 1e-4;
  private static final double STANDARD_ERRORS = 3.9;
  private static final double KOLMOGOROV_BOUND = Math.sqrt(Math.log(2 / SIGNIFICANCE) / 2);

  /** Where the tests of whole samples run: they make thousands of small calls. */
  private static final Device JVM = Device.of("jvm");

  private final Generator rng = Generator.of(2024);

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void normalsFollowTheirLaw(DType type) {
    double[] z = rng.standardNormal(SAMPLE, type).toDevice(JVM).toDoubleArray();
    assertMean(z, x -> x, 0, 1);
    assertMean(z, x -> x * x, 1, 2);
    assertMean(z, x -> x * x * x, 0, 15);
    assertMean(z, x -> x * x * x * x, 3, 96);
    // The two of a pair share a radius, and must still be independent.
    assertUncorrelated(everyOther(z, 0, x -> x), everyOther(z, 1, x -> x));
    DoubleUnaryOperator size = x -> (x * x - 1) / Math.sqrt(2);
    assertUncorrelated(everyOther(z, 0, size), everyOther(z, 1, size));
    assertFollows(z, new NormalDistribution());
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void exponentialsFollowTheirLaw(DType type) {
    double[] waits = rng.exponential(2, SAMPLE, type).toDevice(JVM).toDoubleArray();
    assertMean(waits, x -> x, 2, 4);
    assertMean(waits, x -> x * x, 8, 320);
    assertFollows(waits, new ExponentialDistribution(2));
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void uniformsFollowTheirLaw(DType type) {
    double[] u = rng.uniform(-1, 2, SAMPLE, type).toDevice(JVM).toDoubleArray();
    assertMean(u, x -> x, 0.5, 0.75);
    assertFollows(u, new UniformRealDistribution(-1, 2));
  }

  /** Without rejection, the multiples of 3 in these ranges would be twice or half as likely. */
  @Test
  void integersAreUnbiasedWhereManyWordsAreRejected() {
    for (long quarter : new long[] {1L << 30, 1L << 62}) {
      long low = -2 * quarter;
      long[] counts = new long[9];
      for (long value : rng.integers(low, quarter, SAMPLE).toLongArray()) {
        long third = Long.divideUnsigned(value - low, quarter);
        counts[(int) (3 * third + Long.remainderUnsigned(value - low, 3))]++;
      }
      assertFits(counts, even(9));
    }
  }

  @Test
  void callsSeedsAndRelativesAreUncorrelated() {
    List<Generator> generators = new ArrayList<>(List.of(rng, rng, Generator.of(2025)));
    generators.addAll(rng.spawn(2));
    generators.addAll(rng.spawn(1));
    generators.addAll(generators.get(3).spawn(1));
    generators.addAll(generators.get(4).spawn(1));
    List<double[]> samples =
        generators.stream().map(g -> g.standardNormal(Shape.of(1 << 16)).toDoubleArray()).toList();
    for (int i = 0; i < samples.size(); i++) {
      for (int j = 0; j < i; j++) {
        assertUncorrelated(samples.get(i), samples.get(j));
      }
    }
  }

  @Test
  void weightedDrawsFollowTheirProbabilities() {
    double[] p = {0.5, 0.001, 0.2, 0.299};
    long[] counts = new long[p.length];
    for (long index : rng.choice(p.length, SAMPLE, Nd.asarray(p)).toLongArray()) {
      counts[(int) index]++;
    }
    assertFits(counts, p);
  }

  @Test
  @Tag("host")
  void everyOrderIsAsLikely() {
    assertEven(24, () -> rng.permutation(4, JVM));
    assertEven(20, () -> rng.choice(5, Shape.of(2), WITHOUT_REPLACEMENT, JVM));
    assertEven(56, () -> rng.choice(8, Shape.of(2), WITHOUT_REPLACEMENT, JVM));
  }

  /** For some of these seeds the first batch of draws has too many repeats. */
  @Test
  @Tag("host")
  void aSparseSampleIsTheFirstDifferentDraws() {
    for (int seed = 0; seed < 300; seed++) {
      long[] draws = Generator.of(seed).integers(0, 28, Shape.of(100), JVM).toLongArray();
      assertThat(Generator.of(seed).choice(28, Shape.of(7), WITHOUT_REPLACEMENT, JVM).toLongArray())
          .isEqualTo(Arrays.stream(draws).distinct().limit(7).toArray());
    }
  }

  @Test
  @Tag("host")
  void weightedDrawsWithoutReplacementFollowTheItemsThatAreLeft() {
    NdArray p = Nd.asarray(new double[] {0.6, 0.3, 0.1}, JVM);
    long[] counts = new long[6];
    for (int trial = 0; trial < 3000; trial++) {
      long[] pair = rng.choice(3, Shape.of(2), WITHOUT_REPLACEMENT, p).toLongArray();
      counts[(int) (2 * pair[0] + (pair[1] > pair[0] ? pair[1] - 1 : pair[1]))]++;
    }
    assertFits(counts, .6 * 3 / 4, .6 / 4, .3 * 6 / 7, .3 / 7, .1 * 6 / 9, .1 * 3 / 9);
  }

  /** Kolmogorov and Smirnov's test, which sees the middle, and then counts in both tails. */
  private static void assertFollows(double[] sample, RealDistribution law) {
    Arrays.sort(sample);
    double distance = 0;
    // Both functions rise, so skipping ranks hides at most their share of the sample.
    for (int i = 0; i < COUNT; i += RANK_STEP) {
      distance =
          Math.max(distance, Math.abs(law.cumulativeProbability(sample[i]) - (i + 0.5) / COUNT));
    }
    assertThat((distance + (double) RANK_STEP / COUNT) * Math.sqrt(COUNT))
        .isLessThan(KOLMOGOROV_BOUND);

    double[] levels = {0, 1e-5, 1e-4, 1e-3, 0.01, 0.5, 0.99, 0.999, 0.9999, 0.99999, 1};
    long[] counts = new long[levels.length - 1];
    double[] shares = new double[counts.length];
    int next = 0;
    for (int bin = 0; bin < counts.length; bin++) {
      double end = law.inverseCumulativeProbability(levels[bin + 1]);
      for (; next < COUNT && sample[next] < end; next++) {
        counts[bin]++;
      }
      shares[bin] = levels[bin + 1] - levels[bin];
    }
    assertThat(next).isEqualTo(COUNT);
    assertFits(counts, shares);
  }

  private static void assertMean(
      double[] sample, DoubleUnaryOperator term, double mean, double variance) {
    double error = Arrays.stream(sample).map(term).average().orElseThrow() - mean;
    assertThat(Math.abs(error)).isLessThan(STANDARD_ERRORS * Math.sqrt(variance / sample.length));
  }

  /** For samples of mean 0 and variance 1. */
  private static void assertUncorrelated(double[] a, double[] b) {
    assertMean(IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).toArray(), x -> x, 0, 1);
  }

  private static void assertEven(int outcomes, Supplier<NdArray> draw) {
    Map<String, Long> counts = new HashMap<>();
    for (int trial = 0; trial < 60 * outcomes; trial++) {
      counts.merge(Arrays.toString(draw.get().toLongArray()), 1L, Long::sum);
    }
    assertThat(counts).hasSize(outcomes);
    assertFits(counts.values().stream().mapToLong(Long::longValue).toArray(), even(outcomes));
  }

  private static void assertFits(long[] counts, double... shares) {
    assertThat(new ChiSquareTest().chiSquareTest(shares, counts)).isGreaterThan(SIGNIFICANCE);
  }

  private static double[] even(int outcomes) {
    return IntStream.range(0, outcomes).mapToDouble(i -> 1.0 / outcomes).toArray();
  }

  private static double[] everyOther(double[] sample, int first, DoubleUnaryOperator term) {
    return IntStream.range(0, sample.length / 2)
        .mapToDouble(i -> term.applyAsDouble(sample[2 * i + first]))
        .toArray();
  }
}
