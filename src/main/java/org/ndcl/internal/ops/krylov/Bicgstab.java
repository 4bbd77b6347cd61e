package org.ndcl.internal.ops.krylov;

import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.create.Creation;
import org.ndcl.internal.ops.elementwise.Arithmetic;

/** Stabilised biconjugate gradients (van der Vorst, 1992), preconditioned on the right. */
final class Bicgstab implements Method {
  @Override
  public boolean improve(LinearSolve solve, Tensor r, Tensor d, double tolerance) {
    try (Workspace work = new Workspace()) {
      Tensor shadow = work.copy(r);
      Tensor p = work.copy(r);
      Tensor rho = work.dot(shadow, r);
      while (solve.mayIterate()) {
        Tensor y = solve.precondition(p, work);
        Tensor v = work.apply(solve.matrix, y);
        Tensor alpha = work.quotient(rho, work.dot(shadow, v));
        Tensor s = work.own(Creation.emptyLike(r, new Options("bicgstab")));
        Workspace.combine(s, r, work.negative(alpha), v);
        Tensor z = solve.precondition(s, work);
        Tensor t = work.apply(solve.matrix, z);
        // If the first half of the step was exact, t is zero, and so is omega.
        Tensor omega = work.dot(t, s);
        // The square of t's length has that of the matrix's scale, which may overflow or vanish.
        Tensor length = work.norm(t);
        Workspace.divide(omega, omega, length);
        Workspace.divide(omega, omega, length);
        Tensor minusOmega = work.negative(omega);
        Workspace.combine(r, s, minusOmega, t);
        double estimate = Math.sqrt(Workspace.read(work.dot(r, r)));
        if (!Double.isFinite(estimate)) {
          return false;
        }
        Workspace.combine(d, d, alpha, y, omega, z);
        if (solve.reaches(estimate, tolerance)) {
          break;
        }
        Tensor next = work.dot(shadow, r);
        Tensor ratio = work.quotient(next, rho);
        Tensor beta = work.apply(Arithmetic.MULTIPLY, ratio, work.quotient(alpha, omega));
        Tensor gamma = work.negative(work.apply(Arithmetic.MULTIPLY, ratio, alpha));
        Workspace.combine(p, r, beta, p, gamma, v);
        rho = next;
        work.releaseAllBut(shadow, p, rho);
      }
      return true;
    }
  }

  @Override
  public String advice() {
    return "check that the matrix is finite and not singular, and try a preconditioner or gmres";
  }
}
