package org.ndcl.internal.ops.krylov;

import org.ndcl.internal.lazy.Tensor;

/**
 * One kind of iteration for a linear system. {@link LinearSolve} runs it and checks its results.
 */
interface Method {
  /**
   * Iterates towards the solution of {@code A d = r}, from zero. It asks {@link
   * LinearSolve#mayIterate} before each iteration, and stops once its own estimate of the
   * residual's norm {@linkplain LinearSolve#reaches reaches} the tolerance.
   *
   * @param r has a norm near 1, and may be overwritten
   * @param d zeros, to which each finite step is added
   * @return false if the iteration broke down
   */
  boolean improve(LinearSolve solve, Tensor r, Tensor d, double tolerance);

  /**
   * How far a solution is from converged by a test of the method's own, on the scale of {@code
   * rtol}. Either that test or a small residual ends the solve.
   *
   * @param norm the norm of its true residual
   * @param r that residual over {@code scale}
   */
  default double error(LinearSolve solve, double norm, Tensor r, double scale, Tensor x) {
    return Double.POSITIVE_INFINITY;
  }

  /** How many times the usual number of iterations it gets by default. */
  default int patience() {
    return 1;
  }

  /** What to try if it fails. */
  String advice();
}
