package org.ndcl;

import static org.ndcl.Adapter.parse;

import java.util.List;
import java.util.function.UnaryOperator;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.krylov.Lanczos;
import org.ndcl.internal.ops.krylov.LinearSolve;
import org.ndcl.internal.ops.krylov.LinearSolve.Algorithm;
import org.ndcl.internal.ops.krylov.SparseFit;
import org.ndcl.internal.ops.sparse.SparseArranging;
import org.ndcl.internal.ops.sparse.SparseCreation;
import org.ndcl.internal.ops.sparse.SparseProducts;

/**
 * Makes {@link SparseArray}s, and solves linear systems and eigenproblems with them.
 *
 * <pre>{@code
 * SparseArray a = Sparse.diags(List.of(-1, 2, -1), new long[] {-1, 0, 1}, Shape.of(100, 100));
 * NdArray x = Sparse.cg(a, Nd.ones(100)).x();
 * }</pre>
 *
 * <p>A constructor copies its data, which are arrays or Java data as {@link Nd#asarray} takes it.
 * The matrix is on the device of those arrays, unless an option names another.
 *
 * <p>A solver works in floating point of at least 32 bits, and takes integers as {@code FLOAT64}.
 * It checks the true residual before it returns, and throws {@link LinalgException} if it has not
 * converged or has broken down. Its memory does not grow with the iterations.
 *
 * <p>In place of a square matrix, a solver takes an <em>operator</em>: a linear function of a
 * read-only array of the right-hand side's shape, which returns that shape. Each call runs in a
 * {@link Scope} of its own, so the arrays that it makes last only for that call.
 */
public final class Sparse {
  private Sparse() {}

  /**
   * {@return the matrix with a list of entries} They may come in any order. Those in one place add
   * up, and zeros stay stored.
   *
   * @param rows each entry's row
   * @param columns each entry's column
   * @param values each entry's value, or one number for all
   * @param shape the numbers of rows and of columns
   * @param options a dtype and a device
   * @throws IndexOutOfBoundsException if an index is negative or past the shape
   */
  public static SparseArray fromCoo(
      Object rows, Object columns, Object values, Shape shape, ArrayOption... options) {
    return new SparseArray(
        SparseCreation.fromCoo(rows, columns, values, shape, parse("Sparse.fromCoo", options)));
  }

  /**
   * {@return the matrix with compressed rows} A row's columns may come in any order, and duplicates
   * add up.
   *
   * @param data the values, row by row
   * @param indices each value's column
   * @param indptr where each row starts among the values, and then their number
   * @param shape the numbers of rows and of columns
   * @param options a dtype and a device
   * @throws IndexOutOfBoundsException if a column is negative or past the shape
   */
  public static SparseArray fromCsr(
      Object data, Object indices, Object indptr, Shape shape, ArrayOption... options) {
    return new SparseArray(
        SparseCreation.fromCompressed(
            0, data, indices, indptr, shape, parse("Sparse.fromCsr", options)));
  }

  /**
   * {@return the matrix of the elements that are not zero}
   *
   * @param x an array with two axes
   * @param options a dtype and a device
   */
  public static SparseArray fromDense(NdArray x, ArrayOption... options) {
    return new SparseArray(
        SparseCreation.fromDense(x.tensor(), parse("Sparse.fromDense", options)));
  }

  /**
   * {@return the identity matrix}
   *
   * @param n the number of rows and of columns
   * @param options a dtype, by default {@code FLOAT64}, and a device
   */
  public static SparseArray eye(long n, ArrayOption... options) {
    return eye(n, n, 0, options);
  }

  /**
   * {@return a matrix with ones on the main diagonal}
   *
   * @param rows the number of rows
   * @param columns the number of columns
   * @param options a dtype, by default {@code FLOAT64}, and a device
   */
  public static SparseArray eye(long rows, long columns, ArrayOption... options) {
    return eye(rows, columns, 0, options);
  }

  /**
   * {@return a matrix with ones on one diagonal}
   *
   * @param rows the number of rows
   * @param columns the number of columns
   * @param k positive above the main diagonal, and negative below it
   * @param options a dtype, by default {@code FLOAT64}, and a device
   */
  public static SparseArray eye(long rows, long columns, long k, ArrayOption... options) {
    return new SparseArray(
        SparseCreation.eye(Shape.of(rows, columns), k, parse("Sparse.eye", options)));
  }

  /**
   * {@return the matrix with some diagonals} As in SciPy, it stores no zeros, integers become
   * {@code FLOAT64} unless an option names a dtype, and what a vector has beyond its diagonal is
   * left out.
   *
   * @param diagonals for each, a vector of its values or one number for all
   * @param offsets for each, positive above the main diagonal and negative below it
   * @param shape the numbers of rows and of columns
   * @param options a dtype and a device
   */
  public static SparseArray diags(
      List<?> diagonals, long[] offsets, Shape shape, ArrayOption... options) {
    return new SparseArray(
        SparseCreation.diags(diagonals, offsets, shape, parse("Sparse.diags", options)));
  }

