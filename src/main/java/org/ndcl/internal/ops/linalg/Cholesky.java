package org.ndcl.internal.ops.linalg;

import static java.util.Objects.requireNonNull;
import static org.ndcl.internal.ops.linalg.Panels.block;

import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.core.Triangle;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.PanelPlan.Step;
import org.ndcl.internal.grad.FactorRules;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.MatrixChecks;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.tracking.Tracking;

/**
 * Cholesky's decomposition, one strip of columns at a time. A matrix product applies all earlier
 * columns to a strip, which is then halved down to panels.
 */
public final class Cholesky {
  /**
   * The columns in a strip. They are few, because the product also computes the unused part above
   * the diagonal.
   */
  private static final int STRIP = 4 * PanelPlan.MAX_PANEL_WIDTH;

  private final Tensor lower;
  private final Tensor status;
  private final long order;

  private Cholesky(Tensor lower, Tensor status) {
    this.lower = lower;
    this.status = status;
    this.order = lower.shape().get(1);
  }

  public static Tensor of(Tensor x, Triangle triangle) {
    if (Tracking.sees(x)) {
      return FactorRules.cholesky(x, triangle, () -> of(x, triangle));
    }
    requireNonNull(triangle, "triangle");
    MatrixChecks.requireSquare("cholesky", x);
    DType dtype = MatrixChecks.workingType("cholesky", x);
    try (Temporaries temporaries = new Temporaries()) {
      if (x.size() == 0) {
        return Temporaries.keep(temporaries.allocate(x, dtype, x.shape()));
      }
      Shape stack = MatrixChecks.stackShape(x);
      Tensor result = Panels.copy(temporaries, x, dtype);
      Tensor status = Panels.status(temporaries, result);
      // The transpose of a Hermitian matrix is its conjugate, whose factor is U's transpose.
      Tensor lower =
          triangle == Triangle.LOWER ? result : temporaries.own(Views.matrixTranspose(result));
      new Cholesky(lower, status).factor();
      Panels.requireSuccess("cholesky", status, stack, "is not positive definite");
      return Panels.unstack(result, stack);
    }
  }

  private void factor() {
    for (long start = 0; start < order; start += STRIP) {
      long end = Math.min(start + STRIP, order);
      if (start > 0) {
        apply(0, start, end);
      }
      factor(start, end);
    }
  }

  /** Factors some columns, to which all earlier ones have been applied. */
  private void factor(long start, long end) {
    if (end - start <= PanelPlan.MAX_PANEL_WIDTH) {
      Panels.run(Step.CHOLESKY, start, end, lower, status);
      return;
    }
    long middle = Panels.middle(start, end);
    factor(start, middle);
    apply(start, middle, end);
    factor(middle, end);
  }

  /** Applies the finished columns from the start to the middle to those from there to the end. */
  private void apply(long start, long middle, long end) {
    try (Tensor rest = block(lower, middle, order, middle, end);
        Tensor finished = block(lower, middle, order, start, middle);
        Tensor top = block(lower, middle, end, start, middle);
        Tensor weights = Panels.adjoint(top)) {
      MatrixProducts.subtractProduct(rest, finished, weights);
    }
  }
}
