package org.ndcl.support;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/** A complex matrix in plain Java, to measure the errors of a device's results. */
public final class NaiveMatrix {
  public interface Elements {
    Complex at(int row, int column);
  }

  public final int rows;
  public final int columns;
  private final Complex[] elements;

  public NaiveMatrix(int rows, int columns, Elements source) {
    this.rows = rows;
    this.columns = columns;
    this.elements = new Complex[rows * columns];
    for (int i = 0; i < elements.length; i++) {
      elements[i] = source.at(i / columns, i % columns);
    }
  }

  public static NaiveMatrix identity(int order) {
    return new NaiveMatrix(order, order, (i, j) -> new Complex(i == j ? 1 : 0, 0));
  }

  public static NaiveMatrix random(int rows, int columns, DType dtype, long seed) {
    Random random = new Random(seed);
    boolean isComplex = NaiveElements.isComplex(dtype);
    return new NaiveMatrix(
        rows,
        columns,
        (i, j) -> new Complex(random.nextGaussian(), isComplex ? random.nextGaussian() : 0));
  }

  /** The matrices of an array, in C order. */
  public static List<NaiveMatrix> of(NdArray stack) {
    int rows = (int) stack.shape().get(-2);
    int columns = (int) stack.shape().get(-1);
    List<Object> all = NaiveElements.read(stack.toDevice("jvm"));
    List<NaiveMatrix> matrices = new ArrayList<>();
    for (int first = 0; first < all.size(); first += rows * columns) {
      List<Object> own = all.subList(first, first + rows * columns);
      matrices.add(new NaiveMatrix(rows, columns, (i, j) -> (Complex) own.get(i * columns + j)));
    }
    return matrices;
  }

  /** An array of three axes on the default device. */
  public static NdArray stack(DType dtype, List<NaiveMatrix> matrices) {
    List<Object> all = new ArrayList<>();
    for (NaiveMatrix matrix : matrices) {
      for (Complex z : matrix.elements) {
        all.add(NaiveElements.isComplex(dtype) ? z : z.real());
      }
    }
    Shape shape = Shape.of(matrices.size(), matrices.get(0).rows, matrices.get(0).columns);
    return Nd.asarray(all, shape, dtype);
  }

  public Complex at(int row, int column) {
    return elements[row * columns + column];
  }

  public NaiveMatrix adjoint() {
    return new NaiveMatrix(columns, rows, (i, j) -> new Complex(at(j, i).real(), -at(j, i).imag()));
  }

  public NaiveMatrix times(NaiveMatrix other) {
    return new NaiveMatrix(
        rows,
        other.columns,
        (i, j) -> {
          double real = 0;
          double imag = 0;
          for (int k = 0; k < columns; k++) {
            Complex a = at(i, k);
            Complex b = other.at(k, j);
            real += a.real() * b.real() - a.imag() * b.imag();
            imag += a.real() * b.imag() + a.imag() * b.real();
          }
          return new Complex(real, imag);
        });
  }

  /** Frobenius's norm of the difference. */
  public double distanceTo(NaiveMatrix other) {
    double squares = 0;
    for (int i = 0; i < elements.length; i++) {
      double real = elements[i].real() - other.elements[i].real();
      double imag = elements[i].imag() - other.elements[i].imag();
      squares += real * real + imag * imag;
    }
    return Math.sqrt(squares);
  }

  public double norm() {
    return distanceTo(new NaiveMatrix(rows, columns, (i, j) -> new Complex(0, 0)));
  }

  /** Whether it is upper triangular with a real diagonal, as R and Cholesky's factor are. */
  public boolean isUpperFactor() {
    for (int i = 0; i < rows; i++) {
      for (int j = 0; j <= i && j < columns; j++) {
        if (at(i, j).imag() != 0 || (j < i && at(i, j).real() != 0)) {
          return false;
        }
      }
    }
    return true;
  }
}
