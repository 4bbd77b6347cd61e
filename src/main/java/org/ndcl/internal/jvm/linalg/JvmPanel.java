package org.ndcl.internal.jvm.linalg;

import static org.ndcl.internal.jvm.linalg.JvmMatrix.ZERO;
import static org.ndcl.internal.jvm.linalg.JvmMatrix.conjugate;

import java.util.Arrays;
import java.util.List;
import org.ndcl.core.Complex;
import org.ndcl.internal.backend.PanelPlan;
import org.ndcl.internal.backend.PanelPlan.Step;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * The panel steps of LU, Cholesky and QR, as in {@code panel.cl} on a CPU, with the same bits. They
 * work in place, so a tall panel need not fit the heap.
 */
public final class JvmPanel {
  private static final Complex ONE = new Complex(1, 0);

  /** The columns of one task, for the steps whose columns are independent. */
  private static final int TILE_COLUMNS = 32;

  private final PanelPlan plan;
  private final List<HostBytes> memory;
  private final long start;
  private final long end;
  private final long rows;
  private final int width;
  private final long tiles;

  private JvmPanel(PanelPlan plan) {
    this.plan = plan;
    this.memory = plan.operands().stream().map(operand -> operand.block().awaitBytes()).toList();
    this.start = plan.start();
    this.end = plan.end();
    this.rows = plan.rows();
    this.width = Math.toIntExact(end - start);
    this.tiles = plan.step().factors() ? 1 : (plan.columns() - 1) / TILE_COLUMNS + 1;
  }

  public static void run(PanelPlan plan) {
    JvmPanel panel = new JvmPanel(plan);
    long work = plan.step().work(plan.target().layout().shape(), plan.start(), plan.end());
    Parallel.forRanges(plan.matrices() * panel.tiles, work, panel::runTasks);
  }

  private void runTasks(long from, long to) {
    for (long task = from; task < to; task++) {
      long matrix = task / tiles;
      long column = task % tiles * TILE_COLUMNS;
      long endColumn = Math.min(column + TILE_COLUMNS, plan.columns());
      JvmMatrix target = operand(0, matrix);
      JvmMatrix second = operand(1, matrix);
      switch (plan.step()) {
        case LU -> report(operand(2, matrix), matrix, lu(target, second));
        case CHOLESKY -> report(second, matrix, cholesky(target));
        case HOUSEHOLDER -> householder(target, second, operand(2, matrix));
        case SWAP -> swap(target, second, column, endColumn);
        case FORWARD, BACKWARD -> substitute(target, second, column, endColumn);
      }
    }
  }

  private JvmMatrix operand(int number, long matrix) {
    return new JvmMatrix(plan.operands().get(number), memory.get(number), matrix);
  }

  private void report(JvmMatrix status, long matrix, boolean failed) {
    if (failed || start == 0) {
      status.setLong(0, failed ? matrix : PanelPlan.NO_FAILURE);
    }
  }

  /** Factors the panel with partial pivoting, and returns whether a pivot was zero. */
  private boolean lu(JvmMatrix a, JvmMatrix pivots) {
    boolean failed = false;
    Complex[] weights = new Complex[width];
    for (long j = start; j < end; j++) {
      int terms = (int) (j - start);
      for (int k = 0; k < terms; k++) {
        weights[k] = a.get(start + k, j);
      }
      subtractEarlierColumns(a, j, weights);
      long chosen = largestRow(a, j, j);
      pivots.setLong(j, chosen);
      a.swapRows(j, chosen, 0, plan.columns());
      Complex pivot = a.get(j, j);
      boolean isZero = a.size(pivot) == 0;
      failed |= isZero;
      for (long i = j + 1; i < rows && !isZero; i++) {
        a.set(i, j, a.over(a.get(i, j), pivot));
      }
      for (int k = 0; k < terms; k++) {
        weights[k] = a.get(j, start + k);
      }
      for (long k = j + 1; k < end; k++) {
        a.set(j, k, a.minusAlongColumn(a.get(j, k), start, k, 1, weights, terms));
      }
    }
    return failed;
  }

  /** Factors the panel, and returns whether a pivot was zero or negative. */
  private boolean cholesky(JvmMatrix a) {
    boolean failed = false;
    Complex[] weights = new Complex[width];
    for (long j = start; j < end; j++) {
      for (int k = 0; k < j - start; k++) {
        weights[k] = conjugate(a.get(j, start + k));
      }
      subtractEarlierColumns(a, j, weights);
      double pivot = a.get(j, j).real();
      failed |= pivot <= 0;
      double root = a.sqrt(pivot);
      a.set(j, j, new Complex(root, 0));
      for (long i = j + 1; i < rows; i++) {
        a.set(i, j, a.over(a.get(i, j), root));
      }
    }
    for (long i = 0; i < end; i++) {
      for (long j = Math.max(i + 1, start); j < end; j++) {
        a.set(i, j, ZERO);
      }
    }
    return failed;
  }

