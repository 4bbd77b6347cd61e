package org.ndcl.internal.spectral;

import static org.ndcl.internal.spectral.ColumnProducts.GROUP;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.math3.complex.Complex;

/**
 * The Householder QR decomposition of a matrix with no more columns than rows. It halves the
 * columns recursively, so most reflectors are applied many at a time.
 */
public final class QrFactors {
  /**
   * Right-hand sides in the basis of {@code Q}.
   *
   * @param coordinates a row for each column of {@code R}
   * @param residuals one column, with the squared length of the rest of each side
   */
  public record Projection(Matrix coordinates, Matrix residuals) {}

  private final Matrix a;
  private final Products products;
  private final List<Reflector> q = new ArrayList<>();
  private final Matrix r;

  /** Overwrites the matrix. */
  QrFactors(Matrix a, Products products) {
    this.a = a;
    this.products = products;
    this.r = new Matrix(a.columns(), a.columns(), a.isComplex());
    factor(0, a.columns());
  }

  /** The square upper triangle. */
  Matrix r() {
    return r;
  }

  /**
   * {@code Q} times a matrix of the size of {@code R}. If {@code isFull}, the remaining columns of
   * {@code Q} follow.
   */
  Matrix timesQ(Matrix square, boolean isFull) {
    Matrix tall = square.extended(a.rows(), isFull ? a.rows() : a.columns(), a.isComplex());
    return new Reflectors(q).times(tall, products);
  }

  /** Overwrites the sides. One with an element that is not finite gives NaN. */
  public Projection project(Matrix sides) {
    int[] exponents = new int[sides.columns()];
    for (int j = 0; j < exponents.length; j++) {
      double largest = sides.column(j).largest(0);
      exponents[j] = Math.getExponent(largest);
      sides
          .column(j)
          .multiply(
              new Complex(Double.isFinite(largest) ? Math.scalb(1.0, -exponents[j]) : Double.NaN));
    }
    products.reflect(new Reflectors(q), true, sides);
    int n = a.columns();
    Matrix coordinates = new Matrix(n, exponents.length, a.isComplex());
    Matrix residuals = new Matrix(exponents.length, 1, false);
    for (int j = 0; j < exponents.length; j++) {
      Column side = sides.column(j);
      side.scalb(exponents[j]);
      for (int i = 0; i < n; i++) {
        coordinates.set(i, j, side.get(i));
      }
      residuals.set(j, 0, side.realOfDot(side, n), 0);
    }
    return new Projection(coordinates, residuals);
  }

  /** Clears some columns, to which all earlier reflectors have been applied. */
  private void factor(int first, int end) {
    if (end - first > 1) {
      int unit = end - first > GROUP ? GROUP : 1;
      int middle = first + (end - first + unit - 1) / unit / 2 * unit;
      factor(first, middle);
      products.reflect(new Reflectors(q.subList(first, middle)), true, a.slice(middle, end));
      factor(middle, end);
    } else if (end > first) {
      for (int i = 0; i < first; i++) {
        r.set(i, first, a.real(i, first), a.imag(i, first));
      }
      Reflector reflector = Reflector.of(a.column(first), first);
      r.set(first, first, reflector.image(), 0);
      q.add(reflector);
    }
  }
}
