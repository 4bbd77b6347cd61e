package org.ndcl.internal.spectral;

import java.util.stream.IntStream;

/**
 * Balances a matrix by Parlett and Reinsch's exact similarity transform, which makes eigenvalues
 * less sensitive to rounding. A permutation moves isolated eigenvalues to the ends of the diagonal,
 * and scaling by powers of two gives each remaining row about the norm of its column.
 */
final class Balancing {
  private static final int MAX_PASSES = 100;

  /** A step must shrink the two norms to this share of their sum. */
  private static final double WORTHWHILE = 0.95;

  /** For each row and column of the balanced matrix, its index in the original. */
  private final int[] origin;

  private final int[] exponents;
  private final Matrix balanced;
  private int first;
  private int last;

  Balancing(Matrix a) {
    int n = a.rows();
    origin = IntStream.range(0, n).toArray();
    exponents = new int[n];
    last = n - 1;
    boolean isolating = true;
    while (isolating) {
      isolating = isolateOne(a);
    }
    balanced = new Matrix(n, n, a.isComplex());
    for (int j = 0; j < n; j++) {
      for (int i = 0; i < n; i++) {
        balanced.set(i, j, a.get(origin[i], origin[j]));
      }
    }
    boolean scaling = true;
    for (int pass = 0; scaling && pass < MAX_PASSES; pass++) {
      scaling = false;
      for (int k = first; k <= last; k++) {
        scaling |= scale(k);
      }
    }
  }

  Matrix balanced() {
    return balanced;
  }

  /** Maps an eigenvector of the balanced matrix back to the original, with elements below 2. */
  void restore(Column vector, Column restored) {
    int largest = Integer.MIN_VALUE;
    for (int i = 0; i < origin.length; i++) {
      if (vector.size(i) > 0) {
        largest = Math.max(largest, Math.getExponent(vector.size(i)) + exponents[i]);
      }
    }
    for (int i = 0; i < origin.length; i++) {
      restored.set(origin[i], vector.get(i));
      restored.scalb(origin[i], exponents[i] - largest);
    }
  }

  private boolean isolateOne(Matrix a) {
    for (int k = last; k >= first; k--) {
      if (isZeroOffDiagonal(a, k, true)) {
        swap(k, last--);
        return true;
      }
    }
    for (int k = first; k <= last; k++) {
      if (isZeroOffDiagonal(a, k, false)) {
        swap(k, first++);
        return true;
      }
    }
    return false;
  }

  private boolean isZeroOffDiagonal(Matrix a, int k, boolean inRow) {
    for (int i = first; i <= last; i++) {
      if (i != k && (inRow ? a.size(origin[k], origin[i]) : a.size(origin[i], origin[k])) != 0) {
        return false;
      }
    }
    return true;
  }

  private void swap(int one, int other) {
    int moved = origin[one];
    origin[one] = origin[other];
    origin[other] = moved;
  }

  /**
   * Scales row and column k if that is worthwhile. The norms include the diagonal, because
   * balancing elements that are small beside it makes the eigenvectors inaccurate.
   */
  private boolean scale(int k) {
    double ofColumn = balanced.column(k).norm();
    double ofRow = balanced.conjugateOfRow(k).norm();
    int step = (Math.getExponent(ofRow) - Math.getExponent(ofColumn)) / 2;
    if (Math.scalb(ofColumn, step) + Math.scalb(ofRow, -step) >= WORTHWHILE * (ofColumn + ofRow)) {
      return false;
    }
    for (int i = 0; i < origin.length; i++) {
      if (i != k) {
        balanced.column(k).scalb(i, step);
        balanced.column(i).scalb(k, -step);
      }
    }
    exponents[k] += step;
    return true;
  }
}
