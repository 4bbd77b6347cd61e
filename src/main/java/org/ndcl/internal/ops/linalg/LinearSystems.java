package org.ndcl.internal.ops.linalg;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.LinalgException;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.Triangle;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.grad.FactorRules;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.tracking.Tracking;

/** Square systems of linear equations, and inverses. */
public final class LinearSystems {
  private static final String SOLVE = "solve";
  private static final Axes ROWS = Axes.of(-2);

  private LinearSystems() {}

  public static Tensor solve(Tensor a, Tensor b) {
    return solve(SOLVE, a, b, null);
  }

  public static Tensor solveTriangular(Tensor a, Tensor b, Triangle triangle) {
    return solve("solveTriangular", a, b, Objects.requireNonNull(triangle, "triangle"));
  }

  public static Tensor choSolve(Tensor factor, Tensor b, Triangle triangle) {
    String function = "choSolve";
    boolean isLower = Objects.requireNonNull(triangle, "triangle") == Triangle.LOWER;
    commonStack(function, factor, b);
    try (Algebra work = new Algebra()) {
      Tensor adjoint = work.adjoint(factor);
      Tensor columns = b.ndim() > 1 ? b : work.expand(b, 1);
      Tensor half = work.own(solve(function, isLower ? factor : adjoint, columns, Triangle.LOWER));
      Tensor x = work.own(solve(function, isLower ? adjoint : factor, half, Triangle.UPPER));
      return b.ndim() > 1 ? Temporaries.keep(x) : Views.squeeze(x, Axes.of(-1));
    }
  }

  /** It reads only one triangle of {@code a}, unless that is null. */
  private static Tensor solve(String function, Tensor a, Tensor b, @Nullable Triangle triangle) {
    if (Tracking.sees(a, b)) {
      return FactorRules.solve(a, b, triangle, () -> solve(function, a, b, triangle));
    }
    DType dtype = MatrixChecks.workingType(function, a, b);
    Shape stack = commonStack(function, a, b);
    try (Temporaries temporaries = new Temporaries()) {
      Tensor columns = b.ndim() > 1 ? b : temporaries.view(b, Rearranging.insert(b.layout(), 0b10));
      Tensor sides = stretch(temporaries, columns, stack);
      // With its rows and columns reversed, a lower triangle is an upper one.
      boolean reverses = triangle == Triangle.LOWER;
      UsmType usmType = Promotion.promote(a.usmType(), b.usmType());
      Layout layout = Layout.contiguous(sides.shape(), Order.C);
      Tensor x =
          temporaries.own(
              Planner.copy(
                  reverses ? temporaries.own(Views.flip(sides, ROWS)) : sides,
                  dtype,
                  layout,
                  usmType));
      if (triangle == null) {
        solveInPlace(function, a, x, "is singular; lstsq gives a least-squares solution");
      } else {
        substituteInPlace(
            function, reverses ? temporaries.own(Views.flip(a, Axes.of(-2, -1))) : a, x);
      }
      if (reverses) {
        x =
            temporaries.own(
                Planner.copy(temporaries.own(Views.flip(x, ROWS)), dtype, layout, usmType));
      }
      return x.view(b.ndim() > 1 ? x.layout() : Rearranging.drop(x.layout(), 1L << (x.ndim() - 1)));
    }
  }

  public static Tensor inv(Tensor x) {
    return inv("inv", x);
  }

  static Tensor inv(String function, Tensor x) {
    if (Tracking.sees(x)) {
      return FactorRules.inv(x, () -> inv(function, x));
    }
    MatrixChecks.requireSquare(function, x);
    DType dtype = MatrixChecks.workingType(function, x);
    try (Temporaries temporaries = new Temporaries()) {
      Tensor inverse = Panels.identities(temporaries, x, dtype, x.shape());
      solveInPlace(function, x, inverse, "is singular; pinv gives a pseudo-inverse");
      return Temporaries.keep(inverse);
    }
  }

  private static Shape commonStack(String function, Tensor a, Tensor b) {
    long order = MatrixChecks.requireSquare(function, a);
    if (b.ndim() == 0 || b.shape().get(Math.max(b.ndim() - 2, 0)) != order) {
      throw new IllegalArgumentException(
          function
              + ": b of shape "
              + b.shape()
              + " needs a row for each of a, of shape "
              + a.shape()
              + "; for a stack of vectors, use expandDims(b, -1)");
    }
    Shape stack = MatrixChecks.stackShape(a);
    return b.ndim() == 1 ? stack : Broadcasting.shape(function, stack, MatrixChecks.stackShape(b));
  }

  /**
   * Overwrites the right-hand sides, an unshared array in C order, with the solutions. A matrix
   * that several of them share is factored once.
   */
  private static void solveInPlace(String function, Tensor a, Tensor sides, String complaint) {
    Shape own = MatrixChecks.stackShape(a);
    Shape common = MatrixChecks.stackShape(sides);
    if (a.size() == 0 || common.size() == 0) {
      return;
    }
    try (Temporaries temporaries = new Temporaries()) {
      LuFactors lu = LuFactors.of(temporaries, a, sides.dtype());
      if (sides.size() > 0) {
        Tensor factors = repeat(temporaries, lu.factors(), own, common);
        Tensor pivots = repeat(temporaries, lu.pivots(), own, common);
        new LuFactors(factors, pivots, lu.status()).solve(Panels.stack(temporaries, sides));
      }
      Panels.requireSuccess(function, lu.status(), own, complaint);
    }
  }

  /** As {@link #solveInPlace}, with the upper triangles of the matrices. */
  private static void substituteInPlace(String function, Tensor a, Tensor sides) {
    Shape own = MatrixChecks.stackShape(a);
    if (a.size() == 0 || sides.size() == 0) {
      return;
    }
    try (Algebra work = new Algebra()) {
      Tensor zeros = work.isEqual(work.diagonal(a), 0);
      if (work.any(zeros)) {
        long first = ElementReads.getLong(work.own(Extremes.MAX.index(zeros, Axes.ALL)));
        throw new LinalgException(
            function
                + ": "
                + MatrixChecks.name(own, first / a.shape().get(-1))
                + " is singular, with a 0 on its diagonal");
      }
      Temporaries owner = work.owner();
      Tensor upper = Panels.stack(owner, owner.dense(a, sides.dtype()));
      Tensor factors =
          owner.dense(repeat(owner, upper, own, MatrixChecks.stackShape(sides)), sides.dtype());
      LuFactors.substitute(
          factors, PanelPlan.Step.BACKWARD, Panels.stack(owner, sides), 0, a.shape().get(-1));
    }
  }

  /** A stack with its matrices repeated, as broadcasting from one shape to another repeats them. */
  private static Tensor repeat(Temporaries temporaries, Tensor stack, Shape from, Shape to) {
    if (from.equals(to)) {
      return stack;
    }
    Tensor matrices = temporaries.own(Panels.unstack(stack, from));
    return Panels.stack(temporaries, stretch(temporaries, matrices, to));
  }

  private static Tensor stretch(Temporaries temporaries, Tensor x, Shape stack) {
    Layout stretched = MatrixChecks.stretch(SOLVE, x.layout(), stack);
    return stretched == x.layout() ? x : temporaries.view(x, stretched);
  }
}
