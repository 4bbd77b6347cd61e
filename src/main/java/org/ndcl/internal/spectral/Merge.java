package org.ndcl.internal.spectral;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The step of divide and conquer that joins two solved parts. In the basis of their vectors, the
 * matrix is {@code D + z z'} for an eigenproblem. For singular values it is {@code D} with {@code
 * z'} as its dividing row, where {@code D} has a zero.
 *
 * <p>A value deflates, and keeps its vectors, if its element of {@code z} is negligible, or if a
 * rotation can pass that element to a close value. The others go to a {@link SecularEquation}.
 */
final class Merge {
  private static final double TOLERANCE = 4 * Deflation.EPSILON;

  // The parts in whose rows a vector is not zero. In this order, those of each part are adjacent.
  private static final int UPPER = 0;
  private static final int BOTH = 1;
  private static final int LOWER = 2;

  private final double[] diagonal;
  private final double[] z;
  private final int from;
  private final int divider;
  private final Rows right;
  private final @Nullable Rows left;
  private final int[] supports;

  /**
   * @param diagonal the values of the whole matrix, of which the block's are replaced
   * @param z an element for each value of the block; that of a dividing row is not negative
   * @param divider the last row of the upper part, or the dividing row
   * @param right the block's rows of the eigenvectors or right vectors, which are replaced
   * @param left the same for the left vectors, or null for an eigenproblem
   */
  Merge(double[] diagonal, double[] z, int divider, Rows right, @Nullable Rows left) {
    this.diagonal = diagonal;
    this.z = z;
    this.from = right.from();
    this.divider = divider;
    this.right = right;
    this.left = left;
    this.supports = new int[z.length];
    Arrays.setAll(supports, i -> isDividingRow(i) ? BOTH : from + i <= divider ? UPPER : LOWER);
  }

  void run(Products products) {
    boolean isSingular = left != null;
    double length = new Column(z).norm();
    double scale = isSingular ? length : length * length;
    for (int i = 0; i < z.length; i++) {
      scale = Math.max(scale, z[i] == 0 ? 0 : Math.abs(diagonal[from + i]));
    }
    double tolerance = Math.max(TOLERANCE * scale, Deflation.TINY);
    int[] kept = deflate(tolerance, isSingular ? 1 : length);
    if (isSingular && kept.length == 1) {
      diagonal[divider] = Math.abs(z[divider - from]);
    } else if (kept.length > 0) {
      if (isSingular) {
        z[divider - from] = Math.max(z[divider - from], tolerance);
      }
      solve(kept, Math.getExponent(scale) & -2, products);
    }
  }

  /** Returns the values that do not deflate, in ascending order, with a dividing row's first. */
  private int[] deflate(double tolerance, double weight) {
    int[] kept = new int[z.length];
    int count = 0;
    for (int i : Ordering.ascending(z.length, j -> isDividingRow(j) ? -1 : diagonal[from + j])) {
      if (isDividingRow(i)) {
        kept[count++] = i;
      } else if (Math.abs(z[i]) * weight > tolerance) {
        if (left != null) {
          // The poles must be distinct, and the dividing row's is 0.
          diagonal[from + i] = Math.max(diagonal[from + i], tolerance);
        }
        if (count > 0
            && !isDividingRow(kept[count - 1])
            && absorbs(i, kept[count - 1], tolerance)) {
          count--;
        }
        kept[count++] = i;
      }
    }
    return Arrays.copyOf(kept, count);
  }

  /** Rotates a smaller value's element of z into a value's own, if that keeps D diagonal enough. */
  private boolean absorbs(int i, int smaller, double tolerance) {
    Rotation g = Rotation.of(z[i], z[smaller]);
    double gap = diagonal[from + i] - diagonal[from + smaller];
    if (Math.abs(gap * g.c() * g.s()) > tolerance) {
      return false;
    }
    z[i] = g.length();
    diagonal[from + i] -= gap * g.s() * g.s();
    diagonal[from + smaller] += gap * g.s() * g.s();
    supports[i] = supports[i] == supports[smaller] ? supports[i] : BOTH;
    g.applyToColumns(right.matrix(), from + i, from + smaller, from, right.to());
    if (left != null) {
      g.applyToColumns(left.matrix(), from + i, from + smaller, from, left.to());
    }
    return true;
  }

  /** The even exponent scales the block to 1. */
  private void solve(int[] kept, int exponent, Products products) {
    int count = kept.length;
    double[] poles = new double[count];
    double[] weights = new double[count];
    for (int i = 0; i < count; i++) {
      poles[i] = Math.scalb(diagonal[from + kept[i]], -exponent);
      weights[i] = Math.scalb(z[kept[i]], left == null ? -exponent / 2 : -exponent);
    }
    SecularEquation equation = new SecularEquation(poles, weights, left != null);
    int[] order = Ordering.ascending(count, i -> supports[kept[i]]);
    int[] columns = new int[count];
    for (int i = 0; i < count; i++) {
      columns[i] = from + kept[order[i]];
      diagonal[columns[i]] = Math.scalb(equation.root(i), exponent);
    }
    transform(right, columns, equation.vectors(order, false), products);
    if (left != null) {
      transform(left, columns, equation.vectors(order, true), products);
    }
  }

  /** Multiplies some columns by a matrix, with a product for each part that skips their zeros. */
  private void transform(Rows vectors, int[] columns, Matrix factor, Products products) {
    Matrix all = vectors.matrix().select(columns);
    for (boolean isUpper : new boolean[] {true, false}) {
      int skipped = isUpper ? LOWER : UPPER;
      int terms = (int) Arrays.stream(columns).filter(j -> supports[j - from] != skipped).count();
      int first = isUpper ? 0 : columns.length - terms;
      int top = isUpper ? from : divider + 1;
      int bottom = isUpper ? divider + 1 : vectors.to();
      if (terms > 0) {
        products.multiply(
            new Rows(all.slice(first, first + terms), top, bottom),
            new Rows(factor, first, first + terms),
            new Rows(all, top, bottom));
      }
    }
  }

  private boolean isDividingRow(int i) {
    return left != null && from + i == divider;
  }
}
