package org.ndcl.internal.ops.krylov;

import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.elementwise.Powers;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.ops.sparse.Csr;
import org.ndcl.internal.ops.sparse.SparseArithmetic;
import org.ndcl.internal.ops.sparse.SparseProducts;
import org.ndcl.internal.tracking.Tracking;

/** The sizes of a matrix's rows and columns. A norm of the residual overlooks the short ones. */
final class Lines {
  private Lines() {}

  /** The magnitudes of the entries. */
  static Csr magnitudes(Csr a, DType dtype, Algebra work) {
    Tracking.refuse(a.data());
    return a.with(work.abs(work.as(a.data(), dtype))).ownedBy(work.owner());
  }

  /** The least 1-norm of a row or a column that is not zero; infinite if there is none. */
  static double shortest(Csr a, DType dtype) {
    try (Algebra work = new Algebra()) {
      Csr sizes = magnitudes(a, dtype, work);
      return a.nnz() == 0
          ? Double.POSITIVE_INFINITY
          : Math.min(
              leastPositive(sums(sizes, 0, work), work), leastPositive(sums(sizes, 1, work), work));
    }
  }

  /**
   * Factors for a residual's elements. They scale each row of the matrix to one 1-norm, such that
   * the shortest column then has the 1-norm 1.
   */
  static Tensor rowFactors(Csr a, DType dtype, Algebra work) {
    Csr sizes = magnitudes(a, dtype, work);
    Tensor factors = work.over(1, orElse(sums(sizes, 1, work), Double.POSITIVE_INFINITY, work));
    return work.over(factors, leastPositive(work.own(SparseProducts.matmul(factors, sizes)), work));
  }

  /**
   * Each column's Euclidean length. Its entries are scaled by their sum before they are squared.
   */
  static Tensor columnLengths(Csr a, DType dtype, Algebra work) {
    Csr sizes = magnitudes(a, dtype, work);
    Tensor sums = sums(sizes, 0, work);
    Tensor shares = divided(sizes, sums, work).data();
    Csr squares = a.with(work.times(shares, shares)).ownedBy(work.owner());
    return work.times(work.apply(Powers.SQRT, sums(squares, 0, work)), sums);
  }

  /** The matrix with each column over its length, unless that is 0. */
  static Csr divided(Csr a, Tensor lengths, Algebra work) {
    Tensor divisors = work.take(orElse(lengths, 1, work), a.indices());
    return a.with(work.over(a.data(), divisors)).ownedBy(work.owner());
  }

  static double leastPositive(Tensor lengths, Algebra work) {
    Tensor positive = orElse(lengths, Double.POSITIVE_INFINITY, work);
    return Workspace.read(work.own(Extremes.MIN.value(positive, Axes.ALL)));
  }

  /** The lengths with another number for each 0. */
  static Tensor orElse(Tensor lengths, double other, Algebra work) {
    return work.where(work.isEqual(lengths, 0), other, lengths);
  }

  private static Tensor sums(Csr sizes, int axis, Algebra work) {
    return work.own(SparseArithmetic.sum(sizes, Axes.of(axis)));
  }
}
