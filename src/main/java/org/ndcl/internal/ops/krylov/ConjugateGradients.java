package org.ndcl.internal.ops.krylov;

import org.ndcl.internal.lazy.Tensor;

/** Preconditioned conjugate gradients (Hestenes and Stiefel, 1952). */
final class ConjugateGradients implements Method {
  @Override
  public boolean improve(LinearSolve solve, Tensor r, Tensor d, double tolerance) {
    try (Workspace work = new Workspace()) {
      Tensor z = solve.precondition(r, work);
      Tensor p = work.copy(z);
      Tensor rho = work.dot(r, z);
      while (solve.mayIterate()) {
        Tensor q = work.apply(solve.matrix, p);
        Tensor alpha = work.quotient(rho, work.dot(p, q));
        Workspace.combine(r, r, work.negative(alpha), q);
        Tensor squares = work.dot(r, r);
        double estimate = Math.sqrt(Workspace.read(squares));
        if (!Double.isFinite(estimate)) {
          return false;
        }
        Workspace.combine(d, d, alpha, p);
        if (solve.reaches(estimate, tolerance)) {
          break;
        }
        z = solve.precondition(r, work);
        Tensor next = z.equals(r) ? squares : work.dot(r, z);
        Workspace.combine(p, z, work.quotient(next, rho), p);
        rho = next;
        work.releaseAllBut(p, rho);
      }
      return true;
    }
  }

  @Override
  public String advice() {
    return "check that the matrix and any preconditioner are finite, symmetric and positive"
        + " definite (gmres takes others)";
  }
}
