package org.ndcl.linalg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.ndcl.support.NaiveMatrix.random;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.core.QrMode;
import org.ndcl.core.Triangle;
import org.ndcl.support.NaiveMatrix;
import org.ndcl.support.Sweep;

/**
 * Backward errors, which stay small however badly a matrix is conditioned. The sizes cross panels
 * of 32 columns, triangles of 64 and 512 rows, and strips of 128 columns.
 */
@Tag("schedules")
class FactorisationErrorsTest {
  private static final DeviceType DEVICE = Device.defaultDevice().type();

  /** Each builds its own kernels, and the simulated GPU is slow besides. */
  static List<DType> dtypes() {
    if (Sweep.isWhole()) {
      return List.of(DType.FLOAT64, DType.COMPLEX64, DType.FLOAT32, DType.COMPLEX128);
    }
    return DEVICE == DeviceType.GPU
        ? List.of(DType.FLOAT64)
        : List.of(DType.FLOAT64, DType.COMPLEX64);
  }

  @Test
  void solvesAcrossPanels() {
    forEachType(
        dtype -> {
          checkSolve(dtype, 2, randoms(11, 3, 3, dtype));
          checkSolve(dtype, 3, List.of(hilbert(12), graded(12, 12, dtype)));
          checkSolve(dtype, 4, randoms(1, 65, 65, dtype));
        });
  }

  @Test
  void factorsDefiniteMatricesAcrossPanels() {
    forEachType(
        dtype -> {
          checkCholesky(dtype, List.of(hilbert(4), gram(graded(8, 4, dtype))));
          checkCholesky(dtype, List.of(gram(random(70, 35, dtype, 1))));
        });
  }

  @Test
  void reflectsAcrossPanels() {
    forEachType(
        dtype -> {
          checkQr(dtype, QrMode.COMPLETE, randoms(11, 4, 3, dtype));
          checkQr(dtype, QrMode.REDUCED, List.of(hilbert(12), deficient(12, 12, dtype)));
          checkQr(dtype, QrMode.REDUCED, randoms(1, 35, 33, dtype));
          checkQr(dtype, QrMode.REDUCED, randoms(1, 40, 2, dtype));
        });
  }

  @Test
  @Tag("large")
  @Tag("full")
  void solvesLargeSystems() {
    forEachType(
        dtype -> {
          List<NaiveMatrix> stack = List.of(graded(150, 150, dtype), hilbert(150));
          checkSolve(dtype, 75, stack);
          checkSolve(dtype, 1, randoms(1, 515, 515, dtype));
        });
  }

  @Test
  @Tag("large")
  @Tag("full-opencl")
  void factorsDefiniteMatricesAcrossStrips() {
    forEachType(
        dtype -> {
          NaiveMatrix plain = gram(random(190, 161, dtype, 1));
          checkCholesky(dtype, List.of(plain, gram(graded(190, 161, dtype))));
        });
  }

  @Test
  @Tag("large")
  void reflectsAcrossStrips() {
    forEachType(
        dtype -> {
          checkQr(dtype, QrMode.COMPLETE, List.of(graded(140, 131, dtype)));
          checkQr(dtype, QrMode.REDUCED, List.of(deficient(130, 140, dtype), hilbert(130, 140)));
          checkQr(dtype, QrMode.REDUCED, randoms(1, 2500, 5, dtype));
        });
  }

  @Test
  @Tag("large")
  void countsSwapsAcrossPanels() {
    // A cycle of 70 rows takes 69 swaps.
    NaiveMatrix cycle =
        new NaiveMatrix(70, 70, (i, j) -> new Complex(j == (i + 1) % 70 ? 2 : 0, 0));
    try (Scope scope = Nd.scope()) {
      NdArray x = NaiveMatrix.stack(DType.FLOAT64, List.of(cycle));
      assertThat(Linalg.det(x).getDouble(0)).isEqualTo(-0x1p70);
      Linalg.Slogdet slogdet = Linalg.slogdet(x);
      assertThat(slogdet.sign().getDouble(0)).isEqualTo(-1);
      assertThat(slogdet.logabsdet().getDouble(0)).isCloseTo(70 * Math.log(2), within(1e-13));
    }
  }

  private static void forEachType(Consumer<DType> check) {
    for (DType dtype : dtypes()) {
      try (Scope scope = Nd.scope()) {
        check.accept(dtype);
      }
    }
  }