  private void subtractEarlierColumns(JvmMatrix a, long column, Complex[] weights) {
    for (long i = column; i < rows; i++) {
      a.set(
          i, column, a.minusAlongRow(a.get(i, column), i, start, weights, (int) (column - start)));
    }
  }

  /** The first row, from {@code from} on, that holds a column's largest element. NaN is largest. */
  private long largestRow(JvmMatrix a, long from, long column) {
    long best = from;
    double largest = 0;
    for (long i = from; i < rows; i++) {
      double size = a.size(a.get(i, column));
      if (Double.compare(size, largest) > 0) {
        best = i;
        largest = size;
      }
    }
    return best;
  }

  private void householder(JvmMatrix a, JvmMatrix v, JvmMatrix t) {
    Complex[] dots = new Complex[width];
    for (int j = 0; j < width; j++) {
      long column = start + j;
      Complex tau = reflect(a, v, column);
      for (int k = 0; k < width; k++) {
        Complex dot = v.dot(column, k <= j ? v : a, start + k, column, rows);
        dots[k] = k < j ? conjugate(dot) : a.times(dot, conjugate(tau));
      }
      for (long i = column; i < rows && a.size(tau) != 0; i++) {
        Complex element = v.get(i, column);
        for (int k = j + 1; k < width; k++) {
          a.set(i, start + k, a.minus(a.get(i, start + k), a.times(element, dots[k])));
        }
      }
      for (int i = 0; i < j; i++) {
        Complex[] weights = Arrays.copyOfRange(dots, i, j);
        t.set(i, j, t.times(t.minusAlongRow(ZERO, i, i, weights, j - i), tau));
        v.set(start + i, column, ZERO);
      }
      t.set(j, j, tau);
    }
  }

  /**
   * Clears a column below the diagonal, leaves the reflection's vector in V, and returns its tau.
   * The column is scaled first, so that no square overflows or vanishes.
   */
  private Complex reflect(JvmMatrix a, JvmMatrix v, long j) {
    Complex head = a.get(j, j);
    double largest = j + 1 < rows ? a.size(a.get(largestRow(a, j + 1, j), j)) : 0;
    boolean isIdentity = largest == 0 && head.imag() == 0;
    double scale = a.scaleFor(Math.max(largest, a.size(head)));
    for (long i = j + 1; i < rows; i++) {
      v.set(i, j, a.times(a.get(i, j), scale));
      a.set(i, j, ZERO);
    }
    Complex alpha = a.times(head, scale);
    double norm = a.sqrt(a.plus(a.squaredModulus(alpha), v.dot(j, v, j, j + 1, rows)).real());
    Complex beta = new Complex(-Math.copySign(norm, alpha.real()), 0);
    Complex divisor = a.minus(alpha, beta);
    v.set(j, j, ONE);
    for (long i = j + 1; i < rows && !isIdentity; i++) {
      v.set(i, j, v.over(v.get(i, j), divisor));
    }
    a.set(j, j, isIdentity ? head : new Complex(a.over(beta, scale).real(), 0));
    return isIdentity ? ZERO : a.over(a.minus(beta, alpha), beta.real());
  }

  private void swap(JvmMatrix b, JvmMatrix pivots, long from, long to) {
    for (long i = start; i < end; i++) {
      b.swapRows(i, pivots.getLong(i), from, to);
    }
  }

  private void substitute(JvmMatrix b, JvmMatrix factors, long from, long to) {
    boolean isBackward = plan.step() == Step.BACKWARD;
    Complex[] weights = new Complex[width];
    long first = isBackward ? end - 1 : start;
    int direction = isBackward ? -1 : 1;
    for (int solved = 0; solved < width; solved++) {
      long i = first + (long) solved * direction;
      for (int k = 0; k < solved; k++) {
        weights[k] = factors.get(i, first + (long) k * direction);
      }
      for (long j = from; j < to; j++) {
        Complex rest = b.minusAlongColumn(b.get(i, j), first, j, direction, weights, solved);
        b.set(i, j, isBackward ? b.over(rest, factors.get(i, i)) : rest);
      }
    }
  }
}
