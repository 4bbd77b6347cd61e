package org.ndcl.grad;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.grad.Differences.of;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Autodiff;
import org.ndcl.Fft;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;
import org.ndcl.core.SvdMode;
import org.ndcl.internal.lazy.DefersTinyWork;

/** Gradients that finite differences cannot check: at kinks, beside NaN, and of nested calls. */
@Tag("host")
class GradientValuesTest {
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  @Test
  void aBranchThatIsNotTakenAddsNothing() {
    UnaryOperator<NdArray> root = v -> Nd.where(v.greater(0), v.sqrt(), 0).sum();
    assertGradient(root, of(4, 0, -1), 0.25, 0, 0);
    assertGradient(v -> v.maximum(0).sqrt().sum(), of(4, -1), 0.25, 0);
    assertGradient(v -> v.log().clip(0, 5).sum(), of(4, 0), 0.25, 0);
    assertGradient(v -> v.log().get(v.greater(0)).sum(), of(4, 0, Double.NaN), 0.25, 0, 0);
    assertThat(Autodiff.hessian(root, of(4, 0, -1))).isEqualTo(Nd.diag(of(-1.0 / 32, 0, 0)));
    assertThat(Autodiff.jvp(root, of(4, 0, -1), of(1, 1, 1)).tangent()).isEqualTo(Nd.asarray(0.25));
  }

  @Test
  void aSlopeThatIsUsedStaysInfiniteOrNan() {
    assertGradient(v -> v.sqrt().add(v.pow(0.5)).sum(), of(0, -1), INFINITY, Double.NaN);
    assertGradient(v -> v.pow(0.5).sum(), of(0), INFINITY);
    assertThat(Autodiff.jvp(NdArray::sqrt, of(0, 0), of(1, 0)).tangent())
        .isEqualTo(of(INFINITY, 0));
  }

  @Test
  void kinksAtZeroGiveZero() {
    assertGradient(Linalg::norm, of(0, 0), 0, 0);
    assertGradient(
        v -> Linalg.vectorNorm(v, 3).add(Linalg.vectorNorm(v, INFINITY)), of(0, 0), 0, 0);
    assertGradient(v -> v.abs().add(v.sign()).add(v.hypot(v)).add(v.atan2(v)).sum(), of(0), 0);
    assertGradient(v -> Fft.rfft(v).abs().sum(), of(0, 0), 0, 0);
    assertGradient(v -> v.std(), of(3, 3), 0, 0);
  }

  @Test
  void tiesShareEqually() {
    assertGradient(v -> v.max(), of(5, 1, 5), 0.5, 0, 0.5);
    assertGradient(v -> v.get(0).minimum(v.get(1)), of(2, 2), 0.5, 0.5);
    assertGradient(
        v -> of(7).at(new int[] {0, 0, 0, 0}).maximum(v), of(7, 7, 1, 7), 0.25, 0.25, 0, 0.25);
  }

  @Test
  void productsAreExactWithZerosAndHugeFactors() {
    assertGradient(v -> v.prod(), of(2, 0, 3), 0, 6, 0);
    assertThat(Autodiff.hessian(v -> v.prod(), of(0, 0, 3)).ravel())
        .isEqualTo(of(0, 3, 0, 3, 0, 0, 0, 0, 0));
    assertGradient(
        v -> v.prod(),
        of(0x1p600, 0x1p600, 0x1p-600, 0x1p-600),
        0x1p-600,
        0x1p-600,
        0x1p600,
        0x1p600);
    assertThat(Autodiff.grad(v -> Linalg.det(v.reshape(2, 2)), of(1, 2, 2, 4)))
        .isCloseTo(of(4, -2, -2, 1), 1e-14, 0);
  }

  @Test
  void formulasAreSmoothWhereTheyPickASpecialCase() {
    assertGradient(v -> v.remainder(2).sum(), of(0, 4), 1, 1);
    assertGradient(v -> v.get(0).pow(v.get(1)), of(0, 2), 0, 0);
    assertGradient(v -> v.pow(0).sum(), of(0), 0);
    assertGradient(v -> v.logaddexp(of(-INFINITY, 0)).sum(), of(1, -INFINITY), 1, 0);
    assertGradient(v -> Nd.interp(v, of(0, 1, 2), of(0, 3, 4)).sum(), of(0, 1, 2, 3), 3, 1, 1, 0);
    assertThat(Autodiff.hessian(v -> v.var(), of(3, 3)).ravel())
        .isEqualTo(of(0.5, -0.5, -0.5, 0.5));
  }

  @Test
  void theVectorsOfEqualValuesAreRefused() {
    NdArray turn = Linalg.qr(Differences.sample(0, Shape.of(3, 3))).Q();
    NdArray tied = turn.multiply(of(1, 1, 2)).matmul(turn.transpose());
    NdArray ofRankOne = turn.multiply(of(0, 0, 2)).matmul(turn.transpose());
    UnaryOperator<NdArray> product =
        a -> {
          Linalg.Svd svd = Linalg.svd(a, SvdMode.REDUCED);
          return svd.U().multiply(svd.S()).matmul(svd.Vh());
        };
    for (DType dtype : List.of(DType.FLOAT32, DType.FLOAT64)) {
      for (NdArray a : List.of(Nd.eye(3), tied, ofRankOne)) {
        assertRefused(v -> ofEigenvalues(v, NdArray::exp), a.astype(dtype));
      }
    }
    assertRefused(v -> ofEigenvalues(v, NdArray::log), Nd.eye(3));
    assertRefused(v -> Autodiff.grad(u -> Linalg.eigvalsh(u).square().sum(), v), tied);
    assertRefused(v -> Linalg.eig(v).eigenvectors().abs(), Nd.eye(2));
    assertRefused(product, Nd.eye(2));
    assertRefused(product, Nd.eye(3, 2).multiply(of(2, 0)));

    Differences.assertGradient(
        v -> Differences.weighted(Linalg.eigh(v).eigenvectors().get(":, -1").square()), tied);
    Differences.assertGradient(v -> Linalg.eigvalsh(v).exp().sum(), tied);
    Differences.assertGradient(v -> Differences.weighted(product.apply(v)), Nd.diag(of(2, 1, 0)));
  }

