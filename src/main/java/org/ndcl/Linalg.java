package org.ndcl;

import static java.util.Objects.requireNonNull;
import static org.ndcl.Adapter.wrapAll;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.MatrixNorm;
import org.ndcl.core.QrMode;
import org.ndcl.core.SvdMode;
import org.ndcl.core.Triangle;
import org.ndcl.internal.ops.arrange.Diagonals;
import org.ndcl.internal.ops.linalg.Cholesky;
import org.ndcl.internal.ops.linalg.ConditionNumbers;
import org.ndcl.internal.ops.linalg.Determinants;
import org.ndcl.internal.ops.linalg.Eigenproblems;
import org.ndcl.internal.ops.linalg.Householder;
import org.ndcl.internal.ops.linalg.LeastSquares;
import org.ndcl.internal.ops.linalg.LinearSystems;
import org.ndcl.internal.ops.linalg.LuDecomposition;
import org.ndcl.internal.ops.linalg.MatrixExponential;
import org.ndcl.internal.ops.linalg.MatrixPowers;
import org.ndcl.internal.ops.linalg.Norms;
import org.ndcl.internal.ops.linalg.SingularValues;
import org.ndcl.internal.ops.linalg.VectorProducts;

/**
 * Linear algebra: the standard's {@code linalg} extension, with further functions of NumPy and
 * SciPy, such as {@code lstsq}, {@code lu} and {@code expm}.
 *
 * <pre>{@code
 * NdArray x = Linalg.solve(a, b);
 * NdArray largest = Linalg.svd(a, SvdMode.REDUCED).S().get(0);
 * }</pre>
 *
 * <p>The last two axes of an array are its matrices, and the others stack them. Decompositions work
 * in {@code FLOAT32}, {@code FLOAT64} and the complex types; integers and booleans become {@code
 * FLOAT64}. Singular values and eigenproblems are computed in double precision: on the host, but
 * for the large products that form their vectors. Their results return to the input's device.
 * Everything else runs on that device.
 */
public final class Linalg {
  private Linalg() {}

  /**
   * {@return the {@code x} for which {@code a @ x} is {@code b}} It comes from an LU decomposition
   * with partial pivoting.
   *
   * @param a a square matrix, or a stack of them
   * @param b a vector, or a matrix or stack of them whose columns are the right-hand sides
   * @throws LinalgException if a matrix is singular
   */
  public static NdArray solve(NdArray a, NdArray b) {
    return new NdArray(LinearSystems.solve(a.tensor(), b.tensor()));
  }

  /**
   * {@return the {@code x} for which {@code triu(a) @ x} is {@code b}} As in SciPy, only the upper
   * half is read.
   *
   * @param a a square matrix, or a stack of them
   * @param b a vector, or a matrix or stack of them whose columns are the right-hand sides
   * @throws LinalgException if the diagonal has a 0
   */
  public static NdArray solveTriangular(NdArray a, NdArray b) {
    return solveTriangular(a, b, Triangle.UPPER);
  }

  /**
   * {@return the {@code x} for which a triangle of {@code a}, times {@code x}, is {@code b}}
   *
   * @param a a square matrix, or a stack of them
   * @param b a vector, or a matrix or stack of them whose columns are the right-hand sides
   * @param triangle the half that is read
   * @throws LinalgException if the diagonal has a 0
   */
  public static NdArray solveTriangular(NdArray a, NdArray b, Triangle triangle) {
    return new NdArray(LinearSystems.solveTriangular(a.tensor(), b.tensor(), triangle));
  }

  /**
   * {@return the {@code x} for which {@code a @ x} is {@code b}, given {@code cholesky(a)}} Only
   * the lower half is read.
   *
   * @param factor a Cholesky factor, or a stack of them
   * @param b a vector, or a matrix or stack of them whose columns are the right-hand sides
   * @throws LinalgException if the diagonal has a 0
   */
  public static NdArray choSolve(NdArray factor, NdArray b) {
    return choSolve(factor, b, Triangle.LOWER);
  }

  /**
   * {@return the {@code x} for which {@code a @ x} is {@code b}, given {@code cholesky(a,
   * triangle)}}
   *
   * @param factor a Cholesky factor, or a stack of them
   * @param b a vector, or a matrix or stack of them whose columns are the right-hand sides
   * @param triangle the half that is read
   * @throws LinalgException if the diagonal has a 0
   */
  public static NdArray choSolve(NdArray factor, NdArray b, Triangle triangle) {
    return new NdArray(LinearSystems.choSolve(factor.tensor(), b.tensor(), triangle));
  }

