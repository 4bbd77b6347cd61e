package org.ndcl.internal.spectral;

import java.util.List;
import org.apache.commons.math3.complex.Complex;

/**
 * Householder's unitary matrix {@code H = I - tau v v*}.
 *
 * @param from the first index at which {@code v} is not zero
 * @param image the real number that {@code H*} leaves at that index of the vector it was made for
 */
record Reflector(Column v, int from, Complex tau, double image) {
  /** The reflector whose adjoint makes {@code x[from]} real, and all later elements zero. */
  static Reflector of(Column x, int from) {
    Column v = x.tail(from);
    if (v.largest(from + 1) == 0 && v.imag(from) == 0) {
      return new Reflector(v, from, Complex.ZERO, v.real[from]);
    }
    // Scale first: the remainder of a low-rank matrix shrinks each step, until its squares
    // underflow.
    int exponent = Math.getExponent(v.largest(from));
    v.scalb(-exponent);
    double image = -Math.copySign(Math.sqrt(v.dot(v, from).getReal()), v.real[from]);
    Complex pivot = v.get(from).subtract(image);
    v.multiply(pivot.reciprocal());
    v.set(from, Complex.ONE);
    return new Reflector(v, from, pivot.divide(-image), Math.scalb(image, exponent));
  }

  /** Multiplies a matrix from the left by the product of the reflectors, and returns it. */
  static Matrix applyAll(List<Reflector> reflectors, Matrix a) {
    for (int k = reflectors.size() - 1; k >= 0; k--) {
      Reflector reflector = reflectors.get(k);
      reflector.reflectColumns(reflector.tau, a, 0);
    }
    return a;
  }

  /** {@code a = H* a}, from one column on. */
  void applyAdjointFromLeft(Matrix a, int firstColumn) {
    reflectColumns(tau.conjugate(), a, firstColumn);
  }

  /** {@code a = a H}, from one row on. */
  void applyFromRight(Matrix a, int firstRow) {
    if (isIdentity()) {
      return;
    }
    Column product = new Column(a.rows(), a.isComplex());
    for (int j = from; j < a.columns(); j++) {
      product.add(v.get(j), a.column(j), firstRow, a.rows());
    }
    for (int j = from; j < a.columns(); j++) {
      a.column(j).add(tau.multiply(v.get(j).conjugate()).negate(), product, firstRow, a.rows());
    }
  }

  /** {@code a = H* a H} for the lower half of a Hermitian matrix, past {@code from}. */
  void applyToHermitian(Matrix a) {
    if (isIdentity()) {
      return;
    }
    int n = a.rows();
    Column w = new Column(n, a.isComplex());
    for (int j = from; j < n; j++) {
      w.add(v.get(j), a.column(j), j, n);
      w.set(j, w.get(j).add(a.column(j).dot(v, j + 1)));
    }
    w.multiply(tau);
    w.add(tau.multiply(w.dot(v, from)).multiply(-0.5), v, from, n);
    for (int j = from; j < n; j++) {
      a.column(j).add(w.get(j).conjugate().negate(), v, j, n);
      a.column(j).add(v.get(j).conjugate().negate(), w, j, n);
    }
  }

  private void reflectColumns(Complex factor, Matrix a, int firstColumn) {
    if (isIdentity()) {
      return;
    }
    for (int j = firstColumn; j < a.columns(); j++) {
      Column column = a.column(j);
      column.add(factor.multiply(v.dot(column, from)).negate(), v, from, a.rows());
    }
  }

  private boolean isIdentity() {
    return tau.getReal() == 0;
  }
}
