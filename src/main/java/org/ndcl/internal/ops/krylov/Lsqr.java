package org.ndcl.internal.ops.krylov;

import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.ndcl.core.DType;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.sparse.Csr;

/**
 * LSQR (Paige and Saunders, 1982), for the least-squares solution of least norm. It has converged
 * when the residual is small, or is orthogonal to the matrix's columns.
 *
 * <p>Their test of that, {@code |A^H r| <= rtol |A| |r|}, overlooks every row and column that is
 * far shorter than the longest. So the shortest stands in for {@code |A|}, as far as rounding
 * allows. Rounding the entries changes {@code A^H r} by some epsilons of the product of their
 * magnitudes. That is far less than {@code |A| |r|} once the long rows have been fitted.
 */
final class Lsqr implements Method {
  /** The rounding errors of a computed residual, in epsilons of the terms that it is made of. */
  private static final double ROUNDING_EPSILONS = 4;

  /** A singular value of fewer epsilons of the matrix's norm may be only a rounded zero. */
  private static final double RANK_EPSILONS = 16;

  /** A start need not be repeated for a reference that is lower by no more than this factor. */
  private static final double REFERENCE_SLACK = 2;

  private final Operator adjoint;
  private final Operator adjointOfMagnitudes;

  /** The least 1-norm of a row or a column that is not zero. */
  private final double shortest;

  /** A lower bound of the matrix's 2-norm, which is soon near it. */
  private double matrixNorm;

  /** The norm of {@code |A|^H |r|} over that of the latest true residual. */
  private double noiseNorm = Double.POSITIVE_INFINITY;

  /** The reference norm by which the latest start estimated its residual to be orthogonal. */
  private double settledAt = Double.POSITIVE_INFINITY;

  Lsqr(Csr a, DType dtype, Algebra work) {
    this.adjoint = Operator.adjointOf(a, dtype, work.owner());
    this.adjointOfMagnitudes =
        Operator.adjointOf(Lines.magnitudes(a, dtype, work), Kind.part(dtype), work.owner());
    this.shortest = Lines.shortest(a, dtype);
  }

  @Override
  public boolean improve(LinearSolve solve, Tensor r, Tensor d, double tolerance) {
    settledAt = Double.POSITIVE_INFINITY;
    try (Workspace work = new Workspace()) {
      Tensor u = r;
      Tensor first = normalize(u, work);
      Tensor v = work.apply(adjoint, u);
      Complex[] lengths = work.readAll(List.of(first, normalize(v, work)));
      Tensor w = work.copy(v);
      double estimate = lengths[0].getReal();
      double alpha = lengths[1].getReal();
      double diagonal = alpha;
      while (solve.mayIterate()) {
        Workspace.combine(u, work.apply(solve.matrix, v), -alpha, u);
        Tensor length = normalize(u, work);
        Workspace.combine(v, work.apply(adjoint, u), work.negative(length), v);
        lengths = work.readAll(List.of(length, normalize(v, work)));
        work.releaseAllBut(v, w);
        double beta = lengths[0].getReal();
        double rho = Math.hypot(diagonal, beta);
        if (!(rho > 0 && Double.isFinite(rho + lengths[1].getReal()))) {
          return false;
        }
        matrixNorm = Math.max(matrixNorm, Math.hypot(alpha, beta));
        alpha = lengths[1].getReal();
        double cosine = diagonal / rho;
        double sine = beta / rho;
        Workspace.combine(d, d, cosine * estimate / rho, w);
        Workspace.combine(w, v, -sine * alpha / rho, w);
        diagonal = -cosine * alpha;
        estimate *= sine;
        double reference = referenceNorm(solve, r);
        if (Math.abs(diagonal) <= 0.5 * solve.rtol * reference) {
          settledAt = reference;
          break;
        }
        if (solve.reaches(estimate, tolerance)) {
          break;
        }
      }
      return true;
    }
  }

  /**
   * A small residual is mostly its own rounding errors, which cannot be asked to be orthogonal.
   * Their bound is loose, so it excuses only an iteration that has run to its end.
   */
  @Override
  public double error(LinearSolve solve, double norm, Tensor r, double scale, Tensor x) {
    try (Workspace work = new Workspace()) {
      Tensor noise = work.apply(adjointOfMagnitudes, work.apply(Arithmetic.ABS, r));
      Complex[] norms =
          work.readAll(List.of(work.norm(work.apply(adjoint, r)), work.norm(x), work.norm(noise)));
      double gradient = norms[0].getReal();
      noiseNorm = norms[2].getReal() / (norm / scale);
      double reference = referenceNorm(solve, r);
      boolean hasSettled = solve.hasMetAim || settledAt <= REFERENCE_SLACK * reference;
      double rounding = hasSettled ? shareOfRtol(ROUNDING_EPSILONS, solve, r) : 0;
      double terms = solve.rightNorm + matrixNorm * norms[1].getReal();
      double allowed = reference * (norm / scale) + matrixNorm * (rounding * terms / scale);
      return gradient == 0 ? 0 : gradient / allowed;
    }
  }

  @Override
  public String advice() {
    return "check that the matrix is finite, and try double precision, or rows and columns of like lengths";
  }

  /** What stands for the matrix's norm in the test of orthogonality. */
  private double referenceNorm(LinearSolve solve, Tensor r) {
    return Math.max(
        Math.min(shortest, matrixNorm),
        shareOfRtol(RANK_EPSILONS, solve, r) * Math.min(noiseNorm, matrixNorm));
  }

  /** So many epsilons of a vector's dtype over {@code rtol}, and at most 1. */
  private static double shareOfRtol(double epsilons, LinearSolve solve, Tensor vector) {
    return Math.min(1, epsilons * DataTypes.finfo(vector.dtype()).eps() / solve.rtol);
  }

  /** Scales a vector to length 1, unless it is zero, and returns the length that it had. */
  private static Tensor normalize(Tensor vector, Workspace work) {
    Tensor length = work.norm(vector);
    Workspace.divide(vector, vector, length);
    return length;
  }
}
