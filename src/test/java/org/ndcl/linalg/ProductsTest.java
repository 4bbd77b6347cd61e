package org.ndcl.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.support.Samples.assertArray;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.support.RecordedCalls;
import org.ndcl.support.Sweep;

class ProductsTest {
  @TestFactory
  @Tag("sweep")
  @Tag("full-opencl")
  Stream<DynamicTest> agreesWithNumPy() {
    return RecordedCalls.replay("products");
  }

  @Test
  void multipliesViews() {
    NdArray a = Nd.arange(12.0).reshape(3, 4);
    NdArray product = a.get("1:, ::2").matmul(a.get(":2, 1:3").transpose());
    assertArray(product, FLOAT64, Shape.of(2, 2), 16, 56, 28, 100);
  }

  @Test
  void anEmptyInnerDimensionGivesZeros() {
    assertArray(Nd.ones(2, 0).matmul(Nd.ones(0, 2)), FLOAT64, Shape.of(2, 2), 0, 0, 0, 0);
  }

  @Test
  @Tag("large")
  void longSumsStayAccurate() {
    long depth = 10_000_001;
    NdArray tenths = Nd.broadcastTo(Nd.asarray(0.1f), Shape.of(2, depth));
    NdArray ones = Nd.broadcastTo(Nd.asarray(1f), Shape.of(depth, 2));
    NdArray product = tenths.matmul(ones);
    assertThat(product.dtype()).isEqualTo(FLOAT32);
    // One running sum would be 9% too large.
    assertThat(product.getDouble(1, 1)).isCloseTo(0.1 * depth, withinPercentage(0.005));
  }

  /** Both routes: a matrix on the right takes the primitive, and a vector the reduction. */
  @Test
  void narrowTypesAccumulateAsNumPyDoes() {
    Device device = Sweep.device();
    for (long columns = 1; columns <= 2; columns++) {
      for (DType dtype : List.of(FLOAT16, INT8, BOOL, COMPLEX128)) {
        NdArray product =
            Nd.ones(2, 4352, dtype, device).matmul(Nd.ones(4352, columns, dtype, device));
        double sum = dtype == INT8 ? 0 : dtype == BOOL ? 1 : 4352;
        assertThat(product.dtype()).isEqualTo(dtype);
        assertThat(product.getComplex(1, 0)).isEqualTo(new Complex(sum, 0));
      }
    }
  }

  @Test
  void einsumGivesAViewOnlyIfNothingIsSummed() {
    NdArray a = Nd.asarray(new double[][] {{1, 2}, {3, 4}});
    Nd.einsum("ii->i", a).fill(0);
    Nd.einsum("ij->i", a.get(":, :1")).fill(9);
    assertArray(a, FLOAT64, Shape.of(2, 2), 0, 2, 3, 0);
  }

  @Test
  @Tag("large")
  void einsumAvoidsAnIntermediateThatNoMemoryHolds() {
    long n = 1_000_000;
    NdArray tall = Nd.broadcastTo(Nd.asarray(1.0), Shape.of(n, 2));
    NdArray result = Nd.einsum("ij,kj,kl->il", tall, tall, tall);
    assertThat(result.getDouble(n - 1, 1)).isEqualTo(2.0 * n);
  }

  @Test
  void correlationsStayWithinOne() {
    double[] x = {0.1, 0.2, 0.7, 1.3, 2.9, 3.1};
    double[][] rows = new double[12][x.length];
    for (int i = 0; i < rows.length; i++) {
      for (int j = 0; j < x.length; j++) {
        rows[i][j] = (i - 5.3) * x[j];
      }
    }
    for (double r : Nd.corrcoef(Nd.asarray(rows)).toDoubleArray()) {
      assertThat(Math.abs(r)).isBetween(1 - 1e-15, 1.0);
    }
  }

  @Test
  void errorsNameTheValues() {
    NdArray a = Nd.empty(2, 3);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> a.matmul(a))
        .withMessage(
            "matmul: shapes (2, 3) and (2, 3) do not fit: the inner lengths 3 and 2 must be equal");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.einsum("ij,jk", a, a))
        .withMessageStartingWith("einsum: \"ij,jk\" gives 'j' the length 3, and 2 in operand 1");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.einsum("i"))
        .withMessage("einsum: \"i\" describes 1 operands, but there are 0");
  }
}