  /**
   * {@return the inverse} To apply it to something, {@link #solve} is quicker and more accurate.
   *
   * @param x a square matrix, or a stack of them
   * @throws LinalgException if a matrix is singular
   */
  public static NdArray inv(NdArray x) {
    return new NdArray(LinearSystems.inv(x.tensor()));
  }

  /**
   * {@return the determinant}
   *
   * @param x a square matrix, or a stack of them
   */
  public static NdArray det(NdArray x) {
    return new NdArray(Determinants.det(x.tensor()));
  }

  /**
   * {@return the determinant as a sign and a logarithm, which does not overflow}
   *
   * @param x a square matrix, or a stack of them
   */
  public static Slogdet slogdet(NdArray x) {
    List<NdArray> parts = wrapAll(Determinants.slogdet(x.tensor()));
    return new Slogdet(parts.get(0), parts.get(1));
  }

  /**
   * {@return the lower triangular {@code L} for which {@code x} is {@code L @ L.conj().mT}} Only
   * the lower half is read.
   *
   * @param x a Hermitian matrix, or a stack of them
   * @throws LinalgException if a matrix is not positive definite
   */
  public static NdArray cholesky(NdArray x) {
    return cholesky(x, Triangle.LOWER);
  }

  /**
   * {@return the Cholesky factor, or for {@link Triangle#UPPER} its conjugate transpose}
   *
   * @param x a Hermitian matrix, or a stack of them
   * @param triangle the half that is read, and that the result fills
   * @throws LinalgException if a matrix is not positive definite
   */
  public static NdArray cholesky(NdArray x, Triangle triangle) {
    return new NdArray(Cholesky.of(x.tensor(), triangle));
  }

  /**
   * {@return the real eigenvalues in ascending order, and orthonormal eigenvectors} Only the lower
   * half is read.
   *
   * @param x a Hermitian matrix, or a stack of them
   * @throws LinalgException if an element is not finite
   */
  public static Eigen eigh(NdArray x) {
    return eigh(x, Triangle.LOWER);
  }

  /**
   * {@return the real eigenvalues in ascending order, and orthonormal eigenvectors}
   *
   * @param x a Hermitian matrix, or a stack of them
   * @param triangle the half that is read
   * @throws LinalgException if an element is not finite
   */
  public static Eigen eigh(NdArray x, Triangle triangle) {
    List<NdArray> parts = wrapAll(Eigenproblems.eigh(x.tensor(), triangle));
    return new Eigen(parts.get(0), parts.get(1));
  }

  /**
   * {@return the real eigenvalues in ascending order} Only the lower half is read. It is computed
   * on the host.
   *
   * @param x a Hermitian matrix, or a stack of them
   * @throws LinalgException if an element is not finite
   */
  public static NdArray eigvalsh(NdArray x) {
    return eigvalsh(x, Triangle.LOWER);
  }

  /**
   * {@return the real eigenvalues in ascending order} It is computed on the host.
   *
   * @param x a Hermitian matrix, or a stack of them
   * @param triangle the half that is read
   * @throws LinalgException if an element is not finite
   */
  public static NdArray eigvalsh(NdArray x, Triangle triangle) {
    return new NdArray(Eigenproblems.eigvalsh(x.tensor(), triangle));
  }

  /**
   * {@return the complex eigenvalues in no set order, and right eigenvectors of length 1} It is
   * computed on the host.
   *
   * @param x a square matrix, or a stack of them
   * @throws LinalgException if an element is not finite
   */
  public static Eigen eig(NdArray x) {
    List<NdArray> parts = wrapAll(Eigenproblems.eig(x.tensor()));
    return new Eigen(parts.get(0), parts.get(1));
  }

  /**
   * {@return the complex eigenvalues in no set order} It is computed on the host.
   *
   * @param x a square matrix, or a stack of them
   * @throws LinalgException if an element is not finite
   */
  public static NdArray eigvals(NdArray x) {
    return new NdArray(Eigenproblems.eigvals(x.tensor()));
  }

