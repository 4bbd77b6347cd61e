package org.ndcl.sparse;

import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Autodiff;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;

/** What the table of gradients cannot show with its small arguments, none of which is zero. */
@Tag("full-opencl")
class SparseGradientsTest {
  @Test
  void aValueThatIsZeroKeepsItsGradient() {
    SparseArray eye = Sparse.eye(2);
    NdArray zeros = Nd.zeros(2);
    for (Function<NdArray, SparseArray> f :
        List.<Function<NdArray, SparseArray>>of(
            w -> eye.withData(w).add(Sparse.eye(2, 2, 1)),
            w -> eye.withData(w.add(1)).subtract(eye),
            w -> eye.withData(w).multiply(eye),
            w -> eye.matmul(eye.withData(w)),
            w -> Sparse.diags(List.of(w), new long[] {0}, eye.shape()))) {
      assertThat(Autodiff.grad(w -> f.apply(w).sum(), zeros)).isEqualTo(Nd.ones(2));
    }
  }

  @Test
  @Tag("large")
  void aWideProductHasTheGradientsOfTheDenseOne() {
    Random random = new Random(4);
    NdArray dense = Matrices.dense(random, FLOAT32, 0.5, 90, 110);
    NdArray x = Matrices.dense(random, FLOAT32, 1, 110, 300);
    NdArray weights = Matrices.dense(random, FLOAT32, 1, 90, 300);
    SparseArray a = Sparse.fromDense(dense);

    List<NdArray> found =
        Autodiff.grad(
            in -> {
              NdArray product = a.withData(in.get(0)).matmul(in.get(1));
              in.forEach(each -> each.fill(0));
              assertThat(a.withData(in.get(0))).isEqualTo(in.get(1).get(":90, :110"));
              return product.multiply(weights).sum();
            },
            List.of(a.data(), x));

    assertThat(found.get(0)).isCloseTo(weights.matmul(x.transpose()).get(dense.notEqual(0)), 0, 0);
    assertThat(found.get(1)).isCloseTo(dense.transpose().matmul(weights), 0, 0);
  }
}
