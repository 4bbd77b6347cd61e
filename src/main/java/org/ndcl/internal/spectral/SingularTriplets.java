package org.ndcl.internal.spectral;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.jspecify.annotations.Nullable;

/**
 * The singular value decomposition by Golub and Kahan's method: reflections from both sides make
 * the matrix a real {@link Bidiagonal}, whose vectors they then take back. A wide matrix is
 * decomposed through its adjoint. A tall one may first be reduced to the triangle of its QR
 * decomposition, as Chan does.
 */
public final class SingularTriplets {
  /** From this many rows for each column on, starting with QR takes fewer operations. */
  private static final double QR_THRESHOLD = 5.0 / 3;

  /** The product of a smaller vector with the matrix could underflow. */
  private static final double MIN_ROW_NORM = 0x1p-100;

  /** Half of the exponents of single precision. */
  private static final int MAX_SPLIT_EXPONENT = 64;

  private final Products products;
  private final boolean isWide;
  private final @Nullable QrFactors qr;
  private final Side left;
  private final Side right;
  private final double[] diagonal;
  private final int exponent;
  private final int[] order;

  /**
   * The unitary factor on one side. The bidiagonal matrix's has no rows if no vectors are wanted.
   */
  private record Side(
      int length, boolean isComplex, List<Reflector> reflectors, Matrix ofBidiagonal) {
    static Side of(int length, Matrix tall, boolean withVectors) {
      int n = tall.columns();
      return new Side(
          length,
          tall.isComplex(),
          new ArrayList<>(n),
          Matrix.identity(withVectors ? n : 0, n, false));
    }
  }

  /** May overwrite the matrix. */
  public SingularTriplets(Matrix a, boolean withVectors, Products products) {
    this(a, withVectors, QR_THRESHOLD, Division.of(products));
  }

  SingularTriplets(Matrix a, boolean withVectors, double qrThreshold, Division division) {
    products = division.products();
    isWide = a.rows() < a.columns();
    Matrix tall = isWide ? a.adjoint() : a;
    int n = tall.columns();
    exponent = tall.normalize(0);
    qr = tall.rows() > qrThreshold * n ? new QrFactors(tall, products) : null;
    Matrix reduced = qr == null ? tall : qr.r();
    left = Side.of(reduced.rows(), reduced, withVectors);
    right = Side.of(n, reduced, withVectors);
    diagonal = new double[n];
    double[] above = new double[n];
    bidiagonalize(reduced, above);
    new Bidiagonal(diagonal, above, left.ofBidiagonal, right.ofBidiagonal).diagonalize(division);
    order = Ordering.ascending(n, i -> -diagonal[i]);
  }

  /**
   * With vectors, and with QR first unless the matrix is square. QR finds the range with an error
   * that is small for each column, however the columns are scaled. Reflections from the right mix
   * large columns into small ones, which costs digits in a fit with a large residual.
   */
  public static SingularTriplets forLeastSquares(Matrix a, Products products) {
    return new SingularTriplets(a, true, 1, Division.of(products));
  }

  /** The singular values, as one column in descending order. */
  public Matrix values() {
    return Matrix.ofValues(diagonal, order, exponent);
  }

  /**
   * Divides each of the vectors by a power of two, and returns the rest of its singular value. Both
   * stay in the range of the matrix's dtype, which the value itself may not.
   */
  public Matrix splitValues(Matrix vectors) {
    Matrix rests = new Matrix(order.length, 1, false);
    for (int i = 0; i < order.length; i++) {
      double value = diagonal[order[i]];
      int half = (Math.getExponent(value) + exponent) / 2;
      int shift = Math.max(-MAX_SPLIT_EXPONENT, Math.min(half, MAX_SPLIT_EXPONENT));
      vectors.column(i).scalb(-shift);
      rests.set(i, 0, Math.scalb(value, exponent - shift), 0);
    }
    return rests;
  }

  /**
   * Each singular value divided by the largest, even if that one overflows; zeros for a zero
   * matrix. A share that is not zero is raised to {@code least}, so that no dtype loses it.
   */
  public Matrix shares(double least) {
    Matrix shares = new Matrix(order.length, 1, false);
    for (int i = 0; i < order.length && diagonal[order[i]] > 0; i++) {
      shares.set(i, 0, Math.max(diagonal[order[i]] / diagonal[order[0]], least), 0);
    }
    return shares;
  }

  /** {@code U}: a column for each value, extended to a square matrix if {@code isFull}. */
  public Matrix leftVectors(boolean isFull) {
    return isWide ? vectors(right, isFull) : longVectors(isFull);
  }

  /** {@code V}, likewise. */
  public Matrix rightVectors(boolean isFull) {
    return isWide ? longVectors(isFull) : vectors(right, isFull);
  }

  /** The QR decomposition that came first, for a tall matrix {@link #forLeastSquares}. */
  public QrFactors qr() {
    return requireNonNull(qr);
  }

  /** {@code U} for that decomposition's {@code R}. */
  public Matrix leftVectorsOfR() {
    return vectors(left, false);
  }

  /** The vectors of the longer side. */
  private Matrix longVectors(boolean isFull) {
    Matrix vectors = vectors(left, isFull);
    return qr == null ? vectors : qr.timesQ(vectors, isFull);
  }

  private Matrix vectors(Side side, boolean isFull) {
    int count = isFull ? side.length : order.length;
    Matrix vectors = side.ofBidiagonal.select(order).extended(side.length, count, side.isComplex);
    return new Reflectors(side.reflectors).times(vectors, products);
  }

  /**
   * Each step adds {@code u y*} and then {@code x v*} to the matrix. The second needs the product
   * of the matrix with the row that the first leaves, and one pass over the columns finds that too.
   */
  private void bidiagonalize(Matrix a, double[] above) {
    int n = a.columns();
    TrailingMatrix trailing = new TrailingMatrix(a);
    for (int k = 0; k < n; k++) {
      Reflector ofColumn = Reflector.of(trailing.takeColumn(k), k);
      diagonal[k] = ofColumn.image();
      left.reflectors.add(ofColumn);
      if (k + 1 == n) {
        break;
      }
      Column row = new Column(n, a.isComplex());
      Column product = trailing.reflectAndMultiplyByRow(ofColumn, row);
      Reflector ofRow = Reflector.of(row, k + 1);
      above[k] = ofRow.image();
      right.reflectors.add(ofRow);
      if (ofRow.isIdentity()) {
        product.clear(0, a.rows());
      } else if (Math.abs(ofRow.image()) < MIN_ROW_NORM) {
        product = trailing.times(ofRow.v(), k + 1);
        product.multiply(ofRow.tau());
      } else {
        // tau v is the first unit vector less row / image.
        product.multiply(new Complex(-1 / ofRow.image()));
        trailing.addColumnTo(product, k + 1);
      }
      product.multiply(Complex.ONE.negate());
      trailing.add(product, ofRow.v());
    }
  }
}