  /**
   * {@return the Kronecker product}
   *
   * @param a gives each block its factor
   * @param b the block
   */
  public static SparseArray kron(SparseArray a, SparseArray b) {
    return new SparseArray(SparseProducts.kron(a.csr(), b.csr()));
  }

  /**
   * {@return matrices one above another}
   *
   * @param blocks one or more, with the same number of columns
   */
  public static SparseArray vstack(List<SparseArray> blocks) {
    return new SparseArray(SparseArranging.vstack(blocks.stream().map(SparseArray::csr).toList()));
  }

  /**
   * {@return matrices one above another}
   *
   * @param blocks one or more, with the same number of columns
   */
  public static SparseArray vstack(SparseArray... blocks) {
    return vstack(List.of(blocks));
  }

  /**
   * {@return matrices side by side}
   *
   * @param blocks one or more, with the same number of rows
   */
  public static SparseArray hstack(List<SparseArray> blocks) {
    return new SparseArray(SparseArranging.hstack(blocks.stream().map(SparseArray::csr).toList()));
  }

  /**
   * {@return matrices side by side}
   *
   * @param blocks one or more, with the same number of rows
   */
  public static SparseArray hstack(SparseArray... blocks) {
    return hstack(List.of(blocks));
  }

  /**
   * {@return the product of a dense vector or matrix and a sparse one} A loop is faster if it
   * transposes {@code a} once, and multiplies by that.
   *
   * @param x has a column for each row of {@code a}
   * @param a the sparse matrix
   */
  public static NdArray matmul(NdArray x, SparseArray a) {
    return new NdArray(SparseProducts.matmul(x.tensor(), a.csr()));
  }

  /**
   * {@return the solution of {@code a x = b}, by conjugate gradients}
   *
   * @param a a symmetric or Hermitian, positive definite matrix
   * @param b the right-hand side
   */
  public static Solution cg(SparseArray a, NdArray b) {
    return cg(a, b, Convergence.DEFAULT);
  }

  /**
   * {@return the solution of {@code a x = b}, by conjugate gradients}
   *
   * @param a a symmetric or Hermitian, positive definite matrix
   * @param b the right-hand side
   * @param convergence the tolerance and other settings
   */
  public static Solution cg(SparseArray a, NdArray b, Convergence convergence) {
    return solution(
        LinearSolve.solve(Algorithm.CG, a.csr(), b.tensor(), convergence.options("Sparse.cg")));
  }

  /**
   * {@return the solution of {@code a x = b}, by conjugate gradients}
   *
   * @param a a symmetric or Hermitian, positive definite operator
   * @param b the right-hand side
   */
  public static Solution cg(UnaryOperator<NdArray> a, NdArray b) {
    return cg(a, b, Convergence.DEFAULT);
  }

  /**
   * {@return the solution of {@code a x = b}, by conjugate gradients}
   *
   * @param a a symmetric or Hermitian, positive definite operator
   * @param b the right-hand side
   * @param convergence the tolerance and other settings
   */
  public static Solution cg(UnaryOperator<NdArray> a, NdArray b, Convergence convergence) {
    return solution(
        LinearSolve.solve(
            Algorithm.CG, Convergence.onTensors(a), b.tensor(), convergence.options("Sparse.cg")));
  }

  /**
   * {@return the solution of {@code a x = b}, by stabilised biconjugate gradients}
   *
   * @param a a square matrix
   * @param b the right-hand side
   */
  public static Solution bicgstab(SparseArray a, NdArray b) {
    return bicgstab(a, b, Convergence.DEFAULT);
  }

  /**
   * {@return the solution of {@code a x = b}, by stabilised biconjugate gradients}
   *
   * @param a a square matrix
   * @param b the right-hand side
   * @param convergence the tolerance and other settings
   */
  public static Solution bicgstab(SparseArray a, NdArray b, Convergence convergence) {
    return solution(
        LinearSolve.solve(
            Algorithm.BICGSTAB, a.csr(), b.tensor(), convergence.options("Sparse.bicgstab")));
  }

  /**
   * {@return the solution of {@code a x = b}, by stabilised biconjugate gradients}
   *
   * @param a a square operator
   * @param b the right-hand side
   */
  public static Solution bicgstab(UnaryOperator<NdArray> a, NdArray b) {
    return bicgstab(a, b, Convergence.DEFAULT);
  }

  /**
   * {@return the solution of {@code a x = b}, by stabilised biconjugate gradients}
   *
   * @param a a square operator
   * @param b the right-hand side
   * @param convergence the tolerance and other settings
   */
  public static Solution bicgstab(UnaryOperator<NdArray> a, NdArray b, Convergence convergence) {
    return solution(
        LinearSolve.solve(
            Algorithm.BICGSTAB,
            Convergence.onTensors(a),
            b.tensor(),
            convergence.options("Sparse.bicgstab")));
  }

  /**
   * {@return the solution of {@code a x = b}, by restarted GMRES}
   *
   * @param a a square matrix
   * @param b the right-hand side
   */
  public static Solution gmres(SparseArray a, NdArray b) {
    return gmres(a, b, Convergence.DEFAULT);
  }