  /** The sides come from small solutions, so the residual would expose an explicit inverse. */
  private static void checkSolve(DType dtype, int sides, List<NaiveMatrix> matrices) {
    int order = matrices.get(0).rows;
    NaiveMatrix chosen = random(order, sides, dtype, 7);
    NdArray a = NaiveMatrix.stack(dtype, matrices);
    NdArray b = NaiveMatrix.stack(dtype, matrices.stream().map(m -> m.times(chosen)).toList());
    List<NaiveMatrix> lefts = NaiveMatrix.of(a);
    List<NaiveMatrix> rights = NaiveMatrix.of(b);
    List<NaiveMatrix> solutions = NaiveMatrix.of(Linalg.solve(a, b));
    for (int i = 0; i < lefts.size(); i++) {
      NaiveMatrix left = lefts.get(i);
      NaiveMatrix x = solutions.get(i);
      assertSmall(dtype, left.times(x).distanceTo(rights.get(i)) / left.norm() / x.norm(), order);
    }
  }

  private static void checkCholesky(DType dtype, List<NaiveMatrix> matrices) {
    NdArray x = NaiveMatrix.stack(dtype, matrices);
    List<NaiveMatrix> lower = NaiveMatrix.of(Linalg.cholesky(x));
    List<NaiveMatrix> upper = NaiveMatrix.of(Linalg.cholesky(x, Triangle.UPPER));
    for (int i = 0; i < matrices.size(); i++) {
      NaiveMatrix a = matrices.get(i);
      for (NaiveMatrix u : List.of(lower.get(i).adjoint(), upper.get(i))) {
        assertThat(u.isUpperFactor()).isTrue();
        assertSmall(dtype, gram(u).distanceTo(a) / a.norm(), a.rows);
      }
    }
  }

  private static void checkQr(DType dtype, QrMode mode, List<NaiveMatrix> matrices) {
    Linalg.Qr qr = Linalg.qr(NaiveMatrix.stack(dtype, matrices), mode);
    List<NaiveMatrix> qs = NaiveMatrix.of(qr.Q());
    List<NaiveMatrix> rs = NaiveMatrix.of(qr.R());
    for (int i = 0; i < matrices.size(); i++) {
      NaiveMatrix a = matrices.get(i);
      NaiveMatrix q = qs.get(i);
      NaiveMatrix identity = NaiveMatrix.identity(q.columns);
      assertThat(rs.get(i).isUpperFactor()).isTrue();
      assertSmall(dtype, q.times(rs.get(i)).distanceTo(a) / a.norm(), a.rows);
      assertSmall(dtype, gram(q).distanceTo(identity) / identity.norm(), a.rows);
    }
  }

  /** Rounding errors add up as a random walk does. */
  private static void assertSmall(DType dtype, double error, int terms) {
    assertThat(error / Nd.finfo(dtype).eps())
        .as("epsilons of %s with %d rows", dtype, terms)
        .isBetween(0.0, 3 * Math.sqrt(terms));
  }

  private static List<NaiveMatrix> randoms(int count, int rows, int columns, DType dtype) {
    return IntStream.range(0, count).mapToObj(seed -> random(rows, columns, dtype, seed)).toList();
  }

  private static NaiveMatrix hilbert(int order) {
    return hilbert(order, order);
  }

  private static NaiveMatrix hilbert(int rows, int columns) {
    return new NaiveMatrix(rows, columns, (i, j) -> new Complex(1.0 / (i + j + 1), 0));
  }

  /** The columns shrink by twelve orders of magnitude from the first to the last. */
  private static NaiveMatrix graded(int rows, int columns, DType dtype) {
    NaiveMatrix even = random(rows, columns, dtype, 2);
    return new NaiveMatrix(
        rows,
        columns,
        (i, j) -> {
          double scale = Math.pow(1e-12, (double) j / columns);
          return new Complex(even.at(i, j).real() * scale, even.at(i, j).imag() * scale);
        });
  }

  private static NaiveMatrix deficient(int rows, int columns, DType dtype) {
    return random(rows, 3, dtype, 3).times(random(3, columns, dtype, 4));
  }

  private static NaiveMatrix gram(NaiveMatrix x) {
    return x.adjoint().times(x);
  }
}