  /**
   * {@return the product of {@code n} copies of the matrix}
   *
   * @param x a square matrix, or a stack of them
   * @param n the exponent; a negative one inverts first
   * @throws LinalgException if the exponent is negative and a matrix is singular
   */
  public static NdArray matrixPower(NdArray x, long n) {
    return new NdArray(MatrixPowers.of(x.tensor(), n));
  }

  /**
   * {@return the matrix exponential}
   *
   * @param x a square matrix, or a stack of them
   */
  public static NdArray expm(NdArray x) {
    return new NdArray(MatrixExponential.of(x.tensor()));
  }

  /**
   * {@return the LU decomposition, with partial pivoting} A singular matrix has one too.
   *
   * @param x a matrix, or a stack of them
   */
  public static Lu lu(NdArray x) {
    List<NdArray> parts = wrapAll(LuDecomposition.of(x.tensor()));
    return new Lu(parts.get(0), parts.get(1), parts.get(2));
  }

  /**
   * {@return the reduced QR decomposition, by Householder's reflections}
   *
   * @param x a matrix, or a stack of them
   */
  public static Qr qr(NdArray x) {
    return qr(x, QrMode.REDUCED);
  }

  /**
   * {@return the QR decomposition, by Householder's reflections}
   *
   * @param x a matrix, or a stack of them
   * @param mode how much of it is wanted
   */
  public static Qr qr(NdArray x, QrMode mode) {
    List<NdArray> parts = wrapAll(Householder.qr(x.tensor(), mode));
    return new Qr(parts.get(0), parts.get(1));
  }

  /**
   * {@return the full singular value decomposition}
   *
   * @param x a matrix, or a stack of them
   * @throws LinalgException if an element is not finite
   */
  public static Svd svd(NdArray x) {
    return svd(x, SvdMode.FULL);
  }

  /**
   * {@return the singular value decomposition}
   *
   * @param x a matrix, or a stack of them
   * @param mode how much of it is wanted
   * @throws LinalgException if an element is not finite
   */
  public static Svd svd(NdArray x, SvdMode mode) {
    List<NdArray> parts = wrapAll(SingularValues.svd(x.tensor(), mode));
    return new Svd(parts.get(0), parts.get(1), parts.get(2));
  }

  /**
   * {@return the singular values in descending order} It is computed on the host.
   *
   * @param x a matrix, or a stack of them
   * @throws LinalgException if an element is not finite
   */
  public static NdArray svdvals(NdArray x) {
    return new NdArray(SingularValues.svdvals(x.tensor()));
  }

  /**
   * {@return the rank, from {@link #svdvals}} Singular values up to {@code max(m, n)} epsilons of
   * the largest count as 0. The longer side counts for at most 4 epsilons in single precision and
   * 1,024 in double precision, or for as many as the shorter side if that is more.
   *
   * @param x a matrix, or a stack of them
   * @throws LinalgException if an element is not finite
   */
  public static NdArray matrixRank(NdArray x) {
    return new NdArray(LeastSquares.matrixRank(x.tensor(), null));
  }

  /**
   * {@return the rank, from {@link #svdvals}}
   *
   * @param x a matrix, or a stack of them
   * @param rtol the share of the largest singular value up to which others count as 0: a scalar, or
   *     an array with one for each matrix
   * @throws LinalgException if an element is not finite
   */
  public static NdArray matrixRank(NdArray x, Object rtol) {
    return new NdArray(LeastSquares.matrixRank(x.tensor(), requireNonNull(rtol, "rtol")));
  }

  /**
   * {@return the pseudo-inverse, from {@link #svd}} The singular values that {@link
   * #matrixRank(NdArray)} leaves out count as 0.
   *
   * @param x a matrix, or a stack of them
   * @throws LinalgException if an element is not finite
   */
  public static NdArray pinv(NdArray x) {
    return new NdArray(LeastSquares.pinv(x.tensor(), null));
  }

  /**
   * {@return the pseudo-inverse, from {@link #svd}}
   *
   * @param x a matrix, or a stack of them
   * @param rtol the share of the largest singular value up to which others count as 0: a scalar, or
   *     an array with one for each matrix
   * @throws LinalgException if an element is not finite
   */
  public static NdArray pinv(NdArray x, Object rtol) {
    return new NdArray(LeastSquares.pinv(x.tensor(), requireNonNull(rtol, "rtol")));
  }

