package org.ndcl.grad;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Autodiff;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Optimize;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;

/**
 * BoxBOD and Rat42, with their starting points and certified results, are from NIST's Statistical
 * Reference Datasets, which are in the public domain.
 */
@Tag("full-opencl")
@Tag("large")
class OptimizeTest {
  private static final List<DType> DTYPES = List.of(FLOAT64, FLOAT32);
  private static final BiFunction<NdArray, NdArray, NdArray> SATURATION =
      (x, p) -> x.multiply(p.get(1)).negative().expm1().multiply(p.get(0)).negative();

  @Test
  void boxBodHasItsCertifiedResultsFromBothStarts() {
    checkFit(
        SATURATION,
        of(1, 2, 3, 5, 7, 10),
        of(109, 149, 149, 191, 213, 224),
        List.of(of(1, 1), of(100, 0.75)),
        of(2.1380940889e2, 5.4723748542e-1),
        of(1.2354515176e1, 1.0455993237e-1));
  }

  @Test
  void rat42HasItsCertifiedResultsFromBothStarts() {
    checkFit(
        (x, p) -> p.get(0).divide(p.get(1).subtract(p.get(2).multiply(x)).exp().add(1)),
        of(9, 14, 21, 28, 42, 57, 63, 70, 79),
        of(8.93, 10.8, 18.59, 22.33, 39.35, 56.11, 61.73, 64.62, 67.08),
        List.of(of(100, 1, 0.1), of(75, 2.5, 0.07)),
        of(7.2462237576e1, 2.6180768402, 6.7359200066e-2),
        of(1.7340283401, 8.8295217536e-2, 3.4465663377e-3));
  }

  @Test
  void aLinearModelHasTheCovarianceOfTheNormalEquations() {
    NdArray design = Generator.of(1).standardNormal(Shape.of(40, 3));
    NdArray y = Generator.of(2).standardNormal(Shape.of(40));
    Optimize.Fit fit = Optimize.curveFit(NdArray::matmul, design, y, Nd.zeros(3));
    Linalg.Lstsq exact = Linalg.lstsq(design, y);
    NdArray inverse = Linalg.inv(design.transpose().matmul(design));
    assertThat(fit.parameters()).isCloseTo(exact.x(), 1e-12, 0);
    assertThat(fit.covariance())
        .isCloseTo(inverse.multiply(exact.residuals()).divide(37), 1e-11, 0);
  }

  @Test
  void asManyPointsAsParametersFitExactlyWithInfiniteCovariance() {
    NdArray x = of(1, 3);
    Optimize.Fit fit = Optimize.curveFit(SATURATION, x, SATURATION.apply(x, of(5, 0.5)), of(1, 1));
    assertThat(fit.parameters()).isCloseTo(of(5, 0.5), 1e-13, 0);
    assertThat(fit.covariance()).isEqualTo(Nd.full(Shape.of(2, 2), Double.POSITIVE_INFINITY));
  }

  @Test
  void aFitThatFailsSaysWhy() {
    NdArray x = of(1, 2, 3, 4);
    NdArray y = of(1, 1.6, 1.9, 2);
    assertFails(() -> Optimize.curveFit(SATURATION, x, y, of(90, 0.01), 2), "maxIterations, 2");
    assertFails(
        () -> Optimize.curveFit((u, p) -> u.multiply(p.sum()), x, y, of(1, 2)), "do not determine");
    assertFails(
        () -> Optimize.curveFit((u, p) -> u.multiply(p.abs()).negative(), x, y, of(0.7)), "");
    assertThatThrownBy(() -> Optimize.curveFit(SATURATION, x, y.get(":, None"), of(1, 1)))
        .hasMessageContaining("y's shape, (4, 1)");
    assertThatThrownBy(() -> Optimize.curveFit(SATURATION, x, y.subtract(1).log(), of(1, 1)))
        .hasMessageContaining("y has 1 values that are NaN or infinite");
    assertThatThrownBy(() -> Optimize.curveFit(SATURATION, x, y, of(1, -1000)))
        .hasMessageContaining("the model at p0 has 4 values");
    assertThatThrownBy(() -> Optimize.curveFit(SATURATION, of(1), of(1), of(1, 1)))
        .hasMessageContaining("1 points cannot determine 2");
  }

