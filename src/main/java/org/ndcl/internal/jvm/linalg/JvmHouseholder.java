package org.ndcl.internal.jvm.linalg;

import static org.ndcl.internal.jvm.linalg.JvmMatrix.ZERO;
import static org.ndcl.internal.jvm.linalg.JvmMatrix.conjugate;

import java.util.Arrays;
import org.ndcl.core.Complex;
import org.ndcl.internal.backend.PanelPlan;

/** The panel step of QR. It works in place, so a tall panel need not fit the heap. */
final class JvmHouseholder {
  private static final Complex ONE = new Complex(1, 0);

  private final long start;
  private final long rows;
  private final int width;

  private JvmHouseholder(PanelPlan plan) {
    this.start = plan.start();
    this.rows = plan.rows();
    this.width = Math.toIntExact(plan.end() - start);
  }

  static void run(PanelPlan plan, long matrix) {
    new JvmHouseholder(plan)
        .factor(
            new JvmMatrix(plan.target(), matrix),
            new JvmMatrix(plan.operands().get(1), matrix),
            new JvmMatrix(plan.operands().get(2), matrix));
  }

  private void factor(JvmMatrix a, JvmMatrix v, JvmMatrix t) {
    Complex[] dots = new Complex[width];
    for (int j = 0; j < width; j++) {
      long column = start + j;
      Complex tau = reflect(a, v, column);
      for (int k = 0; k < width; k++) {
        Complex dot = v.dot(column, k <= j ? v : a, start + k, column, rows);
        dots[k] = k < j ? conjugate(dot) : a.times(dot, conjugate(tau));
      }
      for (long i = column; i < rows && a.size(tau) != 0; i++) {
        a.subtractFromRow(i, start, v.get(i, column), dots, j + 1);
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
    double largest = largestSize(a, j + 1, j);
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

  /** The size of a column's largest element from a row on, or NaN if one is. */
  private double largestSize(JvmMatrix a, long from, long column) {
    double largest = 0;
    for (long i = from; i < rows; i++) {
      largest = Math.max(largest, a.size(a.get(i, column)));
    }
    return largest;
  }
}
