package org.ndcl.internal.jvm.linalg;

import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.util.Parallel;

/** The panel steps of LU, Cholesky and QR, as in {@code panel.cl} on a CPU, with the same bits. */
public final class JvmPanel implements Parallel.Range {
  /** The columns of one task, for the steps whose columns are independent. */
  private static final int TILE_COLUMNS = 32;

  private final PanelPlan plan;
  private final long tiles;

  private JvmPanel(PanelPlan plan) {
    this.plan = plan;
    this.tiles = plan.step().factors() ? 1 : (plan.columns() - 1) / TILE_COLUMNS + 1;
  }

  public static void run(PanelPlan plan) {
    JvmPanel panel = new JvmPanel(plan);
    long work = plan.step().work(plan.target().layout().shape(), plan.start(), plan.end());
    Parallel.forRanges(plan.matrices() * panel.tiles, work, panel);
  }

  @Override
  public void run(long from, long to) {
    try (Elimination elimination = elimination()) {
      for (long task = from; task < to; task++) {
        long matrix = task / tiles;
        long column = task % tiles * TILE_COLUMNS;
        long endColumn = Math.min(column + TILE_COLUMNS, plan.columns());
        switch (plan.step()) {
          case LU -> report(plan.operands().get(2), matrix, elimination.lu(matrix));
          case CHOLESKY -> report(plan.operands().get(1), matrix, elimination.cholesky(matrix));
          case HOUSEHOLDER -> JvmHouseholder.run(plan, matrix);
          case SWAP -> elimination.swap(matrix, column, endColumn);
          case FORWARD, BACKWARD -> elimination.substitute(matrix, column, endColumn);
        }
      }
    }
  }

  private Elimination elimination() {
    return switch (plan.type()) {
      case FLOAT64 -> new DoubleElimination(plan);
      case FLOAT32 -> new FloatElimination(plan);
      case COMPLEX128 -> new ComplexDoubleElimination(plan);
      default -> new ComplexFloatElimination(plan);
    };
  }

  private void report(Operand status, long matrix, boolean failed) {
    if (failed || plan.start() == 0) {
      long at = PanelPlan.position(status, matrix, 0, 0) * Long.BYTES;
      status.block().awaitBytes().putLong(at, failed ? matrix : PanelPlan.NO_FAILURE);
    }
  }
}
