package org.ndcl.internal.spectral;

import java.util.ArrayList;
import java.util.List;

/**
 * The Householder QR decomposition of a matrix with no more columns than rows.
 *
 * @param rows the rows of the matrix
 * @param q the reflectors whose product is {@code Q}
 * @param r the square upper triangle
 */
record QrFactors(int rows, List<Reflector> q, Matrix r) {
  /** Overwrites the matrix. */
  static QrFactors of(Matrix a) {
    int n = a.columns();
    List<Reflector> q = new ArrayList<>(n);
    Matrix r = new Matrix(n, n, a.isComplex());
    for (int k = 0; k < n; k++) {
      Reflector reflector = Reflector.of(a.column(k), k);
      reflector.applyAdjointFromLeft(a, k + 1);
      q.add(reflector);
      r.set(k, k, reflector.image(), 0);
      for (int j = k + 1; j < n; j++) {
        r.set(k, j, a.real(k, j), a.imag(k, j));
      }
    }
    return new QrFactors(a.rows(), q, r);
  }

  /**
   * {@code Q} times a matrix of the size of {@code R}. If {@code isFull}, the remaining columns of
   * {@code Q} follow.
   */
  Matrix timesQ(Matrix square, boolean isFull) {
    return Reflector.applyAll(q, square.extended(rows, isFull ? rows : r.columns(), r.isComplex()));
  }
}
