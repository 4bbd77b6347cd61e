package org.ndcl.internal.spectral;

import org.apache.commons.math3.complex.Complex;

/**
 * Householder's unitary matrix {@code H = I - tau v v*}.
 *
 * @param from the first index at which {@code v} is not zero
 * @param image the real number that {@code H*} leaves at that index of the vector it was made for
 */
record Reflector(Column v, int from, Complex tau, double image) {
  /**
   * The reflector whose adjoint makes {@code x[from]} real, and all later elements zero. Its {@code
   * v} overwrites {@code x}, which belongs to a matrix that is scaled to 1.
   */
  static Reflector of(Column x, int from) {
    x.clear(0, from);
    if (x.isZero(from + 1) && x.imag(from) == 0) {
      return new Reflector(x, from, Complex.ZERO, x.real[from]);
    }
    int exponent = 0;
    double squares = x.realOfDot(x, from);
    if (squares < Column.MIN_SQUARES) {
      // The remainder of a low-rank matrix shrinks each step, until its squares underflow.
      exponent = Math.getExponent(x.largest(from));
      x.scalb(-exponent);
      squares = x.realOfDot(x, from);
    }
    double image = -Math.copySign(Math.sqrt(squares), x.real[from]);
    Complex pivot = x.get(from).subtract(image);
    x.multiply(pivot.reciprocal());
    x.set(from, Complex.ONE);
    return new Reflector(x, from, pivot.divide(-image), Math.scalb(image, exponent));
  }

  /**
   * {@code a = H a} or {@code a = H* a}, for the columns from {@code first} up to {@code end}. The
   * same elements of {@code scratch} are overwritten.
   */
  void applyFromLeft(Matrix a, int first, int end, boolean isAdjoint, Column scratch) {
    if (isIdentity()) {
      return;
    }
    double real = -tau.getReal();
    double imag = isAdjoint ? tau.getImaginary() : -tau.getImaginary();
    scratch.clear(first, end);
    ColumnProducts.addDots(scratch, a, first, end, v, from);
    for (int j = first; j < end; j++) {
      double x = scratch.real[j];
      double y = -scratch.imag(j);
      a.column(j).add(real * x - imag * y, real * y + imag * x, v, from, a.rows());
    }
  }

  /** {@code a = a H}. */
  void applyFromRight(Matrix a) {
    if (isIdentity()) {
      return;
    }
    Column product = new Column(a.rows(), a.isComplex());
    ColumnProducts.addCombination(product, a, from, a.columns(), v, 0, a.rows());
    for (int j = from; j < a.columns(); j++) {
      a.column(j).add(tau.multiply(v.get(j).conjugate()).negate(), product, 0, a.rows());
    }
  }

  boolean isIdentity() {
    return tau.getReal() == 0;
  }
}
