package org.ndcl.internal.ops.krylov;

import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.Algebra;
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
 *
 * <p>Long rows and columns can make up so much of the right-hand side that a residual within {@code
 * rtol} of it says nothing of the short ones. So the solve also aims at a residual that is small
 * beside what the shortest of them contributes. Rounding in the long ones may keep the true
 * residual above that aim, and there alone a method's estimate is believed. Where the aim is out of
 * a square system's reach, the best iterate that is within {@code rtol} is the result.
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

  /** The aim is this many times {@code rtol}, so that it spares lines of about one length. */
  static final double SLACK = 16;

  /** By default, the aim gets this many times the iterations that {@code rtol} took. */
  private static final int AIM_PATIENCE = 4;

  private static final int MIN_AIM_ITERATIONS = 2000;

  final Operator matrix;
  final double rtol;
  final double rightNorm;

  private final SolverOptions options;
  private final @Nullable Operator preconditioner;
  private final Tensor right;
  private final double shortest;

  /** The matrix of a square system, if it has one. */
  private @Nullable Csr square;

  /** The best iterate that is within {@code rtol} but short of the aim. */
  private @Nullable Tensor fallback;

  private double fallbackResidual = Double.POSITIVE_INFINITY;
  private int iterations;
  private int limit;

  /** The tolerance that the present start's estimate has reached; infinite until then. */
  private double metTolerance = Double.POSITIVE_INFINITY;

  /** Whether the residual, or the estimate with which the latest start ended, is within the aim. */
  boolean hasMetAim;

  /** {@code shortest} is the norm of the matrix's shortest line, or infinite if that is unknown. */
  LinearSolve(
      Operator matrix,
      double shortest,
      Tensor b,
      DType dtype,
      SolverOptions options,
      Temporaries owner) {
    Tracking.refuse(b);
    this.matrix = matrix;
    this.shortest = shortest;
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
      Operator matrix = Operator.of(a, dtype, temporaries);
      LinearSolve solve =
          new LinearSolve(matrix, Lines.shortest(a, dtype), b, dtype, options, temporaries);
      solve.square = a;
      return solve.run(algorithm, b.shape(), temporaries);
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
      return new LinearSolve(matrix, Double.POSITIVE_INFINITY, b, dtype, options, temporaries)
          .run(algorithm, b.shape(), temporaries);
    }
  }

  /** Whether a method's estimate of its residual's norm lets it stop. */
  boolean reaches(double estimate, double tolerance) {
    if (estimate <= tolerance) {
      metTolerance = tolerance;
    }
    return estimate <= tolerance;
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

  static DType requireFit(Csr a, Tensor b, SolverOptions options) {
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
    return run(method, shape, 0, owner);
  }

  /** {@code spent} iterations of earlier runs count towards a limit that the caller has set. */
  Result run(Method method, Shape shape, int spent, Temporaries owner) {
    iterations = spent;
    limit =
        options.maxIterationsFor((double) Math.max(shape.size(), right.size()) * method.patience());
    if (options.maxIterations() == null) {
      limit = (int) Math.min((long) limit + spent, Integer.MAX_VALUE);
    }
    Scalar zero = new Scalar(right.dtype(), 0, 0);
    Tensor start = options.copyOfStart(right, right.dtype(), shape);
    Tensor x =
        start != null
            ? owner.own(start)
            : owner.allocate(right, zero.type(), Shape.of(shape.size()));
    if (start == null || rightNorm == 0) {
      Planner.fill(x, zero);
    }
    double residual = rightNorm == 0 ? 0 : iterate(method, x, start == null, owner);
    return new Result(x.view(Layout.contiguous(shape, Order.C)), iterations, residual);
  }

  /** Improves {@code x} until it has converged, and returns its relative residual. */
  private double iterate(Method method, Tensor x, boolean startsAtZero, Temporaries owner) {
    double best = Double.POSITIVE_INFINITY;
    double reached = Double.POSITIVE_INFINITY;
    int idleStarts = 0;
    boolean hasBrokenDown = false;
    for (boolean isFirst = true; ; isFirst = false) {
      try (Workspace work = new Workspace()) {
        boolean isZero = isFirst && startsAtZero;
        Tensor r = isZero ? work.copy(right) : residualOf(x, work);
        double norm = isZero ? rightNorm : Workspace.read(work.norm(r));
        double residual = norm / rightNorm;
        if (!Double.isFinite(norm)) {
          return fallBackOrThrow(x, failure("broke down", residual, method.advice()));
        }
        // A power of two scales without rounding.
        double scale = Math.scalb(1.0, Math.getExponent(norm));
        Workspace.divide(r, r, scale);
        double size = isZero ? 0 : SLACK * Workspace.read(work.norm(x));
        double reference = referenceFor(size);
        hasMetAim =
            Math.min(norm, reached) <= rtol * reference
                || (residual <= rtol && normByRows(r, work) * scale <= rtol * size);
        double error = hasMetAim ? residual : norm / reference;
        if (error > rtol) {
          error = Math.min(error, method.error(this, norm, r, scale, x));
        }
        if (error <= rtol) {
          return residual;
        }
        idleStarts = error < best * (1 - LEAST_GAIN) ? 0 : idleStarts + 1;
        best = Math.min(best, error);
        keepIfBest(x, residual, owner);
        LinalgException failure = reasonToStop(method, residual, idleStarts, hasBrokenDown);
        if (failure != null) {
          return fallBackOrThrow(x, failure);
        }
        Tensor d = work.own(Creation.fullLike(x, 0, new Options(options.function())));
        // A later start aims lower, or it could end just short again.
        double tolerance = rtol * (reference / scale) * (isFirst ? 1 : 0.5);
        hasBrokenDown = !method.improve(this, r, d, tolerance);
        reached = metTolerance * scale;
        metTolerance = Double.POSITIVE_INFINITY;
        Workspace.combine(x, x, scale, d);
      }
    }
  }

  private Tensor residualOf(Tensor x, Workspace work) {
    Tensor r = work.apply(matrix, x);
    Workspace.combine(r, right, -1, r);
    return r;
  }

  /** The norm of which the aim is {@code rtol}, for a solution of that size. */
  private double referenceFor(double size) {
    return shortest * size > 0 ? Math.min(shortest * size, rightNorm) : rightNorm;
  }

  /**
   * A residual's norm with each row in its own units. It spares a further start if the short rows
   * are solved already, as a preconditioner often has them.
   */
  private double normByRows(Tensor r, Workspace vectors) {
    if (square == null) {
      return Double.POSITIVE_INFINITY;
    }
    try (Algebra work = new Algebra()) {
      return Workspace.read(vectors.norm(work.times(r, Lines.rowFactors(square, r.dtype(), work))));
    }
  }

  private void keepIfBest(Tensor x, double residual, Temporaries owner) {
    if (square == null || residual > Math.min(rtol, fallbackResidual)) {
      return;
    }
    if (fallback == null) {
      fallback = owner.allocate(x, x.dtype(), x.shape());
      if (options.maxIterations() == null) {
        long further = Math.max((long) AIM_PATIENCE * iterations, MIN_AIM_ITERATIONS);
        limit = (int) Math.min(limit, iterations + further);
      }
    }
    Planner.assign(options.function(), fallback, x);
    fallbackResidual = residual;
  }

  /** Puts the fallback in {@code x}, and returns its relative residual. */
  private double fallBackOrThrow(Tensor x, LinalgException failure) {
    if (fallback == null) {
      throw failure;
    }
    Planner.assign(options.function(), x, fallback);
    return fallbackResidual;
  }

  private @Nullable LinalgException reasonToStop(
      Method method, double residual, int idleStarts, boolean hasBrokenDown) {
    if (hasBrokenDown && (idleStarts > 1 || iterations == limit)) {
      return failure("broke down", residual, method.advice());
    }
    if (iterations == limit) {
      return failure("has not converged", residual, "raise maxIterations, or " + method.advice());
    }
    if (idleStarts == MAX_IDLE_STARTS) {
      return failure(
          "has stalled, and not converged",
          residual,
          "rounding in "
              + right.dtype()
              + " may allow no less, so raise rtol, or "
              + method.advice());
    }
    return null;
  }

  private LinalgException failure(String event, double residual, String advice) {
    return options.failure(
        String.format(
            Locale.ROOT,
            "the iteration %s: after %d iterations the relative residual is %.3g, and rtol is %.3g%s; %s",
            event,
            iterations,
            residual,
            rtol,
            residual <= rtol ? ", but the shortest rows or columns need a smaller residual" : "",
            advice));
  }
}
