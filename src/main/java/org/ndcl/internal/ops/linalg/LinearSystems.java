package org.ndcl.internal.ops.linalg;

import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.grad.FactorRules;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.tracking.Tracking;

/** Square systems of linear equations, and inverses. */
public final class LinearSystems {
  private static final String SOLVE = "solve";

  private LinearSystems() {}

  public static Tensor solve(Tensor a, Tensor b) {
    if (Tracking.sees(a, b)) {
      return FactorRules.solve(a, b, () -> solve(a, b));
    }
    DType dtype = MatrixChecks.workingType(SOLVE, a, b);
    Shape stack = commonStack(a, b);
    try (Temporaries temporaries = new Temporaries()) {
      Tensor columns = b.ndim() > 1 ? b : temporaries.view(b, Rearranging.insert(b.layout(), 0b10));
      Tensor sides = stretch(temporaries, columns, stack);
      UsmType usmType = Promotion.promote(a.usmType(), b.usmType());
      Tensor x =
          temporaries.own(
              Planner.copy(sides, dtype, Layout.contiguous(sides.shape(), Order.C), usmType));
      solveInPlace(SOLVE, a, x, "is singular; lstsq gives a least-squares solution");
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

  private static Shape commonStack(Tensor a, Tensor b) {
    long order = MatrixChecks.requireSquare(SOLVE, a);
    if (b.ndim() == 0 || b.shape().get(Math.max(b.ndim() - 2, 0)) != order) {
      throw new IllegalArgumentException(
          SOLVE
              + ": b of shape "
              + b.shape()
              + " needs a row for each of a, of shape "
              + a.shape()
              + "; for a stack of vectors, use expandDims(b, -1)");
    }
    Shape stack = MatrixChecks.stackShape(a);
    return b.ndim() == 1 ? stack : Broadcasting.shape(SOLVE, stack, MatrixChecks.stackShape(b));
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
