package org.ndcl.internal.spectral;

import java.util.Arrays;
import org.apache.commons.math3.complex.Complex;
import org.ndcl.core.LinalgException;

/** A real or complex matrix in double precision, stored by columns. */
public final class Matrix {
  /** The rows that are transposed together, to use whole cache lines of each column. */
  private static final int TRANSPOSED_ROWS = 16;

  private final int rows;
  private final boolean isComplex;
  private final Column[] columns;

  /** All zeros. */
  public Matrix(int rows, int columns, boolean isComplex) {
    this(rows, isComplex, new Column[columns]);
    for (int j = 0; j < columns; j++) {
      this.columns[j] = new Column(rows, isComplex);
    }
  }

  /** Shares the columns. */
  Matrix(int rows, boolean isComplex, Column[] columns) {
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
    for (int i = 0; i < values.length; i++) {
      column.set(i, 0, values[order[i]], 0);
    }
    column.column(0).scalb(exponent);
    return column;
  }

  public int rows() {
    return rows;
  }

  public int columns() {
    return columns.length;
  }

  public boolean isComplex() {
    return isComplex;
  }

  /** The real or the imaginary parts of a column, shared with the matrix and not copied. */
  public double[] parts(int column, boolean isImag) {
    return isImag ? columns[column].imag : columns[column].real;
  }

  double real(int row, int column) {
    return columns[column].real[row];
  }

  double imag(int row, int column) {
    return columns[column].imag(row);
  }

  /** A real matrix drops the imaginary part. */
  void set(int row, int column, double real, double imag) {
    columns[column].set(row, real, imag);
  }

  void set(int row, int column, Complex value) {
    columns[column].set(row, value);
  }

  /** The conjugate transpose, as a copy. */
  public Matrix adjoint() {
    Matrix adjoint = new Matrix(/* rows= */ columns(), /* columns= */ rows, isComplex);
    for (int first = 0; first < rows; first += TRANSPOSED_ROWS) {
      int end = Math.min(first + TRANSPOSED_ROWS, rows);
      for (int j = 0; j < columns(); j++) {
        for (int i = first; i < end; i++) {
          adjoint.set(j, i, real(i, j), 0 - imag(i, j));
        }
      }
    }
    return adjoint;
  }

  /** Conjugates each element in place. */
  public void conjugate() {
    for (Column column : columns) {
      Arrays.setAll(column.imag, i -> 0 - column.imag[i]);
    }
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

  /** The columns from {@code first} up to {@code end}, shared and not copied. */
  Matrix slice(int first, int end) {
    return new Matrix(rows, isComplex, Arrays.copyOfRange(columns, first, end));
  }

  /** The columns with these indices, shared and not copied. */
  Matrix select(int[] order) {
    Column[] selected = new Column[order.length];
    for (int j = 0; j < order.length; j++) {
      selected[j] = columns[order[j]];
    }
    return new Matrix(rows, isComplex, selected);
  }

  /** A copy of this matrix in the top left corner of an identity matrix. */
  Matrix extended(int newRows, int newColumns, boolean toComplex) {
    Matrix extended = identity(newRows, newColumns, toComplex);
    extended.setDiagonalBlock(0, this);
    return extended;
  }

  /** Copies a matrix into this one, with its first element at an index of the diagonal. */
  void setDiagonalBlock(int index, Matrix block) {
    for (int j = 0; j < block.columns(); j++) {
      Column source = block.columns[j];
      System.arraycopy(source.real, 0, columns[index + j].real, index, block.rows);
      if (block.isComplex) {
        System.arraycopy(source.imag, 0, columns[index + j].imag, index, block.rows);
      }
    }
  }

  /**
   * Scales by the power of two that gives the largest element the wanted exponent, and returns the
   * exponent that undoes it.
   *
   * @throws LinalgException if an element is not finite
   */
  int normalize(int wanted) {
    int exponent = Math.getExponent(requireFinite()) - wanted;
    scalb(-exponent);
    return exponent;
  }

  /** Returns the largest {@link #size}, or throws if it is not finite. */
  double requireFinite() {
    double largest = 0;
    for (Column column : columns) {
      largest = Math.max(largest, column.largest(0));
    }
    if (!Double.isFinite(largest)) {
      throw new LinalgException("has an element that is not finite; replace it, as nanToNum does");
    }
    return largest;
  }

  void scalb(int exponent) {
    for (Column column : columns) {
      column.scalb(exponent);
    }
  }
}
