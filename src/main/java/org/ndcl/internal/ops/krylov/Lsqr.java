package org.ndcl.internal.ops.krylov;

import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.DataTypes;

/**
 * LSQR (Paige and Saunders, 1982), for the least-squares solution of least norm. It has converged
 * when the residual is small, or is orthogonal to the matrix's columns.
 */
final class Lsqr implements Method {
  /** The rounding errors of a computed residual, in epsilons of the terms that it is made of. */
  private static final double ROUNDING_EPSILONS = 4;

  private final Operator adjoint;

  /** A lower bound of the matrix's 2-norm, which is soon near it. */
  private double matrixNorm;

  Lsqr(Operator adjoint) {
    this.adjoint = adjoint;
  }

  @Override
  public boolean improve(LinearSolve solve, Tensor r, Tensor d, double tolerance) {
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
        if (estimate <= tolerance || Math.abs(diagonal) <= 0.5 * solve.rtol * matrixNorm) {
          break;
        }
      }
      return true;
    }
  }

  /** A small residual is mostly its own rounding errors, which cannot be asked to be orthogonal. */
  @Override
  public double error(
      LinearSolve solve, double relativeResidual, Tensor r, double scale, Tensor x) {
    try (Workspace work = new Workspace()) {
      Complex[] norms = work.readAll(List.of(work.norm(work.apply(adjoint, r)), work.norm(x)));
      double gradient = norms[0].getReal();
      double epsilon = DataTypes.finfo(r.dtype()).eps();
      double rounding = Math.min(1, ROUNDING_EPSILONS * epsilon / solve.rtol);
      double terms = solve.rightNorm + matrixNorm * norms[1].getReal();
      double allowed = (relativeResidual * solve.rightNorm + rounding * terms) / scale;
      return gradient == 0 ? 0 : Math.min(relativeResidual, gradient / matrixNorm / allowed);
    }
  }

  @Override
  public String advice() {
    return "check that the matrix is finite, and scale its columns to like lengths";
  }

  /** Scales a vector to length 1, unless it is zero, and returns the length that it had. */
  private static Tensor normalize(Tensor vector, Workspace work) {
    Tensor length = work.norm(vector);
    Workspace.divide(vector, vector, length);
    return length;
  }
}
