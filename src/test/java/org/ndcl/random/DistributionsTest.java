package org.ndcl.random;

import static java.lang.Double.NaN;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import org.apache.commons.math3.distribution.BetaDistribution;
import org.apache.commons.math3.distribution.BinomialDistribution;
import org.apache.commons.math3.distribution.GammaDistribution;
import org.apache.commons.math3.distribution.LogNormalDistribution;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.distribution.PoissonDistribution;
import org.apache.commons.math3.distribution.RealDistribution;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.inference.ChiSquareTest;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;

/**
 * The distributions that are composed from others. {@link RandomBitsTest} carries these results to
 * the other devices. A sound generator fails each check for about one seed in 10,000.
 */
@Tag("host")
class DistributionsTest {
  private static final int COUNT = 1 << 16;
  private static final Shape SAMPLE = Shape.of(COUNT);
  private static final Shape FEW = Shape.of(50);
  private static final double SIGNIFICANCE = 1e-4;
  private static final double STANDARD_ERRORS = 3.9;
  private static final RealDistribution NORMAL = new NormalDistribution(null, 0, 1);

  private final Generator rng = Generator.of(2025);

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void continuousNumbersFollowTheirLaws(DType type) {
    for (double k : new double[] {0.2, 0.999, 1, 2.5, 300}) {
      assertFollows(rng.gamma(k, 3, SAMPLE, type), new GammaDistribution(null, k, 3));
      assertFollows(rng.standardT(2 * k, SAMPLE, type), new TDistribution(null, 2 * k));
    }
    for (double[] ab : new double[][] {{0.5, 0.6}, {0.3, 20}, {4, 0.8}, {2, 5}}) {
      assertFollows(rng.beta(ab[0], ab[1], SAMPLE, type), new BetaDistribution(null, ab[0], ab[1]));
    }
    assertFollows(rng.chisquare(3, SAMPLE, type), new GammaDistribution(null, 1.5, 2));
    assertFollows(rng.lognormal(1, 0.5, SAMPLE, type), new LogNormalDistribution(null, 1, 0.5));
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void hugeShapesKeepTheirSpread(DType type) {
    double k = type == FLOAT32 ? 1e7 : 1e22;
    assertNormal(rng.gamma(k, 1, SAMPLE, type).astype(FLOAT64).subtract(k), Math.sqrt(k));
    assertNormal(rng.beta(k, k, SAMPLE, type).astype(FLOAT64).subtract(0.5), Math.sqrt(0.125 / k));
    assertNormal(rng.standardT(1e300, SAMPLE, type), 1);
    assertThat(rng.gamma(1e300, 1e-300, FEW, type)).isCloseTo(Nd.ones(FEW, type), 1e-6, 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void tinyShapesPutTheRightShareAtEachEnd(DType type) {
    GammaDistribution law = new GammaDistribution(null, 0.005, 1e30);
    NdArray gamma = rng.gamma(0.005, 1e30, SAMPLE, type);
    for (double x : new double[] {1e-35, 1, 1e25}) {
      assertShare(gamma.lessEqual(x), law.cumulativeProbability(x));
    }
    for (double a : new double[] {1e-5, 1e-60, Double.MIN_VALUE}) {
      NdArray beta = rng.beta(a, 3 * a, SAMPLE, type);
      assertShare(beta.greater(0.5), 0.25);
      assertShare(beta.less(0.5), 0.75);
      assertShare(rng.standardT(a, SAMPLE, type).greater(0), 0.5);
    }
    assertThat(rng.beta(1e-300, 1e300, FEW, type)).isEqualTo(Nd.zeros(FEW, type));
    assertThat(rng.beta(1e300, 1e-300, FEW, type)).isEqualTo(Nd.ones(FEW, type));
  }

  @Test
  void countsFollowTheirLaws() {
    for (double lam : new double[] {0.02, 1, 7.3, 900, 65_000, 70_000.5}) {
      PoissonDistribution law = new PoissonDistribution(lam);
      assertCounts(rng.poisson(lam, SAMPLE), k -> law.probability((int) k));
    }
    for (double[] np : new double[][] {{1, 0.3}, {20, 0.5}, {1000, 0.999}, {1e6, 0.9}}) {
      BinomialDistribution law = new BinomialDistribution(null, (int) np[0], np[1]);
      assertCounts(rng.binomial((long) np[0], np[1], SAMPLE), k -> law.probability((int) k));
    }
    PoissonDistribution limit = new PoissonDistribution(4);
    assertCounts(rng.binomial(1L << 62, 0x1p-60, SAMPLE), k -> limit.probability((int) k));
  }

  @Test
  void hugeCountsKeepTheirSpreadAndTheirLastBit() {
    NdArray poisson = rng.poisson(9e18, SAMPLE);
    assertNormal(poisson.subtract(9_000_000_000_000_000_000L), 3e9);
    assertShare(poisson.remainder(2).equal(1), 0.5);
    NdArray binomial = rng.binomial(Long.MAX_VALUE, 0.75, SAMPLE);
    assertNormal(binomial.subtract(3L << 61), Math.sqrt(0x1p63 * 3 / 16));
    assertShare(binomial.remainder(2).equal(1), 0.5);
  }

  @Test
  void parametersAtTheirLimitsGiveConstants() {
    assertThat(rng.poisson(0, FEW).toLongArray()).containsOnly(0);
    assertThat(rng.binomial(0, 0.5, FEW).toLongArray()).containsOnly(0);
    assertThat(rng.binomial(0, 1, FEW).toLongArray()).containsOnly(0);
    assertThat(rng.binomial(9, 0, FEW).toLongArray()).containsOnly(0);
    assertThat(rng.binomial(Long.MAX_VALUE, 1, FEW).toLongArray()).containsOnly(Long.MAX_VALUE);
    assertThat(rng.gamma(0, 1, FEW).toDoubleArray()).containsOnly(0);
    assertThat(rng.gamma(0.5, 0, FEW).toDoubleArray()).containsOnly(0);
    assertThat(rng.lognormal(0, 0, FEW).toDoubleArray()).containsOnly(1);
  }

  @Test
  void vectorsHaveTheirMeanAndCovarianceInAnyUnits() {
    NdArray units = Nd.asarray(new double[] {1e-12, 1, 1e12});
    NdArray cov = Nd.asarray(new double[][] {{1, 0.6, -0.3}, {0.6, 2, 0.5}, {-0.3, 0.5, 1.5}});
    NdArray x = rng.multivariateNormal(units, cov.multiply(Nd.outer(units, units)), SAMPLE);
    double bound = STANDARD_ERRORS * Math.sqrt(2.0 / COUNT);
    assertThat(x.divide(units).mean(0)).isCloseTo(Nd.ones(3), 0, bound);
    assertThat(Nd.cov(x.divide(units).transpose())).isCloseTo(cov, 0, 2 * bound);
    assertNormal(x.get(":, 1").subtract(1), Math.sqrt(2));
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  void aSingularCovarianceKeepsVectorsInItsSubspace(DType type) {
    NdArray direction = Nd.asarray(new double[] {0.1, 0, -0.7, 0.3}, type);
    NdArray x = rng.multivariateNormal(Nd.zeros(4, type), Nd.outer(direction, direction), SAMPLE);
    NdArray along = x.get(":, 2").divide(-0.7);
    assertNormal(along, 1);
    assertThat(x).isCloseTo(Nd.outer(along, direction), 8 * Nd.finfo(type).eps(), 0);

    NdArray rounded = Nd.asarray(new double[][] {{1, 0, 0}, {0, 1e-17, 1e-16}, {0, 1e-16, -1e-17}});
    NdArray y = rng.multivariateNormal(Nd.ones(3), rounded, Shape.of(2, 5), type);
    assertThat(y.get("..., 1:")).isEqualTo(Nd.ones(2, 5, 2, type));
  }

  @Test
  void aLongerDrawStartsWithTheShorterOneInEitherOrderAndLeaksNothing() {
    List<BiFunction<Shape, Order, NdArray>> laws =
        List.of(
            (shape, order) -> Generator.of(3).gamma(1, 2, shape, order, FLOAT32),
            (shape, order) -> Generator.of(3).beta(0.5, 1, shape, order, FLOAT16),
            (shape, order) -> Generator.of(3).poisson(1e9, shape, order),
            (shape, order) -> Generator.of(3).binomial(9, 0.5, shape, order, DType.UINT8));
    for (BiFunction<Shape, Order, NdArray> law : laws) {
      long before = Device.defaultDevice().stats().bytesInUse();
      try (Scope scope = Nd.scope()) {
        NdArray all = law.apply(Shape.of(1000), Order.C);
        assertThat(law.apply(Shape.of(30, 7), Order.F).ravel()).isEqualTo(all.get(":210"));
        assertThat(law.apply(Shape.of(), Order.C).ravel()).isEqualTo(all.get(":1"));
        assertThat(law.apply(Shape.of(0, 3), Order.C)).hasShape(0, 3);
      }
      assertThat(Device.defaultDevice().stats().bytesInUse()).isLessThanOrEqualTo(before);
    }
  }

  @Test
  @Tag("full")
  void aDrawOfSeveralBatchesDoesNotRepeatOrDependOnItsLength() {
    NdArray all = Generator.of(3).gamma(1, 1, Shape.of(1_100_000), FLOAT32);
    assertThat(Generator.of(3).gamma(1, 1, Shape.of(1_010_000), FLOAT32))
        .isEqualTo(all.get(":1010000"));
    assertFollows(all.get(-COUNT + ":"), new GammaDistribution(null, 1, 1));
    NdArray repeats = all.get("1:").equal(all.get(1)).logicalAnd(all.get(":-1").equal(all.get(0)));
    assertThat(repeats.sum().getLong()).isOne();
  }

  @Test
  void shuffleWritesAPermutationThroughAView() {
    NdArray x = Nd.arange(40).reshape(4, 10);
    NdArray expected = x.copy();
    Generator twin = Generator.of(2025);
    expected.at("1:, ::2").set(twin.permutation(x.get("1:, ::2"), -1));
    rng.shuffle(x.get("1:, ::2"), -1);
    assertThat(x).isEqualTo(expected);
    rng.shuffle(x);
    assertThat(x).isEqualTo(twin.permutation(expected));
    rng.shuffle(Nd.zeros(0, 3));
  }

  @Test
  void badParametersAreNamedAndLeaveTheStreamWhereItWas() {
    NdArray two = Nd.zeros(2);
    Function<double[][], ThrowingCallable> withCov =
        cov -> () -> rng.multivariateNormal(two, Nd.asarray(cov), FEW);
    refuses("poisson: lam is -1.0", () -> rng.poisson(-1, FEW));
    refuses("poisson: lam is NaN", () -> rng.poisson(NaN, FEW));
    refuses("poisson: lam is 1.0E19", () -> rng.poisson(1e19, FEW));
    refuses("poisson: INT8 cannot hold", () -> rng.poisson(100, FEW, DType.INT8));
    refuses("poisson: the greatest count is", () -> rng.poisson(1e5, FEW, FLOAT16));
    refuses("binomial: n is -1", () -> rng.binomial(-1, 0.5, FEW));
    refuses("binomial: p is 1.5", () -> rng.binomial(1, 1.5, FEW));
    refuses("gamma: the shape k is -1.0", () -> rng.gamma(-1, 1, FEW));
    refuses("gamma: scale is NaN", () -> rng.gamma(1, NaN, FEW));
    refuses("gamma: k * scale is", () -> rng.gamma(1e30, 1e30, FEW, FLOAT32));
    refuses("gamma: INT32 is not supported", () -> rng.gamma(1, 1, FEW, DType.INT32));
    refuses("beta: b is 0.0", () -> rng.beta(1, 0, FEW));
    refuses("chisquare: df is 0.0", () -> rng.chisquare(0, FEW));
    refuses("standardT: df is Infinity", () -> rng.standardT(POSITIVE_INFINITY, FEW));
    refuses("lognormal: sigma is -1.0", () -> rng.lognormal(0, -1, FEW));
    refuses("multivariateNormal: mean is", withCov.apply(new double[][] {{1}}));
    refuses("multivariateNormal: an element", withCov.apply(new double[][] {{1, 0}, {0, NaN}}));
    refuses("multivariateNormal: cov is not", withCov.apply(new double[][] {{1, 2}, {2, 1}}));
    refuses("multivariateNormal: cov is not", withCov.apply(new double[][] {{0, 1}, {1, 0}}));
    refuses("multivariateNormal: cov is not", withCov.apply(new double[][] {{1, 0}, {0.5, 1}}));
    assertThatThrownBy(() -> rng.shuffle(two, 1)).hasMessageStartingWith("shuffle");
    assertThatThrownBy(() -> rng.shuffle(two.broadcastTo(Shape.of(3, 2))))
        .hasMessageStartingWith("shuffle");
    assertThat(rng.random(FEW)).isEqualTo(Generator.of(2025).random(FEW));
  }

  private static void refuses(String start, ThrowingCallable call) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageStartingWith(start);
  }

  private static void assertNormal(NdArray centred, double deviation) {
    assertFollows(centred.astype(FLOAT64).divide(deviation), NORMAL);
  }

  /** Kolmogorov's test, at 256 ranks. */
  private static void assertFollows(NdArray sample, RealDistribution law) {
    double[] sorted = Nd.sort(sample).toDoubleArray();
    assertThat(sorted[COUNT - 1]).isNotNaN();
    double bound = Math.sqrt(Math.log(2 / SIGNIFICANCE) / 2 / COUNT);
    for (int rank = COUNT / 512; rank < COUNT; rank += COUNT / 256) {
      assertThat(law.cumulativeProbability(sorted[rank]))
          .as("%s with the mean %s", law, law.getNumericalMean())
          .isCloseTo((rank + 0.5) / COUNT, within(bound));
    }
  }

  /** Pearson's test, with rare counts pooled. */
  private static void assertCounts(NdArray sample, DoubleUnaryOperator probability) {
    long least = sample.min().getLong();
    long[] seen = Nd.bincount(sample.subtract(least)).toLongArray();
    long[] observed = new long[seen.length];
    double[] expected = new double[seen.length];
    int cell = 0;
    for (int k = 0; k < seen.length; k++) {
      cell += expected[cell] > COUNT / 100.0 ? 1 : 0;
      observed[cell] += seen[k];
      expected[cell] += COUNT * probability.applyAsDouble(least + k);
    }
    assertThat(Arrays.stream(expected).sum()).isCloseTo(COUNT, within(20.0));
    assertThat(
            new ChiSquareTest()
                .chiSquareTest(
                    Arrays.copyOf(expected, cell + 1), Arrays.copyOf(observed, cell + 1)))
        .isGreaterThan(SIGNIFICANCE);
  }

  private static void assertShare(NdArray mask, double share) {
    assertThat(mask.mean().getDouble())
        .isCloseTo(share, within(STANDARD_ERRORS * Math.sqrt(share * (1 - share) / COUNT)));
  }
}