  /**
   * {@return the shortest {@code x} that brings {@code a @ x} closest to {@code b}, from {@link
   * #svd}} The singular values that {@link #matrixRank(NdArray)} would leave out in double
   * precision count as 0. If {@code a} is in single precision, so do those that the rounding of its
   * elements can account for.
   *
   * @param a a matrix
   * @param b a vector, or a matrix whose columns are the right-hand sides
   * @throws LinalgException if an element of {@code a} is not finite
   */
  public static Lstsq lstsq(NdArray a, NdArray b) {
    List<NdArray> parts = wrapAll(LeastSquares.lstsq(a.tensor(), b.tensor(), null));
    return new Lstsq(parts.get(0), parts.get(1), parts.get(2), parts.get(3));
  }

  /**
   * {@return the shortest {@code x} that brings {@code a @ x} closest to {@code b}, from {@link
   * #svd}}
   *
   * @param a a matrix
   * @param b a vector, or a matrix whose columns are the right-hand sides
   * @param rcond the share of the largest singular value up to which others count as 0
   * @throws LinalgException if an element of {@code a} is not finite
   */
  public static Lstsq lstsq(NdArray a, NdArray b, double rcond) {
    List<NdArray> parts = wrapAll(LeastSquares.lstsq(a.tensor(), b.tensor(), rcond));
    return new Lstsq(parts.get(0), parts.get(1), parts.get(2), parts.get(3));
  }

  /**
   * {@return the condition number: the largest singular value over the smallest}
   *
   * @param x a matrix, or a stack of them
   * @throws LinalgException if an element is not finite
   */
  public static NdArray cond(NdArray x) {
    return cond(x, 2);
  }

  /**
   * {@return the condition number: the norm of the matrix times that of its inverse} It is infinite
   * if there is no inverse.
   *
   * @param x a matrix, or a stack of them; square unless {@code ord} is 2 or -2
   * @param ord 1, 2 or infinity, with either sign
   */
  public static NdArray cond(NdArray x, double ord) {
    return new NdArray(ConditionNumbers.of(x.tensor(), ord));
  }

  /**
   * {@return the condition number: the norm of the matrix times that of its inverse} It is infinite
   * if there is no inverse.
   *
   * @param x a square matrix, or a stack of them
   * @param ord the norm
   */
  public static NdArray cond(NdArray x, MatrixNorm ord) {
    return new NdArray(ConditionNumbers.of(x.tensor(), ord));
  }

  /**
   * {@return the Euclidean length of all elements}
   *
   * @param x the array
   */
  public static NdArray vectorNorm(NdArray x) {
    return vectorNorm(x, Axes.ALL);
  }

  /**
   * {@return a norm of all elements}
   *
   * @param x the array
   * @param ord the power: 0 counts the elements that are not zero, and an infinite one gives the
   *     largest or smallest magnitude
   */
  public static NdArray vectorNorm(NdArray x, double ord) {
    return vectorNorm(x, Axes.ALL, ord);
  }

  /**
   * {@return the Euclidean length along some axes}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray vectorNorm(NdArray x, Axes axes) {
    return vectorNorm(x, axes, 2);
  }

  /**
   * {@return a norm along some axes}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @param ord the power: 0 counts the elements that are not zero, and an infinite one gives the
   *     largest or smallest magnitude
   */
  public static NdArray vectorNorm(NdArray x, Axes axes, double ord) {
    return new NdArray(Norms.ofVectors("vectorNorm", x.tensor(), axes, ord));
  }

  /**
   * {@return Frobenius's norm}
   *
   * @param x a matrix, or a stack of them
   */
  public static NdArray matrixNorm(NdArray x) {
    return matrixNorm(x, MatrixNorm.FRO);
  }

  /**
   * {@return a norm of each matrix}
   *
   * @param x a matrix, or a stack of them
   * @param ord 1 or -1 for the largest or smallest sum of a column; infinite for that of a row; 2
   *     or -2 for a singular value, which is computed on the host
   */
  public static NdArray matrixNorm(NdArray x, double ord) {
    return matrixNorm(x, Axes.of(-2, -1), ord);
  }

