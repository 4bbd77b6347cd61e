package org.ndcl.internal.ops.linalg;

import static org.ndcl.internal.ops.linalg.Panels.block;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.PanelPlan.Step;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;

/**
 * The LU decompositions of a stack, with partial pivoting, as {@link Step#LU} leaves them. Both
 * factoring and solving halve their range until it is narrow, so nearly all their arithmetic is in
 * large matrix products.
 */
record LuFactors(Tensor factors, Tensor pivots, Tensor status) {
  /** The most rows that one step of substitution solves for. */
  private static final int MAX_SUBSTITUTION_ROWS = 64;

  /**
   * With at most this many right-hand sides, a CPU substitutes quicker than it launches small
   * products.
   */
  private static final int MAX_THIN_COLUMNS = 3;

  private static final int MAX_THIN_SUBSTITUTION_ROWS = 512;

  /** For matrices that are not empty. Only square ones can then {@link #solve}. */
  static LuFactors of(Temporaries temporaries, Tensor x, DType dtype) {
    Tensor factors = Panels.copy(temporaries, x, dtype);
    Tensor pivots = temporaries.allocate(x, DType.INT64, factors.shape().with(2, 1));
    LuFactors lu = new LuFactors(factors, pivots, Panels.status(temporaries, factors));
    long columns = factors.shape().get(2);
    lu.factor(0, Math.min(lu.order(), columns));
    if (columns > lu.order()) {
      try (Tensor right = block(factors, 0, lu.order(), lu.order(), columns)) {
        substitute(factors, Step.FORWARD, right, 0, lu.order());
      }
    }
    return lu;
  }

  /** The number of rows. */
  long order() {
    return factors.shape().get(1);
  }

  /** Replaces right-hand sides, in a private stack of as many matrices, by their solutions. */
  void solve(Tensor sides) {
    Panels.run(Step.SWAP, 0, order(), sides, pivots);
    substitute(factors, Step.FORWARD, sides, 0, order());
    substitute(factors, Step.BACKWARD, sides, 0, order());
  }

  /** Factors some columns, to which all earlier ones have been applied. */
  private void factor(long start, long end) {
    if (end - start <= PanelPlan.MAX_PANEL_WIDTH) {
      Panels.run(Step.LU, start, end, factors, pivots, status);
      return;
    }
    long middle = Panels.middle(start, end);
    factor(start, middle);
    try (Tensor right = block(factors, 0, order(), middle, end)) {
      substitute(factors, Step.FORWARD, right, start, middle);
      eliminate(factors, right, start, middle, middle, order());
    }
    factor(middle, end);
  }

  /** Solves for some rows of the right-hand sides, with one triangle of the factors. */
  static void substitute(Tensor factors, Step direction, Tensor sides, long start, long end) {
    boolean isThinOnCpu =
        sides.shape().get(2) <= MAX_THIN_COLUMNS && sides.backend().usesCpuSchedule();
    if (end - start <= (isThinOnCpu ? MAX_THIN_SUBSTITUTION_ROWS : MAX_SUBSTITUTION_ROWS)) {
      Panels.run(direction, start, end, sides, factors);
      return;
    }
    long middle = Panels.middle(start, end);
    if (direction == Step.FORWARD) {
      substitute(factors, direction, sides, start, middle);
      eliminate(factors, sides, start, middle, middle, end);
      substitute(factors, direction, sides, middle, end);
    } else {
      substitute(factors, direction, sides, middle, end);
      eliminate(factors, sides, middle, end, start, middle);
      substitute(factors, direction, sides, start, middle);
    }
  }

  /** Subtracts the contribution of some solved rows from other rows. */
  private static void eliminate(
      Tensor factors, Tensor sides, long solved, long endSolved, long row, long endRow) {
    long columns = sides.shape().get(2);
    try (Tensor rest = block(sides, row, endRow, 0, columns);
        Tensor weights = block(factors, row, endRow, solved, endSolved);
        Tensor known = block(sides, solved, endSolved, 0, columns)) {
      MatrixProducts.subtractProduct(rest, weights, known);
    }
  }
}
