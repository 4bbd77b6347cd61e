package org.ndcl.internal.spectral;

import java.util.Arrays;

/** Products with a panel of a real or complex matrix, a {@link ColumnGroup} at a time. */
final class ColumnProducts {
  static final int GROUP = ColumnGroup.SIZE;

  private ColumnProducts() {}

  /**
   * Adds {@code a[:, j] * weights[j]} to {@code sum}, for each column from {@code first} up to
   * {@code end}, in the rows from {@code from} up to {@code to}.
   */
  static void addCombination(
      Column sum, Matrix a, int first, int end, Column weights, int from, int to) {
    int j = first;
    for (; j + GROUP <= end; j += GROUP) {
      ColumnGroup real = new ColumnGroup(a, j, false);
      real.combine(sum.real, weights.real, 1, from, to);
      if (a.isComplex()) {
        ColumnGroup imag = new ColumnGroup(a, j, true);
        imag.combine(sum.real, weights.imag, -1, from, to);
        imag.combine(sum.imag, weights.real, 1, from, to);
        real.combine(sum.imag, weights.imag, 1, from, to);
      }
    }
    for (; j < end; j++) {
      sum.add(weights.real[j], weights.imag(j), a.column(j), from, to);
    }
  }

  /**
   * Adds {@code a[:, j]* x} to {@code sums[j]}, for each column from {@code first} up to {@code
   * end}, over the rows from {@code from} on.
   */
  static void addDots(Column sums, Matrix a, int first, int end, Column x, int from) {
    int to = a.rows();
    int j = first;
    for (; j + GROUP <= end; j += GROUP) {
      ColumnGroup real = new ColumnGroup(a, j, false);
      real.dot(sums.real, j, 1, x.real, from, to);
      if (a.isComplex()) {
        ColumnGroup imag = new ColumnGroup(a, j, true);
        imag.dot(sums.real, j, 1, x.imag, from, to);
        real.dot(sums.imag, j, 1, x.imag, from, to);
        imag.dot(sums.imag, j, -1, x.real, from, to);
      }
    }
    for (; j < end; j++) {
      Column column = a.column(j);
      sums.real[j] += column.realOfDot(x, from);
      if (a.isComplex()) {
        sums.imag[j] += column.imagOfDot(x, from);
      }
    }
  }

  /**
   * Adds {@code L R*} to a group of columns from {@code j} on, in the rows from {@code from} on.
   * The factors have an even number of columns.
   */
  static void addOuterProducts(Matrix a, int j, Matrix left, Matrix right, int from) {
    ColumnGroup real = new ColumnGroup(a, j, false);
    for (int k = 0; k < left.columns(); k += a.isComplex() ? 1 : 2) {
      Column x = left.column(k);
      Column y = right.column(k);
      if (a.isComplex()) {
        real.update(x.real, y.real, x.imag, y.imag, 1, from);
        new ColumnGroup(a, j, true).update(x.imag, y.real, x.real, y.imag, -1, from);
      } else {
        real.update(x.real, y.real, left.column(k + 1).real, right.column(k + 1).real, 1, from);
      }
    }
  }

  /** {@code c = a b} for real matrices. The result may share columns with {@code a}. */
  static void multiply(Rows a, Rows b, Rows c) {
    int terms = b.count();
    Matrix left = new Matrix(a.count(), terms, false);
    for (int k = 0; k < terms; k++) {
      System.arraycopy(a.matrix().column(k).real, a.from(), left.column(k).real, 0, a.count());
    }
    Column weights = new Column(terms, false);
    Column sum = new Column(a.count(), false);
    for (int j = 0; j < c.matrix().columns(); j++) {
      System.arraycopy(b.matrix().column(j).real, b.from(), weights.real, 0, terms);
      Arrays.fill(sum.real, 0);
      addCombination(sum, left, 0, terms, weights, 0, a.count());
      System.arraycopy(sum.real, 0, c.matrix().column(j).real, c.from(), c.count());
    }
  }
}