  /**
   * {@return a norm of the matrices along two axes}
   *
   * @param x the array
   * @param axes the axes of the rows and of the columns, and whether to keep them
   * @param ord 1 or -1 for the largest or smallest sum of a column; infinite for that of a row; 2
   *     or -2 for a singular value, which is computed on the host
   */
  public static NdArray matrixNorm(NdArray x, Axes axes, double ord) {
    return new NdArray(Norms.ofMatrices("matrixNorm", x.tensor(), axes, ord));
  }

  /**
   * {@return a norm of each matrix}
   *
   * @param x a matrix, or a stack of them
   * @param ord which one
   */
  public static NdArray matrixNorm(NdArray x, MatrixNorm ord) {
    return matrixNorm(x, Axes.of(-2, -1), ord);
  }

  /**
   * {@return a norm of the matrices along two axes}
   *
   * @param x the array
   * @param axes the axes of the rows and of the columns, and whether to keep them
   * @param ord which one
   */
  public static NdArray matrixNorm(NdArray x, Axes axes, MatrixNorm ord) {
    return new NdArray(Norms.ofMatrices("matrixNorm", x.tensor(), axes, ord));
  }

  /**
   * {@return the Euclidean length of all elements}
   *
   * @param x the array
   */
  public static NdArray norm(NdArray x) {
    return norm(x, Axes.ALL);
  }

  /**
   * {@return the Euclidean length along some axes, which for two is Frobenius's norm}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray norm(NdArray x, Axes axes) {
    return new NdArray(Norms.ofVectors("norm", x.tensor(), axes, 2));
  }

  /**
   * {@return a norm of a vector or of a matrix}
   *
   * @param x a vector or a matrix
   * @param ord as for {@link #vectorNorm(NdArray, double)} or {@link #matrixNorm(NdArray, double)}
   */
  public static NdArray norm(NdArray x, double ord) {
    return norm(x, ord, Axes.ALL);
  }

  /**
   * {@return a norm of vectors or of matrices}
   *
   * @param x the array
   * @param ord as for {@link #vectorNorm(NdArray, double)} or {@link #matrixNorm(NdArray, double)}
   * @param axes one axis for vectors or two for matrices, and whether to keep them
   */
  public static NdArray norm(NdArray x, double ord, Axes axes) {
    return new NdArray(Norms.ofEither(x.tensor(), axes, ord));
  }

  /**
   * {@return the cross products of vectors of 3 elements, along the last axis} The other axes
   * broadcast.
   *
   * @param a an array
   * @param b an array on the same device
   */
  public static NdArray cross(NdArray a, NdArray b) {
    return cross(a, b, -1);
  }

  /**
   * {@return the cross products of vectors of 3 elements, along an axis} The other axes broadcast.
   *
   * @param a an array
   * @param b an array on the same device
   * @param axis the axis of the vectors, in each array
   */
  public static NdArray cross(NdArray a, NdArray b, int axis) {
    return new NdArray(VectorProducts.cross(a.tensor(), b.tensor(), axis));
  }

  /**
   * {@return the product of every pair of elements, with a row for each of {@code a}}
   *
   * @param a a vector
   * @param b a vector on the same device
   */
  public static NdArray outer(NdArray a, NdArray b) {
    return new NdArray(VectorProducts.outer(a.tensor(), b.tensor()));
  }

  /**
   * {@return a read-only view of the diagonal of each matrix}
   *
   * @param x a matrix, or a stack of them
   */
  public static NdArray diagonal(NdArray x) {
    return diagonal(x, 0);
  }

  /**
   * {@return a read-only view of a diagonal of each matrix}
   *
   * @param x a matrix, or a stack of them
   * @param offset the diagonal: 0 is the main one, and positive ones lie above it
   */
  public static NdArray diagonal(NdArray x, long offset) {
    return Nd.diagonal(x, offset, -2, -1);
  }

  /**
   * {@return the sum of the diagonal of each matrix}
   *
   * @param x a matrix, or a stack of them
   */
  public static NdArray trace(NdArray x) {
    return trace(x, 0);
  }

  /**
   * {@return the sum of a diagonal of each matrix}
   *
   * @param x a matrix, or a stack of them
   * @param offset the diagonal: 0 is the main one, and positive ones lie above it
   */
  public static NdArray trace(NdArray x, long offset) {
    return Nd.trace(x, offset, -2, -1);
  }

