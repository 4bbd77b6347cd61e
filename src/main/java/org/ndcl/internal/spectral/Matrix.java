package org.ndcl.internal.spectral;

import java.util.Arrays;
import org.apache.commons.math3.complex.Complex;
import org.ndcl.core.LinalgException;

/** A real or complex matrix in double precision, stored by columns. */
public final class Matrix {
  private final int rows;
  private final boolean isComplex;
  private final Column[] columns;

  /** All zeros. */
  public Matrix(int rows, int columns, boolean isComplex) {
    this(rows, isComplex, new Column[columns]);
    Arrays.setAll(this.columns, j -> new Column(rows, isComplex));
  }

  private Matrix(int rows, boolean isComplex, Column[] columns) {
    this.rows = rows;
    this.isComplex = isComplex;
    this.columns = columns;
  }

  static Matrix identity(int rows, int columns, boolean isComplex) {
    Matrix identity = new Matrix(rows, columns, isComplex);
    for (int j = 0; j < Math.min(rows, columns); j++) {
      identity.set(j, j, 1, 0);
    }
    return identity;
  }

  /** One real column: the values in the given order, times a power of two. */
  static Matrix ofValues(double[] values, int[] order, int exponent) {
    Matrix column = new Matrix(values.length, 1, false);
    Arrays.setAll(column.column(0).real, i -> Math.scalb(values[order[i]], exponent));
    return column;
  }

  public int rows() {
    return rows;
  }

  public int columns() {
    return columns.length;
  }

  boolean isComplex() {
    return isComplex;
  }

  public double real(int row, int column) {
    return columns[column].real[row];
  }

  public double imag(int row, int column) {
    return columns[column].imag(row);
  }

  /** A real matrix drops the imaginary part. */
  public void set(int row, int column, double real, double imag) {
    columns[column].set(row, real, imag);
  }

  void set(int row, int column, Complex value) {
    columns[column].set(row, value);
  }

  /** The conjugate transpose, as a copy. */
  public Matrix adjoint() {
    Column[] conjugates = new Column[rows];
    Arrays.setAll(conjugates, this::conjugateOfRow);
    return new Matrix(columns(), isComplex, conjugates);
  }

  Complex get(int row, int column) {
    return columns[column].get(row);
  }

  /** The larger magnitude of an element's two parts. */
  double size(int row, int column) {
    return columns[column].size(row);
  }

  /** One column, shared with the matrix and not copied. */
  Column column(int index) {
    return columns[index];
  }

  Column conjugateOfRow(int row) {
    Column conjugate = new Column(columns(), isComplex);
    for (int j = 0; j < columns(); j++) {
      conjugate.set(j, real(row, j), 0 - imag(row, j));
    }
    return conjugate;
  }

  /** The same columns in another order. */
  Matrix select(int[] order) {
    Column[] selected = new Column[order.length];
    Arrays.setAll(selected, j -> columns[order[j]]);
    return new Matrix(rows, isComplex, selected);
  }

  /** A copy of this matrix in the top left corner of an identity matrix. */
  Matrix extended(int newRows, int newColumns, boolean toComplex) {
    Matrix extended = identity(newRows, newColumns, toComplex);
    for (int j = 0; j < columns(); j++) {
      Column column = columns[j];
      System.arraycopy(column.real, 0, extended.columns[j].real, 0, rows);
      System.arraycopy(column.imag, 0, extended.columns[j].imag, 0, column.imag.length);
    }
    return extended;
  }

  /**
   * Scales by the power of two that gives the largest element the wanted exponent, and returns the
   * exponent that undoes it.
   *
   * @throws LinalgException if an element is not finite
   */
  int normalize(int wanted) {
    double largest = 0;
    for (Column column : columns) {
      largest = Math.max(largest, column.largest(0));
    }
    if (!Double.isFinite(largest)) {
      throw new LinalgException("has an element that is not finite; replace it, as nanToNum does");
    }
    int exponent = Math.getExponent(largest) - wanted;
    for (Column column : columns) {
      column.scalb(-exponent);
    }
    return exponent;
  }
}