  @Test
  void aFitThatRoundingStallsFarFromItsMinimumFails() {
    BiFunction<NdArray, NdArray, NdArray> model =
        (x, p) -> p.get(0).multiply(p.get(1).add(x).pow(p.get(2).reciprocal().negative()));
    NdArray x = Nd.linspace(8, 12, 150);
    NdArray y = model.apply(x, of(-2500, 47, 0.93)).add(x.multiply(1000).sin().divide(500));
    NdArray start = of(-4000, 50, 0.85);
    assertThat(Optimize.curveFit(model, x, y, start).parameters())
        .isCloseTo(of(-2500, 47, 0.93), 0.02, 0);
    assertFails(
        () -> Optimize.curveFit(model, x.astype(FLOAT32), y.astype(FLOAT32), start.astype(FLOAT32)),
        "use FLOAT64");
  }

  @Test
  void minimizeFollowsRosenbrocksValley() {
    for (DType dtype : DTYPES) {
      NdArray start = Nd.tile(of(-1.2, 1), 10).astype(dtype);
      Optimize.Minimum found = Optimize.minimize(OptimizeTest::rosenbrock, start);
      assertThat(found.x()).isCloseTo(Nd.onesLike(start), 1000 * Nd.finfo(dtype).eps(), 0);
      assertThat(found.value()).isEqualTo(rosenbrock(found.x()).getDouble());
      assertThat(found.iterations()).isBetween(20, 200);
      assertThat(Optimize.minimize(OptimizeTest::rosenbrock, found.x()).iterations()).isLessThan(5);
    }
  }

  @Test
  void minimizeDependsOnNoUnits() {
    for (DType dtype : DTYPES) {
      NdArray units = of(1e-6, 1e6).astype(dtype);
      for (double[] affine : new double[][] {{1e-12, 0}, {1e12, 0}, {1, 1e6}}) {
        Function<NdArray, NdArray> f =
            v -> rosenbrock(v.divide(units)).multiply(affine[0]).add(affine[1]);
        NdArray found = Optimize.minimize(f, units.multiply(of(-1.2, 1)).astype(dtype)).x();
        assertThat(found).isCloseTo(units, 1e4 * Nd.finfo(dtype).eps(), 0);
      }
    }
  }

  @Test
  void minimizeBacksAwayFromNanAndFindsAFlatMinimumAtZero() {
    NdArray start = Nd.full(Shape.of(1, 2), 50.0);
    assertThat(Optimize.minimize(v -> v.multiply(3).subtract(v.log()).sum(), start).x())
        .isCloseTo(Nd.full(Shape.of(1, 2), 1.0 / 3), 1e-13, 0);
    assertThat(Optimize.minimize(v -> v.pow(4).sum(), of(1, -3)).x()).isCloseTo(0, 0, 1e-12);
    assertThat(Optimize.minimize(v -> v.cosh().sum(), of(300)).value()).isCloseTo(1, within(1e-15));
  }

  @Test
  void minimizeLeavesTheSaddleThatASymmetricStartLeadsTo() {
    for (DType dtype : DTYPES) {
      NdArray factors = Optimize.minimize(v -> v.prod().add(1).square(), Nd.ones(2, dtype)).x();
      assertThat(factors.prod()).isCloseTo(-1, within(1e-6));
      assertThat(Optimize.minimize(NdArray::cos, Nd.zeros(1, dtype)).value()).isEqualTo(-1);
    }
  }

