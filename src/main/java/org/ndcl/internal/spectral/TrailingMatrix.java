package org.ndcl.internal.spectral;

import static org.ndcl.internal.spectral.ColumnProducts.GROUP;
import static org.ndcl.internal.spectral.ColumnProducts.addCombination;
import static org.ndcl.internal.spectral.ColumnProducts.addDots;
import static org.ndcl.internal.spectral.ColumnProducts.addOuterProducts;

import org.apache.commons.math3.complex.Complex;
import org.ndcl.internal.util.Parallel;

/**
 * What is left of a matrix during its reduction to tridiagonal or bidiagonal form, held as {@code A
 * + L R*}. Each step's update joins {@code L} and {@code R}, and a block of updates is added to
 * {@code A} at once. So a step reads {@code A} once, on all cores, and only some steps write it.
 *
 * <p>The size alone decides how the columns are shared out, so the bits do not depend on the cores.
 */
final class TrailingMatrix {
  /** The terms of a block. More would save little traffic, and cost each step serial work. */
  private static final int BLOCK = 8;

  /** Each share has a sum of its own to clear and add, which fewer columns would not repay. */
  private static final int MIN_SHARE_COLUMNS = 128;

  private static final int MAX_SHARES = 64;

  /** Starting a panel's loops takes as long as so many of its square blocks. */
  private static final int PANEL_OVERHEAD = 16;

  /** Adds a panel's part of a product to a sum. */
  private interface PanelWork {
    void run(int first, int end, Column sum);
  }

  private final Matrix a;
  private final Column[] leftColumns = new Column[BLOCK];
  private final Column[] rightColumns = new Column[BLOCK];
  private final Matrix left;
  private final Matrix right;
  private final Column weights;
  private final Column[] partialSums;
  private int terms;

  TrailingMatrix(Matrix a) {
    this.a = a;
    this.left = new Matrix(a.rows(), a.isComplex(), leftColumns);
    this.right = new Matrix(a.columns(), a.isComplex(), rightColumns);
    this.weights = new Column(BLOCK, a.isComplex());
    this.partialSums = new Column[shares(a.columns()) - 1];
    for (int i = 0; i < partialSums.length; i++) {
      partialSums[i] = new Column(a.rows(), a.isComplex());
    }
  }

  /** Adds {@code x y*}. Neither vector may change afterwards. A step adds two such terms. */
  void add(Column x, Column y) {
    leftColumns[terms] = x;
    rightColumns[terms++] = y;
  }

  /**
   * The first column from its diagonal element down, which then no longer belongs to the matrix.
   */
  Column takeColumn(int k) {
    addTerms(a.column(k), k, k, terms);
    return a.column(k);
  }

  /** Adds column {@code k}, from its diagonal element down, to a vector. */
  void addColumnTo(Column sum, int k) {
    sum.add(Complex.ONE, a.column(k), k, a.rows());
    addTerms(sum, k, k, terms);
  }

  /** The product with a vector, in the rows and columns from an index on. */
  Column times(Column x, int from) {
    Column product = new Column(a.rows(), a.isComplex());
    addCombination(product, a, from, a.columns(), x, from, a.rows());
    addTermsTimes(product, left, right, x, from);
    return product;
  }

  /** The same for a Hermitian matrix, of which only the lower half is kept. */
  Column hermitianTimes(Column x, int from) {
    Column product =
        sweep(
            from,
            true,
            takeBlock(),
            (first, end, sum) -> {
              mirror(first, end);
              addDots(sum, a, first, end, x, first);
              addCombination(sum, a, first, end, x, end, a.rows());
            });
    addTermsTimes(product, left, right, x, from);
    return product;
  }

  /**
   * Applies a reflector's adjoint from the left, and fills a zero vector with the conjugate of the
   * first row that results. Returns the product of the later rows with that vector. Each element of
   * the row depends on one column, so both steps take a panel while it is in the cache (Howell,
   * Demmel, Fulton, Hammarling and Marmol, 2008).
   */
  Column reflectAndMultiplyByRow(Reflector reflector, Column row) {
    int k = reflector.from();
    int n = a.columns();
    boolean isDue = takeBlock();
    Column y = new Column(n, a.isComplex());
    addTermsTimes(y, right, left, reflector.v(), k);
    for (int i = 0; i < terms; i++) {
      weights.set(i, left.real(k, i), -left.imag(k, i));
    }
    addCombination(row, right, 0, terms, weights, k + 1, n);
    Complex factor = reflector.tau().negate();
    Column product =
        sweep(
            k + 1,
            false,
            isDue,
            (first, end, sum) -> {
              addDots(y, a, first, end, reflector.v(), k);
              for (int j = first; j < end; j++) {
                double real = factor.getReal() * y.real[j] - factor.getImaginary() * y.imag(j);
                double imag = factor.getReal() * y.imag(j) + factor.getImaginary() * y.real[j];
                y.set(j, real, imag);
                row.set(j, row.real[j] + a.real(k, j) + real, row.imag(j) - a.imag(k, j) + imag);
              }
              addCombination(sum, a, first, end, row, k + 1, a.rows());
            });
    add(reflector.v(), y);
    addTermsTimes(product, left, right, row, k + 1);
    return product;
  }

