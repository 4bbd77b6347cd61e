package org.ndcl.internal.spectral;

import org.apache.commons.math3.complex.Complex;

/**
 * A real or complex vector, with the algorithms' hot loops. Both operands of an operation are real,
 * or both complex. Real and imaginary parts are separate arrays, so that the JIT vectorises the
 * loops.
 */
final class Column {
  private static final double[] NONE = {};

  /** The most terms of a dot product that are added in sequence. */
  private static final int MAX_BLOCK = 256;

  final double[] real;

  /** Empty for a real vector. */
  final double[] imag;

  Column(int length, boolean isComplex) {
    this(new double[length], isComplex ? new double[length] : NONE);
  }

  private Column(double[] real, double[] imag) {
    this.real = real;
    this.imag = imag;
  }

  int length() {
    return real.length;
  }

  private boolean isComplex() {
    return imag.length > 0;
  }

  double imag(int index) {
    return isComplex() ? imag[index] : 0;
  }

  Complex get(int index) {
    return new Complex(real[index], imag(index));
  }

  void set(int index, Complex value) {
    set(index, value.getReal(), value.getImaginary());
  }

  /** A real vector drops the imaginary part. */
  void set(int index, double realPart, double imagPart) {
    real[index] = realPart;
    if (isComplex()) {
      imag[index] = imagPart;
    }
  }

  /** A copy with zeros before {@code from}. */
  Column tail(int from) {
    Column tail = new Column(length(), isComplex());
    System.arraycopy(real, from, tail.real, from, length() - from);
    if (isComplex()) {
      System.arraycopy(imag, from, tail.imag, from, length() - from);
    }
    return tail;
  }

  /** The larger magnitude of an element's two parts. */
  double size(int index) {
    return Math.max(Math.abs(real[index]), Math.abs(imag(index)));
  }

  /** The largest {@link #size} from an index on, or NaN if there is one. */
  double largest(int from) {
    double largest = 0;
    for (int i = from; i < real.length; i++) {
      largest = Math.max(largest, size(i));
    }
    return largest;
  }

  /** The Euclidean length, without overflow or underflow on the way. */
  double norm() {
    int exponent = Math.getExponent(largest(0));
    Column scaled = tail(0);
    scaled.scalb(-exponent);
    return Math.scalb(Math.sqrt(scaled.dot(scaled, 0).getReal()), exponent);
  }

  void scalb(int exponent) {
    for (int i = 0; i < real.length; i++) {
      scalb(i, exponent);
    }
  }

  void scalb(int index, int exponent) {
    set(index, Math.scalb(real[index], exponent), Math.scalb(imag(index), exponent));
  }

  void multiply(Complex factor) {
    double a = factor.getReal();
    double b = factor.getImaginary();
    for (int i = 0; i < real.length; i++) {
      set(i, a * real[i] - b * imag(i), a * imag(i) + b * real[i]);
    }
  }

  /** The sum of {@code conj(this[i]) * other[i]} from an index on. */
  Complex dot(Column other, int from) {
    double ofReals = dot(real, other.real, from);
    return isComplex()
        ? new Complex(
            ofReals + dot(imag, other.imag, from),
            dot(real, other.imag, from) - dot(imag, other.real, from))
        : new Complex(ofReals);
  }

  /** Adds {@code factor * other[i]} to each element from {@code from} up to {@code to}. */
  void add(Complex factor, Column other, int from, int to) {
    add(real, factor.getReal(), other.real, from, to);
    if (isComplex()) {
      add(real, -factor.getImaginary(), other.imag, from, to);
      add(imag, factor.getReal(), other.imag, from, to);
      add(imag, factor.getImaginary(), other.real, from, to);
    }
  }

  private static void add(double[] sum, double factor, double[] x, int from, int to) {
    for (int i = from; i < to; i++) {
      sum[i] += factor * x[i];
    }
  }

  private static double dot(double[] x, double[] y, int from) {
    return dot(x, y, from, x.length);
  }

  /**
   * A pairwise sum of blocks, so that the error hardly grows with the length. A block has four
   * accumulators, to hide the latency of each addition.
   */
  private static double dot(double[] x, double[] y, int from, int to) {
    if (to - from > MAX_BLOCK) {
      int middle = (from + to) >>> 1;
      return dot(x, y, from, middle) + dot(x, y, middle, to);
    }
    double first = 0;
    double second = 0;
    double third = 0;
    double fourth = 0;
    int i = from;
    for (; i < to - 3; i += 4) {
      first += x[i] * y[i];
      second += x[i + 1] * y[i + 1];
      third += x[i + 2] * y[i + 2];
      fourth += x[i + 3] * y[i + 3];
    }
    for (; i < to; i++) {
      first += x[i] * y[i];
    }
    return (first + second) + (third + fourth);
  }
}
