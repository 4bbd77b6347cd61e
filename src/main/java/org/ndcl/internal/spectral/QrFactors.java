package org.ndcl.internal.spectral;

import static org.ndcl.internal.spectral.ColumnProducts.GROUP;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.ndcl.core.LinalgException;

/**
 * The Householder QR decomposition of a matrix with no more columns than rows. It halves the
 * columns recursively, so most reflectors are applied many at a time.
 */
public final class QrFactors {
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

  /**
   * Returns a system with one more row than columns, and the same least-squares solutions and
   * residuals as a tall one: its matrix, then its sides. The arguments are overwritten.
   *
   * @throws LinalgException if an element of the matrix is not finite, or one of R overflows
   */
  public static List<Matrix> shorten(Matrix a, Matrix sides) {
    int n = a.columns();
    int exponent = a.normalize(0);
    QrFactors qr = new QrFactors(a, Products.HOST);
    Matrix shortened = qr.r.extended(n + 1, n, a.isComplex());
    shortened.scalb(exponent);
    shortened.requireFinite();
    return List.of(shortened, qr.project(sides));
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

  /**
   * Returns right-hand sides in the basis of {@code Q}: a row for each column of {@code R}, and a
   * last one with the length of the rest. It overwrites them. A side that is not finite gives NaN.
   */
  public Matrix project(Matrix sides) {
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
    Matrix projection = new Matrix(n + 1, exponents.length, a.isComplex());
    for (int j = 0; j < exponents.length; j++) {
      Column side = sides.column(j);
      for (int i = 0; i < n; i++) {
        projection.set(i, j, side.get(i));
      }
      projection.set(n, j, side.norm(n), 0);
      projection.column(j).scalb(exponents[j]);
    }
    return projection;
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
