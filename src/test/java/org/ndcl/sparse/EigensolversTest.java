package org.ndcl.sparse;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Convergence;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.core.LinalgException;

@Tag("full-opencl")
@Tag("large")
class EigensolversTest {
  private final Random random = new Random(3);

  @ParameterizedTest
  @EnumSource(names = {"FLOAT64", "FLOAT32", "COMPLEX128", "COMPLEX64"})
  void randomMatricesAgreeWithLinalg(DType dtype) {
    NdArray x = Matrices.dense(random, dtype, 0.08, 70, 70);
    checkEigsh(Sparse.fromDense(x.add(x.transpose().conj())), 4);
    checkSvds(Sparse.fromDense(x.get(":, :55")), 3);
    checkSvds(Sparse.fromDense(x.get(":50")), 2);
  }

  @Test
  void theLargestAreThoseOfLargestMagnitude() {
    assertThat(Sparse.eigsh(withTop(-5, 3, -4, 6), 3).eigenvalues())
        .isCloseTo(new int[] {-5, -4, 6});
  }

  @Test
  void aRepeatedValueIsFoundEachTime() {
    for (SparseArray a :
        List.of(
            withTop(3, 3, 3, 3, 2.5, 2.4, 2.3),
            withTop(-3, -3, -3, 2.9, 2.9, 2.8, 2.7),
            withTop(1.02, 1.02, 1.02, 1.02, 1.02, 1.02),
            Matrices.laplacian(10),
            Sparse.eye(60))) {
      checkEigsh(a, 5);
      checkSvds(a, 5);
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-4, 1e-7, 1e-10})
  void aClusterIsResolved(double gap) {
    SparseArray a = withTop(2, 2 + gap, 2 + 2 * gap, 2 + 3 * gap, 1.9);
    checkEigsh(a, 4);
    checkSvds(a, 3);
  }

  @Test
  void smallValuesBesideALargeOneKeepTheirDigits() {
    SparseArray a = withTop(1e9, 3, 2);
    assertThat(Sparse.eigsh(a, 3).eigenvalues()).isCloseTo(new double[] {2, 3, 1e9}, 1e-6, 0);
    assertThat(Sparse.svds(a, 3).S()).isCloseTo(new double[] {1e9, 3, 2}, 1e-6, 0);
  }

  @Test
  void tinyAndDeficientMatricesWork() {
    NdArray column = Matrices.dense(random, FLOAT64, 0.5, 60, 1);
    for (SparseArray a :
        List.of(Sparse.fromDense(column.matmul(column.transpose())), Sparse.eye(50).multiply(0))) {
      checkEigsh(a, 3);
      checkSvds(a.get("3:", ":"), 3);
    }
    checkEigsh(Matrices.line(3), 3);
    checkEigsh(Sparse.eye(1), 1);
    checkSvds(Sparse.fromDense(column), 1);
    checkEigsh(Matrices.line(40).multiply(1e-200), 2);
  }

  @Test
  void aStartThatMissesTheLargestDoesNoHarm() {
    SparseArray a = withTop(3, 2);
    for (NdArray start : List.of(Nd.zeros(80), Nd.eye(80).get(1))) {
      Convergence given = Convergence.DEFAULT.start(start);
      assertThat(Sparse.eigsh(a::matmul, 1, given).eigenvalues()).isCloseTo(new int[] {3});
    }
  }

  @Test
  void resultsRepeat() {
    SparseArray a = Matrices.laplacian(8);
    assertThat(Sparse.eigsh(a, 3).eigenvectors()).isEqualTo(Sparse.eigsh(a, 3).eigenvectors());
  }

  @Test
  void failuresAndMistakesThrow() {
    SparseArray a = Matrices.line(200);
    Convergence brief = Convergence.DEFAULT.maxIterations(2);
    fails(() -> Sparse.eigsh(a, 2, brief), "not converged: after 2 restarts the relative residual");
    fails(() -> Sparse.svds(a, 2, brief), "not converged");
    fails(() -> Sparse.eigsh(Matrices.line(9), 2, brief.rtol(1e-20)), "raise rtol");
    fails(() -> Sparse.eigsh(a.add(Sparse.eye(200, 200, 1)), 2), "not symmetric");
    fails(() -> Sparse.svds(a.multiply(Double.NaN), 2), "broke down");
    for (Supplier<?> call :
        List.<Supplier<?>>of(
            () -> Sparse.eigsh(a, 0),
            () -> Sparse.svds(a.get(":3", ":"), 4),
            () -> Sparse.eigsh(a.get(":3", ":"), 1),
            () -> Sparse.eigsh(a, 5, brief.basisSize(6)),
            () -> Sparse.eigsh(a::matmul, 1, brief))) {
      assertThatIllegalArgumentException().isThrownBy(call::get).withMessageStartingWith("Sparse.");
    }
  }

  /** A diagonal matrix with these values, and then others up to 1. */
  private static SparseArray withTop(double... values) {
    double[] all = Arrays.copyOf(values, 80);
    for (int i = values.length; i < all.length; i++) {
      all[i] = (double) i / all.length;
    }
    return Matrices.diagonal(all);
  }

  private static void checkEigsh(SparseArray a, int k) {
    NdArray all = Linalg.eigvalsh(a.toDense());
    NdArray largest = Nd.sort(all.get(Nd.argsort(all.abs()).get(Index.from(-k))));
    double error = rtol(a) * all.abs().max().getDouble();
    Linalg.Eigen found = Sparse.eigsh(a, k);
    NdArray vectors = found.eigenvectors();

    assertThat(found.eigenvalues()).hasDType(all.dtype()).isCloseTo(largest, 0, error);
    assertThat(a.matmul(vectors)).isCloseTo(vectors.multiply(found.eigenvalues()), 0, error);
    assertOrthonormal(vectors, a);
  }

  private static void checkSvds(SparseArray a, int k) {
    NdArray all = Linalg.svdvals(a.toDense());
    double error = rtol(a) * all.getDouble(0);
    Linalg.Svd found = Sparse.svds(a, k);
    NdArray right = found.Vh().transpose().conj();

    assertThat(found.S()).hasDType(all.dtype()).isCloseTo(all.get(Index.to(k)), 0, error);
    assertThat(a.matmul(right)).isCloseTo(found.U().multiply(found.S()), 0, error);
    assertOrthonormal(found.U(), a);
    assertOrthonormal(right, a);
  }

  private static void assertOrthonormal(NdArray columns, SparseArray a) {
    assertThat(columns.transpose().conj().matmul(columns))
        .hasDType(a.dtype())
        .isCloseTo(Nd.eye(columns.shape(1)), 0, rtol(a));
  }

  private static double rtol(SparseArray a) {
    return a.dtype() == FLOAT32 || a.dtype() == COMPLEX64 ? 1e-5 : 1e-8;
  }

  private static void fails(Supplier<?> call, String message) {
    assertThatThrownBy(call::get).isInstanceOf(LinalgException.class).hasMessageContaining(message);
  }
}
