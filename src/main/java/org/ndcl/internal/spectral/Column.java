package org.ndcl.internal.spectral;

import java.util.Arrays;
import org.apache.commons.math3.complex.Complex;

/**
 * A real or complex vector. Both operands of an operation are real, or both complex. Real and
 * imaginary parts are separate arrays, so that the JIT vectorises the loops.
 */
final class Column {
  /** A sum of squares above this has lost nothing to underflow. */
  static final double MIN_SQUARES = 0x1p-800;

  private static final double[] NONE = {};

  /** The most terms of a dot product that are added in sequence. */
  private static final int MAX_BLOCK = 256;

  final double[] real;

  /** Empty for a real vector. */
  final double[] imag;

  Column(int length, boolean isComplex) {
    this(new double[length], isComplex ? new double[length] : NONE);
  }

  /** A real vector that shares the array. */
  Column(double[] real) {
    this(real, NONE);
  }

  private Column(double[] real, double[] imag) {
    this.real = real;
    this.imag = imag;
  }

  int length() {
    return real.length;
  }

  boolean isComplex() {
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

  Column copy() {
    return new Column(real.clone(), isComplex() ? imag.clone() : NONE);
  }

  /** Sets the elements from {@code from} up to {@code to} to zero. */
  void clear(int from, int to) {
    Arrays.fill(real, from, to, 0);
    if (isComplex()) {
      Arrays.fill(imag, from, to, 0);
    }
  }

  /** Whether all elements from an index on are zero. */
  boolean isZero(int from) {
    for (int i = from; i < real.length; i++) {
      if (real[i] != 0 || imag(i) != 0) {
        return false;
      }
    }
    return true;
  }

  /** The larger magnitude of an element's two parts. */
  double size(int index) {
    return Math.max(Math.abs(real[index]), Math.abs(imag(index)));
  }

  /** The largest {@link #size} from an index on, or NaN if there is one. */
  double largest(int from) {
    return isComplex() ? Math.max(largest(real, from), largest(imag, from)) : largest(real, from);
  }

  /** The Euclidean length, without overflow or underflow on the way. */
  double norm() {
    return norm(0);
  }

  /** The same from an index on. */
  double norm(int from) {
    double squares = realOfDot(this, from);
    if (squares >= MIN_SQUARES && squares < Double.POSITIVE_INFINITY) {
      return Math.sqrt(squares);
    }
    int exponent = Math.getExponent(largest(from));
    Column scaled = copy();
    scaled.scalb(-exponent);
    return Math.scalb(Math.sqrt(scaled.realOfDot(scaled, from)), exponent);
  }

  void scalb(int exponent) {
    if (exponent >= Double.MIN_EXPONENT && exponent <= Double.MAX_EXPONENT) {
      double factor = Double.longBitsToDouble((long) (exponent + Double.MAX_EXPONENT) << 52);
      multiply(real, factor);
      multiply(imag, factor);
      return;
    }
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
    if (!isComplex()) {
      multiply(real, a);
    }
    for (int i = 0; i < imag.length; i++) {
      double x = real[i];
      double y = imag[i];
      real[i] = a * x - b * y;
      imag[i] = a * y + b * x;
    }
  }

  /** The sum of {@code conj(this[i]) * other[i]} from an index on. */
  Complex dot(Column other, int from) {
    return new Complex(realOfDot(other, from), isComplex() ? imagOfDot(other, from) : 0);
  }

  double realOfDot(Column other, int from) {
    double ofReals = dot(real, other.real, from);
    return isComplex() ? ofReals + dot(imag, other.imag, from) : ofReals;
  }

  double imagOfDot(Column other, int from) {
    return dot(real, other.imag, from) - dot(imag, other.real, from);
  }

  /** Adds {@code factor * other[i]} to each element from {@code from} up to {@code to}. */
  void add(Complex factor, Column other, int from, int to) {
    add(factor.getReal(), factor.getImaginary(), other, from, to);
  }

  /** The same with the factor in parts. */
  void add(double realPart, double imagPart, Column other, int from, int to) {
    add(real, realPart, other.real, from, to);
    if (isComplex()) {
      add(real, -imagPart, other.imag, from, to);
      add(imag, realPart, other.imag, from, to);
      add(imag, imagPart, other.real, from, to);
    }
  }

  /** Magnitudes are ordered as their bits are, with NaN last, and integers compare faster. */
  private static double largest(double[] x, int from) {
    long largest = 0;
    for (int i = from; i < x.length; i++) {
      long bits = Double.doubleToRawLongBits(x[i]) & Long.MAX_VALUE;
      if (bits > largest) {
        largest = bits;
      }
    }
    return Double.longBitsToDouble(largest);
  }

  private static void multiply(double[] x, double factor) {
    for (int i = 0; i < x.length; i++) {
      x[i] *= factor;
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
  static double dot(double[] x, double[] y, int from, int to) {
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