  /**
   * {@return the sum of a diagonal of each matrix, in a given dtype}
   *
   * @param x a matrix, or a stack of them
   * @param offset the diagonal: 0 is the main one, and positive ones lie above it
   * @param dtype the type of the result, to which each element is converted first
   */
  public static NdArray trace(NdArray x, long offset, DType dtype) {
    return new NdArray(Diagonals.trace(x.tensor(), offset, -2, -1, dtype));
  }

  /**
   * {@return what {@link Nd#matmul(NdArray, NdArray)} does}
   *
   * @param a an array
   * @param b an array on the same device
   */
  public static NdArray matmul(NdArray a, NdArray b) {
    return Nd.matmul(a, b);
  }

  /**
   * {@return what {@link Nd#matrixTranspose(NdArray)} does}
   *
   * @param x a matrix, or a stack of them
   */
  public static NdArray matrixTranspose(NdArray x) {
    return Nd.matrixTranspose(x);
  }

  /**
   * {@return what {@link Nd#vecdot(NdArray, NdArray)} does}
   *
   * @param a an array
   * @param b an array on the same device
   */
  public static NdArray vecdot(NdArray a, NdArray b) {
    return Nd.vecdot(a, b);
  }

  /**
   * {@return what {@link Nd#vecdot(NdArray, NdArray, int)} does}
   *
   * @param a an array
   * @param b an array on the same device
   * @param axis the axis of the vectors, in each array
   */
  public static NdArray vecdot(NdArray a, NdArray b, int axis) {
    return Nd.vecdot(a, b, axis);
  }

  /**
   * {@return what {@link Nd#tensordot(NdArray, NdArray)} does}
   *
   * @param a an array
   * @param b an array on the same device
   */
  public static NdArray tensordot(NdArray a, NdArray b) {
    return Nd.tensordot(a, b);
  }

  /**
   * {@return what {@link Nd#tensordot(NdArray, NdArray, int)} does}
   *
   * @param a an array
   * @param b an array on the same device
   * @param count how many axes
   */
  public static NdArray tensordot(NdArray a, NdArray b, int count) {
    return Nd.tensordot(a, b, count);
  }

  /**
   * {@return what {@link Nd#tensordot(NdArray, NdArray, Axes, Axes)} does}
   *
   * @param a an array
   * @param b an array on the same device
   * @param axesOfA the axes of {@code a} to sum over
   * @param axesOfB the axis of {@code b} that goes with each
   */
  public static NdArray tensordot(NdArray a, NdArray b, Axes axesOfA, Axes axesOfB) {
    return Nd.tensordot(a, b, axesOfA, axesOfB);
  }

  /**
   * A determinant, which is {@code sign * exp(logabsdet)}.
   *
   * @param sign -1, 0 or 1, or a complex number of magnitude 0 or 1
   * @param logabsdet the logarithm of its magnitude
   */
  public record Slogdet(NdArray sign, NdArray logabsdet) {}

  /**
   * Eigenvalues and their vectors.
   *
   * @param eigenvalues the values, along the last axis
   * @param eigenvectors a column for each value
   */
  public record Eigen(NdArray eigenvalues, NdArray eigenvectors) {}

  /**
   * The result of {@link #lu}: the matrix is {@code P @ L @ U}.
   *
   * @param P a real permutation matrix
   * @param L lower triangular, with 1 on the diagonal
   * @param U upper triangular
   */
  public record Lu(NdArray P, NdArray L, NdArray U) {}

  /**
   * A matrix as {@code Q @ R}.
   *
   * @param Q orthonormal columns
   * @param R an upper triangular matrix
   */
  public record Qr(NdArray Q, NdArray R) {}

  /**
   * A matrix as {@code U @ diag(S) @ Vh}.
   *
   * @param U the left singular vectors, as columns
   * @param S the singular values in descending order
   * @param Vh the conjugates of the right singular vectors, as rows
   */
  public record Svd(NdArray U, NdArray S, NdArray Vh) {}

  /**
   * The solution of a least-squares problem.
   *
   * @param x the solution
   * @param residuals the sum of the squared errors for each right-hand side; empty unless the
   *     matrix is tall and of full rank
   * @param rank the rank of the matrix, as a 0-d array
   * @param s its singular values
   */
  public record Lstsq(NdArray x, NdArray residuals, NdArray rank, NdArray s) {}
}