  @Test
  void indicesAndWritesRouteTheGradient() {
    assertGradient(v -> v.get(new int[] {0, 0, 2}).sum(), of(1, 2, 3), 2, 0, 1);
    assertGradient(v -> v.get("::2").sum(), of(1, 2), 1, 0);
    assertGradient(
        v -> {
          NdArray y = v.multiply(v);
          v.at(0).set(9);
          return y.add(v).sum();
        },
        of(1, 2),
        2,
        5);
  }

  @Test
  void callsNestToAnyOrder() {
    assertGradient(u -> Autodiff.grad(v -> v.pow(3).sum(), u).sum(), of(1, 2), 6, 12);
    assertThat(Autodiff.hessian(v -> v.sin().square().sum(), of(0))).isEqualTo(of(2).reshape(1, 1));
    UnaryOperator<NdArray> f = v -> v.multiply(2).exp();
    for (int order = 0; order < 5; order++) {
      UnaryOperator<NdArray> lower = f;
      f =
          order % 2 == 0
              ? v -> Autodiff.grad(lower, v)
              : v -> Autodiff.jvp(lower, v, of(1)).tangent();
    }
    assertThat(f.apply(of(0))).isEqualTo(of(32));
  }

  @Test
  void nestedCallsKeepTheirVariablesApart() {
    assertGradient(x -> x.multiply(Autodiff.grad(y -> x.add(y), of(1))), of(1), 1);
    assertGradient(x -> Autodiff.grad(y -> x.multiply(y).multiply(y), x), of(3), 12);
    assertGradient(x -> Autodiff.grad(y -> Autodiff.stopGradient(y).multiply(y), x), of(3), 0);
    assertGradient(x -> Autodiff.grad(y -> x.multiplyInPlace(y).square(), of(2)).add(x), of(3), 26);
    NdArray large = Nd.ones(40, 40);
    assertThat(
            Autodiff.grad(
                x -> Autodiff.grad(y -> Autodiff.stopGradient(y).matmul(y).sum(), x).sum(), large))
        .isEqualTo(Nd.zerosLike(large));
  }

  @Test
  void jacobiansHaveTheResultsAxesFirst() {
    NdArray a = Differences.sample(0, Shape.of(2, 4, 3));
    assertThat(Autodiff.jacobian(a::matmul, of(1, 2, 3))).isEqualTo(a);
    assertThat(Autodiff.jacobian(v -> v.sum(1), Nd.ones(2, 3, DType.FLOAT32)))
        .isEqualTo(Nd.eye(2, DType.FLOAT32).expandDims(2).broadcastTo(Shape.of(2, 2, 3)));
    assertThat(Autodiff.jacobian(Fft::fft, of(1, 2, 3))).isCloseTo(Fft.fft(Nd.eye(3)), 0, 1e-15);
    assertThat(Autodiff.jacobian(NdArray::exp, of())).hasShape(0, 0);
  }

  @Test
  void aGradientHasItsInputsDtypeThroughCasts() {
    for (DType dtype : List.of(DType.FLOAT16, DType.FLOAT32, DType.FLOAT64)) {
      NdArray x = of(1, 2).astype(dtype);
      assertThat(
              Autodiff.grad(
                  v -> v.astype(DType.FLOAT16).square().astype(DType.FLOAT64).mean().add(v.max()),
                  x))
          .isEqualTo(of(1, 3).astype(dtype));
    }
    NdArray z = Nd.asarray(new Complex[] {Complex.of(1, -2)});
    assertThat(Autodiff.grad(v -> v.multiply(v.conj()).real(), z)).isEqualTo(z.multiply(2));
  }

  @Test
  void emptyAndUnusedInputsGiveZeros() {
    assertGradient(v -> v.exp().sum().add(Nd.sort(v).prod()), of());
    assertGradient(v -> of(3), of(1, 2), 0, 0);
    assertGradient(
        v ->
            v.get(new int[0])
                .sum()
                .add(v.get(":0").matmul(of()))
                .add(Nd.cumulativeProd(v.get(":0")).sum()),
        of(1, 2),
        0,
        0);
  }

  private static NdArray ofEigenvalues(NdArray a, UnaryOperator<NdArray> f) {
    Linalg.Eigen eigen = Linalg.eigh(a);
    NdArray vectors = eigen.eigenvectors();
    return vectors.multiply(f.apply(eigen.eigenvalues())).matmul(vectors.transpose());
  }

  private static void assertRefused(UnaryOperator<NdArray> f, NdArray a) {
    assertThatThrownBy(() -> Autodiff.grad(v -> Differences.weighted(f.apply(v)), a))
        .isInstanceOf(LinalgException.class)
        .hasMessageContaining("values that are equal");
  }

  private static void assertGradient(UnaryOperator<NdArray> f, NdArray x, double... expected) {
    assertThat(Autodiff.grad(f, x)).isEqualTo(of(expected));
    DefersTinyWork.Setting.withLimit(
        0, () -> assertThat(Autodiff.grad(f, x)).isEqualTo(of(expected)));
  }
}