  @Test
  void aSearchThatFailsSaysWhy() {
    assertFails(() -> Optimize.minimize(OptimizeTest::rosenbrock, of(-1.2, 1), 5), "in 5 iter");
    assertFails(() -> Optimize.minimize(NdArray::sum, of(1, 2)), "without bound");
    assertFails(() -> Optimize.minimize(v -> v.square().negative(), of(1)), "without bound");
    assertFails(
        () -> Optimize.minimize(v -> v.add(v.subtract(1).sqrt().multiply(0)), of(2.3)), "domain");
    assertFails(() -> Optimize.minimize(v -> v.square().subtract(2).abs(), of(3)), "kink");
    assertFails(() -> Optimize.minimize(v -> v.pow(3).negative(), of(0)), "without bound");
    assertFails(
        () -> Optimize.minimize(v -> v.get(0).square().add(v.get(1)), of(1, 1)), "without bound");
    assertThatThrownBy(
            () ->
                Autodiff.grad(
                    u -> Optimize.minimize(v -> v.subtract(u).square(), of(0)).x(), of(1)))
        .hasMessageStartingWith("Optimize.minimize: this has no derivative");
    assertThatThrownBy(() -> Optimize.minimize(NdArray::log, of(-1)))
        .hasMessageContaining("at x0, f is NaN");
    assertThatThrownBy(() -> Optimize.minimize(v -> v, of(1, 2)))
        .hasMessageContaining("minimize: f returned FLOAT64 (2,)");
    assertThatThrownBy(() -> Optimize.minimize(NdArray::sum, Nd.arange(2)))
        .hasMessageContaining("x0 is INT64");
  }

  @Test
  @Tag("host")
  void onlyTheResultsStayInMemory() {
    NdArray x = Nd.linspace(0, 5, 1 << 14).eval();
    NdArray y = SATURATION.apply(x, of(5, 0.5)).eval();
    long before = x.device().stats().bytesInUse();
    Function<NdArray, NdArray> misfit = p -> SATURATION.apply(x, p).subtract(y).square().sum();
    NdArray fitted = Optimize.curveFit(SATURATION, x, y, of(4, 1)).parameters();
    assertFails(() -> Optimize.minimize(misfit, of(4, 1), 1), "maxIterations");
    assertThat(x.device().stats().bytesInUse() - before).isLessThan(x.size());
    NdArray found;
    try (Scope scope = Nd.scope()) {
      found = Optimize.minimize(misfit, of(4, 1)).x();
      assertThat(found).isCloseTo(fitted, 1e-12, 0);
    }
    assertThatThrownBy(found::eval).hasMessageContaining("Scope closed");
  }

  private static void checkFit(
      BiFunction<NdArray, NdArray, NdArray> model,
      NdArray x,
      NdArray y,
      List<NdArray> starts,
      NdArray parameters,
      NdArray errors) {
    for (DType dtype : DTYPES) {
      double tolerance = dtype == FLOAT64 ? 1e-9 : 2e-5;
      for (NdArray start : starts) {
        Optimize.Fit fit =
            Optimize.curveFit(model, x.astype(dtype), y.astype(dtype), start.astype(dtype));
        assertThat(fit.parameters()).isCloseTo(parameters.astype(dtype), tolerance, 0);
        assertThat(Nd.diag(fit.covariance()).sqrt()).isCloseTo(errors.astype(dtype), tolerance, 0);
      }
    }
  }

  private static void assertFails(ThrowingCallable search, String reason) {
    assertThatThrownBy(search)
        .isInstanceOf(LinalgException.class)
        .hasMessageContainingAll("did not converge", reason);
  }

  private static NdArray rosenbrock(NdArray v) {
    NdArray head = v.get(":-1");
    NdArray across = v.get("1:").subtract(head.square());
    return across.square().multiply(100).add(head.subtract(1).square()).sum();
  }

  private static NdArray of(double... values) {
    return Nd.asarray(values);
  }
}
