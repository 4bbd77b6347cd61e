package org.ndcl.internal.ops.krylov;

import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.create.Creation;
import org.ndcl.internal.ops.sparse.Csr;
import org.ndcl.internal.tracking.Tracking;

/**
 * One run of an iterative solver. It computes the true residual, has a {@link Method} solve for the
 * correction, and repeats. So a method whose recurrences have drifted or broken down starts afresh,
 * and no result rests on an estimate. Each residual is scaled to a norm near 1, which keeps the
 * methods' squares from overflowing or vanishing.
 */
public final class LinearSolve {
  /** The solution, and the norm of its true residual over that of the right-hand side. */
  public record Result(Tensor x, int iterations, double residual) {}

  /** The solvers of square systems. */
  public enum Algorithm {
    CG,
    BICGSTAB,
    GMRES
  }

  /** A solve has stalled after so many fresh starts that each gained less than the least gain. */
  private static final int MAX_IDLE_STARTS = 5;

  private static final double LEAST_GAIN = 1e-6;

  final Operator matrix;
  final double rtol;
  final double rightNorm;

  private final SolverOptions options;
  private final @Nullable Operator preconditioner;
  private final Tensor right;
  private int iterations;
  private int limit;

  private LinearSolve(
      Operator matrix, Tensor b, DType dtype, SolverOptions options, Temporaries owner) {
    Tracking.refuse(b);
    this.matrix = matrix;
    this.options = options;
    this.rtol = options.rtolFor(dtype);
    this.right = owner.reshape(owner.dense(b, dtype), b.size());
    UnaryOperator<Tensor> given = options.preconditioner();
    this.preconditioner =
        given == null ? null : Operator.ofFunction(given, "preconditioner", b.shape(), options);
    try (Workspace work = new Workspace()) {
      this.rightNorm = Workspace.read(work.norm(right));
    }
    if (!Double.isFinite(rightNorm)) {
      throw options.failure(
          "the right-hand side has the norm " + rightNorm + ", so no residual can be small");
    }
  }

  public static Result solve(Algorithm algorithm, Csr a, Tensor b, SolverOptions options) {
    if (a.rows() != a.columns()) {
      throw options.error("shape " + a.shape() + " is not square; lsqr takes any matrix");
    }
    DType dtype = requireFit(a, b, options);
    try (Temporaries temporaries = new Temporaries()) {
      return new LinearSolve(Operator.of(a, dtype, temporaries), b, dtype, options, temporaries)
          .run(algorithm, b.shape(), temporaries);
    }
  }

  /**
   * For a function of arrays of the shape of {@code b}, as {@link Operator#ofFunction} takes it.
   */
  public static Result solve(
      Algorithm algorithm, UnaryOperator<Tensor> a, Tensor b, SolverOptions options) {
    DType dtype = MatrixChecks.workingType(options.function(), b);
    try (Temporaries temporaries = new Temporaries()) {
      Operator matrix = Operator.ofFunction(a, "operator", b.shape(), options);
      return new LinearSolve(matrix, b, dtype, options, temporaries)
          .run(algorithm, b.shape(), temporaries);
    }
  }

  public static Result leastSquares(Csr a, Tensor b, SolverOptions options) {
    options.refusePreconditioner();
    DType dtype = requireFit(a, b, options);
    try (Temporaries temporaries = new Temporaries()) {
      return new LinearSolve(Operator.of(a, dtype, temporaries), b, dtype, options, temporaries)
          .run(new Lsqr(a, dtype, temporaries), b.shape().with(0, a.columns()), temporaries);
    }
  }

  /** Counts an iteration, unless that would be one too many. */
  boolean mayIterate() {
    if (iterations == limit) {
      return false;
    }
    iterations++;
    return true;
  }

  /** The preconditioner's result, or the vector itself if there is none. */
  Tensor precondition(Tensor vector, Workspace work) {
    return preconditioner == null ? vector : work.apply(preconditioner, vector);
  }

