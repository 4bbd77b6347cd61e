package org.ndcl.linalg;

import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.Autodiff;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.MatrixNorm;
import org.ndcl.core.Shape;

/** Results that a dtype can hold, from singular values that it cannot. */
@Tag("full-opencl")
class ExtremeScalesTest {
  private final NdArray small = Nd.asarray(new double[][] {{3, 3, 2}, {3, -2, 3}, {3, 3, 3}});

  /** The scale is a power of two, so the scaled matrix is exact. */
  @ParameterizedTest
  @CsvSource({
    "FLOAT32, 126, 1e-5",
    "COMPLEX64, 126, 1e-5",
    "FLOAT64, 1022, 1e-13",
    "FLOAT32, -149, 1e-5",
    "FLOAT64, -1074, 1e-13"
  })
  void noResultDependsOnTheScale(DType dtype, int exponent, double tolerance) {
    double scale = Math.scalb(1.0, exponent);
    NdArray a = small.multiply(scale).astype(dtype);
    assertThat(Linalg.matrixRank(a)).isEqualTo(3);
    assertThat(Linalg.lstsq(a, a).x()).isCloseTo(Nd.eye(3), 0, tolerance);
    for (UnaryOperator<NdArray> cond :
        List.<UnaryOperator<NdArray>>of(
            Linalg::cond,
            x -> Linalg.cond(x, -2),
            x -> Linalg.cond(x, 1),
            x -> Linalg.cond(x, MatrixNorm.FRO),
            x -> Linalg.cond(x, MatrixNorm.NUC))) {
      assertThat(cond.apply(a)).isCloseTo(cond.apply(small), tolerance, 0);
    }
    if (exponent > 0) {
      assertThat(Linalg.pinv(a).multiply(scale)).isCloseTo(Linalg.inv(small), 0, tolerance);
      assertThat(Linalg.matrixNorm(a, -2).divide(scale))
          .isCloseTo(Linalg.matrixNorm(small, -2), tolerance, 0);
    }
  }

  @ParameterizedTest
  @CsvSource({"FLOAT32, -134", "FLOAT64, -1030"})
  void aPseudoInverseMayBeFiniteThoughNoValueHasAReciprocal(DType dtype, int exponent) {
    NdArray a = Nd.full(Shape.of(16, 16), Math.scalb(1.0, exponent)).astype(dtype);
    assertThat(Linalg.pinv(a).divide(Math.scalb(1.0, -exponent - 8)))
        .isCloseTo(Nd.ones(16, 16), 1e-6, 0);
  }

  @Test
  void aToleranceOfZeroKeepsEveryValue() {
    NdArray a = Nd.asarray(new float[][] {{1e30f, 0}, {0, 1e-30f}});
    assertThat(Linalg.matrixRank(a, 0)).isEqualTo(2);
    assertThat(Linalg.pinv(a, 0)).isCloseTo(new double[][] {{1e-30, 0}, {0, 1e30}}, 1e-6, 0);
  }

  @Test
  void theGradientOfAFitKeepsItsRank() {
    NdArray a = Nd.outer(small.get(0), small.get(1)).multiply(0x1p124).astype(FLOAT32);
    NdArray gradient =
        Autodiff.grad(b -> Linalg.lstsq(a, b).x().sum().multiply(0x1p100), Nd.ones(3, FLOAT32));
    assertThat(gradient)
        .isCloseTo(Linalg.pinv(a.astype(FLOAT64)).sum(0).multiply(0x1p100), 1e-5, 0);
  }
}