  /**
   * {@return the solution of {@code a x = b}, by restarted GMRES}
   *
   * @param a a square matrix
   * @param b the right-hand side
   * @param convergence the tolerance and other settings
   */
  public static Solution gmres(SparseArray a, NdArray b, Convergence convergence) {
    return solution(
        LinearSolve.solve(
            Algorithm.GMRES, a.csr(), b.tensor(), convergence.options("Sparse.gmres")));
  }

  /**
   * {@return the solution of {@code a x = b}, by restarted GMRES}
   *
   * @param a a square operator
   * @param b the right-hand side
   */
  public static Solution gmres(UnaryOperator<NdArray> a, NdArray b) {
    return gmres(a, b, Convergence.DEFAULT);
  }

  /**
   * {@return the solution of {@code a x = b}, by restarted GMRES}
   *
   * @param a a square operator
   * @param b the right-hand side
   * @param convergence the tolerance and other settings
   */
  public static Solution gmres(UnaryOperator<NdArray> a, NdArray b, Convergence convergence) {
    return solution(
        LinearSolve.solve(
            Algorithm.GMRES,
            Convergence.onTensors(a),
            b.tensor(),
            convergence.options("Sparse.gmres")));
  }

  /**
   * {@return the {@code x} of least norm among those that minimise the norm of {@code a x - b}}
   *
   * @param a a matrix of any shape and rank
   * @param b the right-hand side
   */
  public static Solution lsqr(SparseArray a, NdArray b) {
    return lsqr(a, b, Convergence.DEFAULT);
  }

  /**
   * {@return the {@code x} nearest to the start among those that minimise the norm of {@code a x -
   * b}} It has converged when the residual is within {@code rtol} of zero, or of being orthogonal
   * to the columns.
   *
   * @param a a matrix of any shape and rank
   * @param b the right-hand side
   * @param convergence the tolerance and other settings, with no preconditioner
   */
  public static Solution lsqr(SparseArray a, NdArray b, Convergence convergence) {
    return solution(SparseFit.solve(a.csr(), b.tensor(), convergence.options("Sparse.lsqr")));
  }

  /**
   * {@return the {@code k} eigenvalues of largest magnitude, in ascending order, and their vectors}
   * As in SciPy, -5 counts as larger than 3.
   *
   * @param a a symmetric or Hermitian matrix
   * @param k how many; a repeated value counts each time
   */
  public static Linalg.Eigen eigsh(SparseArray a, int k) {
    return eigsh(a, k, Convergence.DEFAULT);
  }

  /**
   * {@return the {@code k} eigenvalues of largest magnitude, in ascending order, and their vectors}
   *
   * @param a a symmetric or Hermitian matrix
   * @param k how many; a repeated value counts each time
   * @param convergence the tolerance and other settings
   */
  public static Linalg.Eigen eigsh(SparseArray a, int k, Convergence convergence) {
    return eigen(Lanczos.eigsh(a.csr(), k, convergence.options("Sparse.eigsh")));
  }

  /**
   * {@return the {@code k} eigenvalues of largest magnitude, in ascending order, and their vectors}
   *
   * @param a a symmetric or Hermitian operator on vectors
   * @param k how many; a repeated value counts each time
   * @param convergence must have a start, which gives the vectors' length, dtype and device; it may
   *     be zero
   */
  public static Linalg.Eigen eigsh(UnaryOperator<NdArray> a, int k, Convergence convergence) {
    return eigen(Lanczos.eigsh(Convergence.onTensors(a), k, convergence.options("Sparse.eigsh")));
  }

  /**
   * {@return the {@code k} largest singular values, in descending order, and their vectors}
   *
   * @param a a matrix of any shape
   * @param k how many; a repeated value counts each time
   */
  public static Linalg.Svd svds(SparseArray a, int k) {
    return svds(a, k, Convergence.DEFAULT);
  }

  /**
   * {@return the {@code k} largest singular values, in descending order, and their vectors}
   *
   * @param a a matrix of any shape
   * @param k how many; a repeated value counts each time
   * @param convergence the tolerance and other settings
   */
  public static Linalg.Svd svds(SparseArray a, int k, Convergence convergence) {
    List<NdArray> parts =
        Adapter.wrapAll(Lanczos.svds(a.csr(), k, convergence.options("Sparse.svds")));
    return new Linalg.Svd(parts.get(0), parts.get(1), parts.get(2));
  }

  private static Solution solution(LinearSolve.Result result) {
    return new Solution(new NdArray(result.x()), result.iterations(), result.residual());
  }

  private static Linalg.Eigen eigen(List<Tensor> parts) {
    return new Linalg.Eigen(new NdArray(parts.get(0)), new NdArray(parts.get(1)));
  }

  /**
   * The result of an iterative solver.
   *
   * @param x the solution
   * @param iterations how many it took
   * @param residual the norm of {@code b - a x} over that of {@code b}, or 0 if {@code b} is zero
   */
  public record Solution(NdArray x, int iterations, double residual) {}
}