  private static DType requireFit(Csr a, Tensor b, SolverOptions options) {
    if (!b.shape().equals(Shape.of(a.rows())) && !b.shape().equals(Shape.of(a.rows(), 1))) {
      throw options.error(
          "shape %s needs one right-hand side of length %s, not shape %s"
              .formatted(a.shape(), a.rows(), b.shape()));
    }
    return MatrixChecks.workingType(options.function(), a.data(), b);
  }

  private Result run(Algorithm algorithm, Shape shape, Temporaries owner) {
    Method method =
        switch (algorithm) {
          case CG -> new ConjugateGradients();
          case BICGSTAB -> new Bicgstab();
          case GMRES -> new Gmres(right, options.basisSize(), owner);
        };
    return run(method, shape, owner);
  }

  private Result run(Method method, Shape shape, Temporaries owner) {
    limit =
        options.maxIterationsFor((double) Math.max(shape.size(), right.size()) * method.patience());
    Scalar zero = new Scalar(right.dtype(), 0, 0);
    Tensor start = options.copyOfStart(right, right.dtype(), shape);
    Tensor x =
        start != null
            ? owner.own(start)
            : owner.allocate(right, zero.type(), Shape.of(shape.size()));
    if (start == null || rightNorm == 0) {
      Planner.fill(x, zero);
    }
    double residual = rightNorm == 0 ? 0 : iterate(method, x, start == null);
    return new Result(x.view(Layout.contiguous(shape, Order.C)), iterations, residual);
  }

  /** Improves {@code x} until it has converged, and returns its relative residual. */
  private double iterate(Method method, Tensor x, boolean startsAtZero) {
    double best = Double.POSITIVE_INFINITY;
    int idleStarts = 0;
    boolean hasBrokenDown = false;
    for (boolean isFirst = true; ; isFirst = false) {
      try (Workspace work = new Workspace()) {
        boolean isZero = isFirst && startsAtZero;
        Tensor r = isZero ? work.copy(right) : work.apply(matrix, x);
        if (!isZero) {
          Workspace.combine(r, right, -1, r);
        }
        double norm = isZero ? rightNorm : Workspace.read(work.norm(r));
        double residual = norm / rightNorm;
        if (!Double.isFinite(norm)) {
          throw failure("broke down", residual, method.advice());
        }
        // A power of two scales without rounding.
        double scale = Math.scalb(1.0, Math.getExponent(norm));
        Workspace.divide(r, r, scale);
        double error = norm == 0 ? 0 : method.error(this, residual, r, scale, x);
        if (error <= rtol) {
          return residual;
        }
        idleStarts = error < best * (1 - LEAST_GAIN) ? 0 : idleStarts + 1;
        best = Math.min(best, error);
        requireProgress(method, residual, idleStarts, hasBrokenDown);
        Tensor d = work.own(Creation.fullLike(x, 0, new Options(options.function())));
        // A later start aims lower, or it could end just short again.
        double tolerance = rtol * (rightNorm / scale) * (isFirst ? 1 : 0.5);
        hasBrokenDown = !method.improve(this, r, d, tolerance);
        Workspace.combine(x, x, scale, d);
      }
    }
  }

  private void requireProgress(
      Method method, double residual, int idleStarts, boolean hasBrokenDown) {
    if (hasBrokenDown && (idleStarts > 1 || iterations == limit)) {
      throw failure("broke down", residual, method.advice());
    }
    if (iterations == limit) {
      throw failure("has not converged", residual, "raise maxIterations, or " + method.advice());
    }
    if (idleStarts == MAX_IDLE_STARTS) {
      throw failure(
          "has stalled, and not converged",
          residual,
          "rounding in "
              + right.dtype()
              + " may allow no less, so raise rtol, or "
              + method.advice());
    }
  }

  private LinalgException failure(String event, double residual, String advice) {
    return options.failure(
        String.format(
            Locale.ROOT,
            "the iteration %s: after %d iterations the relative residual is %.3g, and rtol is %.3g; %s",
            event,
            iterations,
            residual,
            rtol,
            advice));
  }
}
