package org.ndcl.sparse;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.sparse.Matrices.of;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Convergence;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.Complex;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;

/** Solves in single precision, with rows or columns that differ in length by 30,000 times. */
@Tag("full-opencl")
@Tag("large")
class UnevenSystemsTest {
  private static final double SPREAD = 30_000;

  private final Generator random = Generator.of(1);
  private final NdArray even = normal(120, 20).multiply(normal(120, 20).greater(0.5));
  private final NdArray uneven = even.multiply(fewLong(20, SPREAD));

  @Test
  void lsqrFitsShortColumns() {
    checkFits(uneven);
    checkFits(even.multiply(Nd.pow(SPREAD, Nd.linspace(0, 1, 20))));
    checkFits(beside(uneven, Nd.zeros(120, 1)));
  }

  @Test
  void lsqrFitsShortRows() {
    checkFits(even.multiply(fewLong(120, SPREAD).reshape(120, 1)));
    checkFits(uneven.transpose());
  }

  @Test
  void lsqrKeepsTheLeastNormForDependentColumns() {
    checkFits(beside(uneven, uneven.get(":, -1:").multiply(3)));
    checkFits(beside(uneven, uneven.get(":, :1").add(uneven.get(":, 1:2"))));
    checkFits(even.transpose().multiply(fewLong(120, SPREAD)));
  }

  @Test
  void lsqrEndsNearestToItsStart() {
    NdArray a = beside(uneven, uneven.get(":, -1:").multiply(3));
    NdArray b = normal(120, 1);
    NdArray start = normal(21, 1).divide(fewLong(21, SPREAD).reshape(21, 1));
    NdArray expected = start.add(Linalg.pinv(a, 1e-12).matmul(b.subtract(a.matmul(start))));
    Complex turn = Complex.of(0.6, 0.8);
    Sparse.Solution found =
        Sparse.lsqr(
            Sparse.fromDense(a.multiply(turn).astype(COMPLEX64)),
            b.multiply(turn).astype(COMPLEX64),
            Convergence.DEFAULT.start(start));
    assertThat(found.x()).hasShape(21, 1).isCloseTo(expected, 0, 1e-3);
  }

  @Test
  void lsqrRefusesALeastNormThatItCannotResolve() {
    NdArray columns = even.multiply(fewLong(20, 1e7));
    NdArray a = beside(columns, columns.get(":, :1").multiply(2));
    assertThatThrownBy(() -> Sparse.lsqr(single(a), normal(120).astype(FLOAT32)))
        .isInstanceOf(LinalgException.class)
        .hasMessageContaining("like lengths");
  }

  @Test
  void squareSolversSolveShortRowsAndColumns() {
    NdArray noise = normal(40, 40).multiply(0.05);
    NdArray m = noise.add(noise.transpose()).add(Nd.eye(40).multiply(2));
    NdArray scales = fewLong(40, SPREAD);
    NdArray ones = Nd.ones(40, FLOAT32);
    SparseArray symmetric = single(m.multiply(Nd.sqrt(Nd.outer(scales, scales))));
    assertThat(Sparse.cg(symmetric, symmetric.matmul(ones)).x()).isCloseTo(ones, 5e-3, 0);
    assertThat(Sparse.bicgstab(symmetric, symmetric.matmul(ones)).x()).isCloseTo(ones, 5e-3, 0);
    for (NdArray factors : List.of(scales, scales.reshape(40, 1))) {
      SparseArray a = single(m.multiply(factors));
      assertThat(Sparse.gmres(a, a.matmul(ones)).x()).isCloseTo(ones, 5e-3, 0);
    }
    assertThat(Sparse.cg(Matrices.diagonal(1e30, 1, 2), of(1e30, 1, 2)).x()).isCloseTo(of(1, 1, 1));
  }

  /** The Gaussian weights of an outlying point are far below the rounding of the others. */
  @Test
  void squareSolversMeetRtolForANearlyIsolatedVertex() {
    NdArray points = Nd.concat(List.of(normal(39, 1), Nd.full(Shape.of(1, 1), 4.5)), 0);
    NdArray weights = Nd.exp(points.subtract(points.transpose()).square().multiply(-6));
    weights = weights.multiply(Nd.eye(40).equal(0));
    SparseArray laplacian = single(Nd.diag(weights.sum(1)).subtract(weights));
    NdArray b = laplacian.matmul(normal(40).astype(FLOAT32));
    for (Sparse.Solution found : List.of(Sparse.cg(laplacian, b), Sparse.bicgstab(laplacian, b))) {
      assertThat(Linalg.norm(laplacian.matmul(found.x()).subtract(b)).getDouble())
          .isLessThan(1e-5 * Linalg.norm(b).getDouble());
    }
  }

  /** For a side that is mostly residual, one with none, and one that the long lines dominate. */
  private void checkFits(NdArray a) {
    NdArray inverse = Linalg.pinv(a, 1e-12);
    NdArray noise = normal(a.shape(0));
    for (NdArray side : List.of(noise, a.sum(1), a.sum(1).add(noise))) {
      NdArray b = side.astype(FLOAT32);
      NdArray expected = inverse.matmul(b.astype(FLOAT64));
      assertThat(Linalg.norm(Sparse.lsqr(single(a), b).x().subtract(expected)).getDouble())
          .isLessThan(2e-3 * Linalg.norm(expected).getDouble());
    }
  }

  private NdArray normal(long... lengths) {
    return random.normal(0, 1, Shape.of(lengths));
  }

  private static NdArray fewLong(int count, double length) {
    return Nd.where(Nd.arange(count).less(3), length, 1.0);
  }

  private static NdArray beside(NdArray a, NdArray column) {
    return Nd.concat(List.of(a, column), 1);
  }

  private static SparseArray single(NdArray a) {
    return Sparse.fromDense(a.astype(FLOAT32));
  }
}
