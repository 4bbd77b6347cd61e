package org.ndcl.internal.spectral;

import java.util.Arrays;
import org.apache.commons.math3.complex.Complex;

/**
 * Diagonalises a real upper bidiagonal matrix, by implicit QR or by Gu and Eisenstat's divide and
 * conquer. A block of rows has one more column than rows, unless it is the last block.
 *
 * @param diagonal becomes the singular values, in no order
 * @param above as long as the diagonal, with a last element of 0
 * @param left an identity that becomes the left vectors; it has no rows if none are wanted
 * @param right the same for the right vectors
 */
@SuppressWarnings("ArrayRecordComponent")
record Bidiagonal(double[] diagonal, double[] above, Matrix left, Matrix right) {
  void diagonalize(Division division) {
    if (division.suits(left.rows())) {
      diagonalize(0, diagonal.length, division);
    } else {
      iterate();
    }
  }

  /**
   * The block is two smaller ones and a row between them. An extra column ends as a vector of the
   * null space.
   */
  private void diagonalize(int from, int to, Division division) {
    int end = Math.min(to + 1, diagonal.length);
    if (division.isLeaf(to - from)) {
      diagonalizeLeaf(from, to, end - from);
      return;
    }
    int row = Deflation.divide(diagonal, above, from, to);
    division.solveBoth(
        to - from, part -> diagonalize(from, row, part), part -> diagonalize(row + 1, to, part));
    double[] z = new double[to - from];
    for (int j = from; j < to; j++) {
      z[j - from] =
          j <= row ? diagonal[row] * right.real(row, j) : above[row] * right.real(row + 1, j);
    }
    if (end > to) {
      Rotation g = Rotation.of(z[row - from], above[row] * right.real(row + 1, to));
      g.applyToColumns(right, row, to, from, end);
      z[row - from] = g.length();
    } else if (z[row - from] < 0) {
      right.column(row).multiply(Complex.ONE.negate());
      z[row - from] = -z[row - from];
    }
    diagonal[row] = 0;
    new Merge(diagonal, z, row, new Rows(right, from, end), new Rows(left, from, to))
        .run(division.products());
  }

  private void diagonalizeLeaf(int from, int to, int columns) {
    int rows = to - from;
    Bidiagonal leaf =
        new Bidiagonal(
            Arrays.copyOfRange(diagonal, from, to),
            Arrays.copyOfRange(above, from, to),
            Matrix.identity(rows, rows, false),
            Matrix.identity(columns, columns, false));
    if (columns > rows) {
      leaf.clearExtraColumn();
    }
    leaf.iterate();
    System.arraycopy(leaf.diagonal, 0, diagonal, from, rows);
    left.setDiagonalBlock(from, leaf.left);
    right.setDiagonalBlock(from, leaf.right);
  }

  /** Rotations from the right chase the extra column's one element up and out. */
  private void clearExtraColumn() {
    int extra = diagonal.length;
    Rotation g = Rotation.of(0, -1);
    for (int k = extra - 1; k >= 0; k--) {
      double bulge = -g.s() * above[k];
      above[k] *= g.c();
      g = Rotation.of(diagonal[k], bulge);
      diagonal[k] = g.length();
      g.applyToColumns(right, k, extra, 0, right.rows());
    }
  }

  private void iterate() {
    Deflation deflation = Deflation.of(diagonal, above);
    for (int last = diagonal.length - 1; last >= 0; ) {
      int first = deflation.split(diagonal, above, last);
      if (first == last) {
        if (diagonal[last] < 0) {
          right.column(last).multiply(Complex.ONE.negate());
        }
        diagonal[last] = Math.abs(diagonal[last]);
        last--;
      } else if (clearsDiagonalElement(deflation, first, last)) {
        sweepWithoutShift(first, last);
      } else {
        sweep(first, last);
      }
    }
  }

  private boolean clearsDiagonalElement(Deflation deflation, int first, int last) {
    for (int k = first; k <= last; k++) {
      if (deflation.isNegligible(diagonal[k], above[k], k > first ? above[k - 1] : 0)) {
        diagonal[k] = 0;
        return true;
      }
    }
    return false;
  }

  private void sweep(int first, int last) {
    double shift = shift(last);
    double top = diagonal[first];
    double x = (Math.abs(top) - shift) * (Math.signum(top) + shift / top);
    double bulge = above[first];
    for (int k = first; k < last; k++) {
      Rotation g = Rotation.of(x, bulge);
      if (k > first) {
        above[k - 1] = g.length();
      }
      double beside = g.c() * above[k] - g.s() * diagonal[k];
      double next = g.c() * diagonal[k + 1];
      Rotation h = Rotation.of(g.c() * diagonal[k] + g.s() * above[k], g.s() * diagonal[k + 1]);
      diagonal[k] = h.length();
      diagonal[k + 1] = h.c() * next - h.s() * beside;
      x = h.c() * beside + h.s() * next;
      bulge = h.s() * above[k + 1];
      above[k + 1] *= h.c();
      g.applyToColumns(right, k);
      h.applyToColumns(left, k);
    }
    above[last - 1] = x;
  }

  /** Demmel and Kahan's sweep. It moves a zero on the diagonal to the end, and splits it off. */
  private void sweepWithoutShift(int first, int last) {
    Rotation g = Rotation.of(1, 0);
    Rotation h = g;
    for (int k = first; k < last; k++) {
      g = Rotation.of(diagonal[k] * g.c(), above[k]);
      if (k > first) {
        above[k - 1] = h.s() * g.length();
      }
      h = Rotation.of(h.c() * g.length(), diagonal[k + 1] * g.s());
      diagonal[k] = h.length();
      g.applyToColumns(right, k);
      h.applyToColumns(left, k);
    }
    double end = diagonal[last] * g.c();
    diagonal[last] = end * h.c();
    above[last - 1] = end * h.s();
  }

  /** The smaller singular value of the last 2 x 2 block. */
  private double shift(int last) {
    double a = Math.abs(diagonal[last - 1]);
    double b = above[last - 1];
    double d = Math.abs(diagonal[last]);
    double larger = (Math.hypot(a + d, b) + Math.hypot(a - d, b)) / 2;
    return a / larger * d;
  }
}
