package org.ndcl.internal.spectral;

import org.apache.commons.math3.complex.Complex;

/**
 * Givens's unitary matrix {@code G} whose first column is {@code (c, s)}, and whose second is
 * {@code (-conj(s), conj(c))}. It acts on two rows or columns.
 *
 * @param length the norm of the pair that it was made for, which {@code G*} turns into {@code
 *     (length, 0)}
 */
record Rotation(double c, double cImag, double s, double sImag, double length) {
  static Rotation of(double x, double y) {
    return of(x, 0, y, 0);
  }

  static Rotation of(Complex x, Complex y) {
    return of(x.getReal(), x.getImaginary(), y.getReal(), y.getImaginary());
  }

  private static Rotation of(double x, double xImag, double y, double yImag) {
    double size = Math.abs(x) + Math.abs(xImag) + Math.abs(y) + Math.abs(yImag);
    if (size == 0) {
      return new Rotation(1, 0, 0, 0, 0);
    }
    double scale = size < 0x1p-400 ? 0x1p600 : size > 0x1p400 ? 0x1p-600 : 1;
    double a = x * scale;
    double aImag = xImag * scale;
    double b = y * scale;
    double bImag = yImag * scale;
    double length = Math.sqrt(a * a + aImag * aImag + b * b + bImag * bImag);
    return new Rotation(a / length, aImag / length, b / length, bImag / length, length / scale);
  }

  /** {@code a = a G} for the columns {@code k} and {@code k + 1}. */
  void applyToColumns(Matrix a, int k) {
    applyToColumns(a, k, a.rows());
  }

  /** The same for the first rows only. */
  void applyToColumns(Matrix a, int k, int rows) {
    if (!a.isComplex()) {
      applyToColumns(a, k, k + 1, 0, rows);
      return;
    }
    for (int i = 0; i < rows; i++) {
      turn(a.column(k), i, a.column(k + 1), i, cImag, sImag);
    }
  }

  /**
   * The same for any two columns of a real matrix, in the rows from {@code from} up to {@code to}.
   */
  void applyToColumns(Matrix a, int one, int other, int from, int to) {
    double[] x = a.column(one).real;
    double[] y = a.column(other).real;
    for (int i = from; i < to; i++) {
      double first = x[i];
      double second = y[i];
      x[i] = c * first + s * second;
      y[i] = c * second - s * first;
    }
  }

  /** {@code a = G* a} for the rows {@code k} and {@code k + 1}, from one column on. */
  void applyAdjointToRows(Matrix a, int k, int firstColumn) {
    for (int j = firstColumn; j < a.columns(); j++) {
      Column column = a.column(j);
      if (a.isComplex()) {
        turn(column, k, column, k + 1, -cImag, -sImag);
      } else {
        double first = column.real[k];
        double second = column.real[k + 1];
        column.real[k] = c * first + s * second;
        column.real[k + 1] = c * second - s * first;
      }
    }
  }

  private void turn(Column one, int i, Column other, int j, double ci, double si) {
    double x = one.real[i];
    double xi = one.imag[i];
    double y = other.real[j];
    double yi = other.imag[j];
    one.real[i] = (c * x - ci * xi) + (s * y - si * yi);
    one.imag[i] = (c * xi + ci * x) + (s * yi + si * y);
    other.real[j] = (c * y + ci * yi) - (s * x + si * xi);
    other.imag[j] = (c * yi - ci * y) - (s * xi - si * x);
  }
}
