package org.ndcl.internal.ops.krylov;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.krylov.LinearSolve.Result;
import org.ndcl.internal.ops.random.RandomStream;
import org.ndcl.internal.ops.random.Variates;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.ops.sparse.Csr;
import org.ndcl.internal.ops.sparse.SparseProducts;

/**
 * A sparse least-squares problem, solved by one run of {@link Lsqr}, or by several if the columns
 * differ much in length. The rounding errors of long columns then hide the short ones, so:
 *
 * <ol>
 *   <li>The columns are scaled to length 1, and fitted.
 *   <li>If they are dependent, that solution has the least norm only in their new units. So the
 *       given matrix is solved for the fitted values. That system has no residual to hide anything.
 *   <li>The given problem is solved from there. Where a few long rows make their columns long,
 *       scaling has hidden the rest of those columns.
 * </ol>
 */
public final class SparseFit {
  /** Columns are scaled if the longest exceeds the shortest by more than this factor. */
  private static final double MAX_UNSCALED_SPREAD = 32;

  /** The relative residual that rounding the fitted values may leave, in epsilons. */
  private static final double ROUNDING_EPSILONS = 2;

  private static final long SEED = 1;

  private final SolverOptions options;
  private final DType dtype;
  private final double epsilon;
  private final Algebra work;
  private int iterations;

  /** As in {@link LinearSolve}, for the latest run. */
  private boolean hasMetAim;

  private SparseFit(SolverOptions options, DType dtype, Algebra work) {
    this.options = options;
    this.dtype = dtype;
    this.epsilon = DataTypes.finfo(dtype).eps();
    this.work = work;
  }

  public static Result solve(Csr a, Tensor b, SolverOptions options) {
    options.refusePreconditioner();
    DType dtype = LinearSolve.requireFit(a, b, options);
    try (Algebra work = new Algebra()) {
      Result result = new SparseFit(options, dtype, work).fit(a, b);
      return new Result(Temporaries.keep(result.x()), result.iterations(), result.residual());
    }
  }

  private Result fit(Csr a, Tensor b) {
    Shape shape = b.shape().with(0, a.columns());
    double shortest = Lines.shortest(a, dtype);
    Tensor lengths = Lines.columnLengths(a, dtype, work);
    double longest =
        a.nnz() == 0 ? 0 : Workspace.read(work.own(Extremes.MAX.value(lengths, Axes.ALL)));
    double least = longest > 0 ? Lines.leastPositive(lengths, work) : longest;
    if (!(longest > MAX_UNSCALED_SPREAD * least)) {
      return run(a, b, options.start(), shortest);
    }
    Csr scaled = Lines.divided(a, lengths, work);
    Tensor units = work.reshape(Lines.orElse(lengths, 1, work), shape.toArray());
    Tensor start = options.copyOfStart(b, dtype, shape);
    if (start != null) {
      start = work.times(work.reshape(work.own(start), shape.toArray()), units);
    }
    Tensor x = work.over(run(scaled, b, start, shortest / longest).x(), units);
    if (a.rows() < a.columns() || !hasIndependentColumns(scaled, lengths)) {
      Tensor fitted = work.own(SparseProducts.matmul(a, x));
      Result nearest = run(a, fitted, options.start(), shortest);
      x = nearest.x();
      // A run can end because what it has left looks like rounding beside the long columns.
      double allowed = Math.sqrt(LinearSolve.SLACK * options.rtolFor(dtype)) * least * norm(x);
      if (!hasMetAim
          && nearest.residual() > Math.max(ROUNDING_EPSILONS * epsilon, allowed / norm(fitted))) {
        throw options.failure(
            "the columns are dependent, and differ too much in length to find the solution of least"
                + " norm in "
                + dtype
                + "; scale them to like lengths, or use double precision");
      }
    }
    return run(a, b, x, Double.POSITIVE_INFINITY);
  }

  /**
   * Whether a random vector can be found again from its image. A wrong "no", as for a matrix that
   * is ill-conditioned, costs only time. Columns of zeros are left out: no run moves their
   * unknowns.
   */
  private boolean hasIndependentColumns(Csr scaled, Tensor lengths) {
    Options like = new Options(options.function()).add(lengths.backend()).add(Kind.part(dtype));
    Tensor noise =
        work.own(
            new RandomStream(SEED)
                .next(source -> Variates.uniform(source, -1, 1, lengths.shape(), like)));
    Tensor probe = work.where(work.isEqual(lengths, 0), 0, noise);
    Tensor image = work.own(SparseProducts.matmul(scaled, probe));
    // So short a line makes the run go on until its residual is only rounding.
    double shortest = epsilon / (LinearSolve.SLACK * options.rtolFor(dtype));
    Tensor errors = work.minus(run(scaled, image, null, shortest).x(), probe);
    return !work.any(work.isLess(Math.sqrt(epsilon), work.abs(errors)));
  }

  private static double norm(Tensor x) {
    try (Workspace vectors = new Workspace()) {
      return Workspace.read(vectors.norm(x));
    }
  }

  private Result run(Csr a, Tensor b, @Nullable Tensor start, double shortest) {
    try (Algebra temporaries = new Algebra()) {
      Temporaries owner = temporaries.owner();
      Operator matrix = Operator.of(a, dtype, owner);
      LinearSolve solve =
          new LinearSolve(matrix, shortest, b, dtype, options.withStart(start), owner);
      Result result =
          solve.run(
              new Lsqr(a, dtype, temporaries), b.shape().with(0, a.columns()), iterations, owner);
      work.own(result.x());
      iterations = result.iterations();
      hasMetAim = solve.hasMetAim;
      return result;
    }
  }
}
