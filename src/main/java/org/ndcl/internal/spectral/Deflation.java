package org.ndcl.internal.spectral;

import org.ndcl.core.LinalgException;

/**
 * Decides when a QR iteration may treat an off-diagonal element as zero, and bounds the iteration.
 *
 * <p>An element is compared with its neighbours, which preserves the small values of a graded
 * matrix. Rounding can keep it from ever getting so small, so an iteration that stalls compares it
 * with the whole matrix, which is still backward stable.
 */
final class Deflation {
  static final double EPSILON = 0x1p-52;

  /** Far enough above underflow that a matrix scaled to 1 can be divided by anything larger. */
  static final double TINY = 0x1p-900;

  private static final int STALL_SWEEPS = 30;
  private static final int MAX_SWEEPS = 1000;

  private final double norm;
  private int last = -1;
  private int sweeps;

  /** For a matrix whose largest element has the given magnitude. */
  Deflation(double norm) {
    this.norm = norm;
  }

  /** For a bidiagonal or symmetric tridiagonal matrix. */
  static Deflation of(double[] diagonal, double[] offDiagonal) {
    double norm = 0;
    for (int i = 0; i < diagonal.length; i++) {
      norm = Math.max(norm, Math.max(Math.abs(diagonal[i]), Math.abs(offDiagonal[i])));
    }
    return new Deflation(norm);
  }

  /** Counts one more sweep for the value at an index, and returns how many it has had. */
  int count(int index) {
    sweeps = index == last ? sweeps + 1 : 1;
    last = index;
    if (sweeps > MAX_SWEEPS) {
      throw new LinalgException("has a value that did not converge in " + MAX_SWEEPS + " sweeps");
    }
    return sweeps;
  }

  boolean isNegligible(double element, double neighbour, double otherNeighbour) {
    int stalls = sweeps / STALL_SWEEPS;
    double reference = Math.max(Math.abs(neighbour) + Math.abs(otherNeighbour), stalls * norm);
    return Math.abs(element) <= Math.max(EPSILON * reference, TINY);
  }

  /**
   * The off-diagonal element at which to divide a block of at least three rows: the negligible one
   * nearest to the middle, which is zeroed, or else the middle one. Dividing at a negligible
   * element keeps parts of different scales from losing digits to each other.
   */
  static int divide(double[] diagonal, double[] offDiagonal, int from, int to) {
    int middle = (from + to - 1) / 2;
    for (int step = 0; step < to - from - 2; step++) {
      int k = step % 2 == 0 ? middle - step / 2 : middle + step / 2 + 1;
      double neighbours = Math.abs(diagonal[k]) + Math.abs(diagonal[k + 1]);
      if (Math.abs(offDiagonal[k]) <= Math.max(EPSILON * neighbours, TINY)) {
        offDiagonal[k] = 0;
        return k;
      }
    }
    return middle;
  }

  /** The start of the unreduced block that ends at an index. Zeroes the element that bounds it. */
  int split(double[] diagonal, double[] offDiagonal, int end) {
    count(end);
    for (int k = end; k > 0; k--) {
      if (isNegligible(offDiagonal[k - 1], diagonal[k - 1], diagonal[k])) {
        offDiagonal[k - 1] = 0;
        return k;
      }
    }
    return 0;
  }
}