  /** Whether the block is full. If so it counts as empty, and the next sweep must add it to A. */
  private boolean takeBlock() {
    boolean isDue = terms == BLOCK;
    terms %= BLOCK;
    return isDue;
  }

  /**
   * Works through the panels from a column on, and returns their sum. Each panel first gets the
   * block if that is due: from its diagonal down, or else from the row before the first column.
   * Shares move little from step to step, and so mostly stay in one core's cache.
   */
  private Column sweep(int firstColumn, boolean isLowerHalf, boolean isDue, PanelWork work) {
    int shares = shares(a.columns() - firstColumn);
    int panels = (a.columns() - firstColumn + GROUP - 1) / GROUP;
    Column total = new Column(a.rows(), a.isComplex());
    Parallel.forShares(
        shares,
        Parallel.THREADS,
        share -> {
          Column sum = share == 0 ? total : partialSums[share - 1];
          sum.clear(firstColumn, a.rows());
          int stop = panelsBefore(share + 1, shares, panels, isLowerHalf);
          for (int panel = panelsBefore(share, shares, panels, isLowerHalf);
              panel < stop;
              panel++) {
            int end = a.columns() - panel * GROUP;
            int first = Math.max(end - GROUP, firstColumn);
            if (isDue) {
              addBlock(first, end, isLowerHalf ? first : firstColumn - 1);
            }
            work.run(first, end, sum);
          }
        });
    for (int share = 1; share < shares; share++) {
      total.add(Complex.ONE, partialSums[share - 1], firstColumn, a.rows());
    }
    return total;
  }

  /** Divides the work evenly. Panels count from the last, which in a lower half is the shortest. */
  private static int panelsBefore(int share, int shares, int panels, boolean isLowerHalf) {
    double fraction = (double) share / shares;
    if (!isLowerHalf) {
      return (int) Math.round(panels * fraction);
    }
    double work = fraction * panels * (panels + 2.0 * PANEL_OVERHEAD);
    return (int) Math.round(Math.sqrt(work + PANEL_OVERHEAD * PANEL_OVERHEAD) - PANEL_OVERHEAD);
  }

  /** Only a sweep's first panel can be narrow, so one thread has the weights. */
  private void addBlock(int first, int end, int from) {
    if (end - first == GROUP) {
      addOuterProducts(a, first, left, right, from);
    } else {
      for (int j = first; j < end; j++) {
        addTerms(a.column(j), j, from, BLOCK);
      }
    }
  }

  private static int shares(int columns) {
    int shares = Integer.highestOneBit(columns / MIN_SHARE_COLUMNS);
    return shares == 0 ? 1 : Math.min(Math.max(shares, 2), MAX_SHARES);
  }

  /** Adds column {@code j} of the first terms of {@code L R*} to a vector, from a row on. */
  private void addTerms(Column sum, int j, int from, int count) {
    for (int i = 0; i < count; i++) {
      weights.set(i, right.real(j, i), -right.imag(j, i));
    }
    addCombination(sum, left, 0, count, weights, from, a.rows());
  }

  /** Adds {@code outer inner* x} to a vector, in the rows and columns from an index on. */
  private void addTermsTimes(Column sum, Matrix outer, Matrix inner, Column x, int from) {
    if (terms > 0) {
      weights.clear(0, terms);
      addDots(weights, inner, 0, terms, x, from);
      addCombination(sum, outer, 0, terms, weights, from, outer.rows());
    }
  }

  /**
   * Completes a Hermitian panel's block on the diagonal, so that its columns can start together.
   */
  private void mirror(int first, int end) {
    for (int j = first; j < end; j++) {
      Column column = a.column(j);
      for (int i = first; i < j; i++) {
        column.set(i, a.real(j, i), -a.imag(j, i));
      }
      column.set(j, column.real[j], 0);
    }
  }
}
