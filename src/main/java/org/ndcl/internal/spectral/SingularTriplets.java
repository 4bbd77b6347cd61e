package org.ndcl.internal.spectral;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.jspecify.annotations.Nullable;

/**
 * The singular value decomposition by Golub and Kahan's method: reflections from both sides make
 * the matrix real and bidiagonal, and implicit QR makes that diagonal. A wide matrix is decomposed
 * through its adjoint. A tall one may first be reduced to the triangle of its QR decomposition, as
 * Chan does.
 */
public final class SingularTriplets {
  /** From this many rows for each column on, starting with QR takes fewer operations. */
  private static final double QR_THRESHOLD = 5.0 / 3;

  private final boolean isWide;
  private final @Nullable QrFactors qr;
  private final Side left;
  private final Side right;
  private final double[] diagonal;
  private final double[] above;
  private final int exponent;
  private final int[] order;

  /** The unitary factor on one side. Its rotations have no rows if no vectors are wanted. */
  private record Side(int length, boolean isComplex, List<Reflector> reflectors, Matrix rotations) {
    static Side of(int length, Matrix tall, boolean withVectors) {
      int n = tall.columns();
      return new Side(
          length,
          tall.isComplex(),
          new ArrayList<>(),
          Matrix.identity(withVectors ? n : 0, n, false));
    }

    Matrix vectors(int[] order, boolean isFull) {
      int count = isFull ? length : order.length;
      return Reflector.applyAll(
          reflectors, rotations.select(order).extended(length, count, isComplex));
    }
  }

  /** May overwrite the matrix. */
  public SingularTriplets(Matrix a, boolean withVectors) {
    this(a, withVectors, QR_THRESHOLD);
  }

  private SingularTriplets(Matrix a, boolean withVectors, double qrThreshold) {
    isWide = a.rows() < a.columns();
    Matrix tall = isWide ? a.adjoint() : a;
    int n = tall.columns();
    exponent = tall.normalize(0);
    qr = tall.rows() > qrThreshold * n ? QrFactors.of(tall) : null;
    Matrix reduced = qr == null ? tall : qr.r();
    left = Side.of(reduced.rows(), reduced, withVectors);
    right = Side.of(n, reduced, withVectors);
    diagonal = new double[n];
    above = new double[n];
    bidiagonalize(reduced);
    diagonalize();
    order = Ordering.ascending(n, i -> -diagonal[i]);
  }

  /**
   * With vectors, and with QR first unless the matrix is square. QR finds the range with an error
   * that is small for each column, however the columns are scaled. Reflections from the right mix
   * large columns into small ones, which costs digits in a fit with a large residual.
   */
  public static SingularTriplets forLeastSquares(Matrix a) {
    return new SingularTriplets(a, true, 1);
  }

  /** The singular values, as one column in descending order. */
  public Matrix values() {
    return Matrix.ofValues(diagonal, order, exponent);
  }

  /**
   * Each singular value divided by the largest, even if that one overflows; zeros for a zero
   * matrix.
   */
  public Matrix shares() {
    Matrix shares = new Matrix(order.length, 1, false);
    for (int i = 0; i < order.length && diagonal[order[i]] > 0; i++) {
      shares.set(i, 0, diagonal[order[i]] / diagonal[order[0]], 0);
    }
    return shares;
  }

  /** {@code U}: a column for each value, extended to a square matrix if {@code isFull}. */
  public Matrix leftVectors(boolean isFull) {
    return isWide ? right.vectors(order, isFull) : longVectors(isFull);
  }

  /** {@code V}, likewise. */
  public Matrix rightVectors(boolean isFull) {
    return isWide ? longVectors(isFull) : right.vectors(order, isFull);
  }

  /** The vectors of the longer side. */
  private Matrix longVectors(boolean isFull) {
    Matrix vectors = left.vectors(order, isFull);
    return qr == null ? vectors : qr.timesQ(vectors, isFull);
  }

  private void bidiagonalize(Matrix a) {
    for (int k = 0; k < diagonal.length; k++) {
      Reflector ofColumn = Reflector.of(a.column(k), k);
      diagonal[k] = ofColumn.image();
      ofColumn.applyAdjointFromLeft(a, k + 1);
      left.reflectors.add(ofColumn);
      if (k + 1 < diagonal.length) {
        Reflector ofRow = Reflector.of(a.conjugateOfRow(k), k + 1);
        above[k] = ofRow.image();
        ofRow.applyFromRight(a, k + 1);
        right.reflectors.add(ofRow);
      }
    }
  }

  private void diagonalize() {
    Deflation deflation = Deflation.of(diagonal, above);
    for (int last = diagonal.length - 1; last >= 0; ) {
      int first = deflation.split(diagonal, above, last);
      if (first == last) {
        if (diagonal[last] < 0) {
          right.rotations.column(last).multiply(Complex.ONE.negate());
        }
        diagonal[last] = Math.abs(diagonal[last]);
        last--;
      } else if (clearsDiagonalElement(deflation, first, last)) {
        sweepWithoutShift(first, last);
      } else {
        sweep(first, last);
      }
    }
  }

  private boolean clearsDiagonalElement(Deflation deflation, int first, int last) {
    for (int k = first; k <= last; k++) {
      if (deflation.isNegligible(diagonal[k], above[k], k > first ? above[k - 1] : 0)) {
        diagonal[k] = 0;
        return true;
      }
    }
    return false;
  }

  private void sweep(int first, int last) {
    double shift = shift(last);
    double top = diagonal[first];
    double x = (Math.abs(top) - shift) * (Math.signum(top) + shift / top);
    double bulge = above[first];
    for (int k = first; k < last; k++) {
      Rotation g = Rotation.of(x, bulge);
      if (k > first) {
        above[k - 1] = g.length();
      }
      double beside = g.c() * above[k] - g.s() * diagonal[k];
      double next = g.c() * diagonal[k + 1];
      Rotation h = Rotation.of(g.c() * diagonal[k] + g.s() * above[k], g.s() * diagonal[k + 1]);
      diagonal[k] = h.length();
      diagonal[k + 1] = h.c() * next - h.s() * beside;
      x = h.c() * beside + h.s() * next;
      bulge = h.s() * above[k + 1];
      above[k + 1] *= h.c();
      g.applyToColumns(right.rotations, k);
      h.applyToColumns(left.rotations, k);
    }
    above[last - 1] = x;
  }

  /** Demmel and Kahan's sweep. It moves a zero on the diagonal to the end, and splits it off. */
  private void sweepWithoutShift(int first, int last) {
    Rotation g = Rotation.of(1, 0);
    Rotation h = g;
    for (int k = first; k < last; k++) {
      g = Rotation.of(diagonal[k] * g.c(), above[k]);
      if (k > first) {
        above[k - 1] = h.s() * g.length();
      }
      h = Rotation.of(h.c() * g.length(), diagonal[k + 1] * g.s());
      diagonal[k] = h.length();
      g.applyToColumns(right.rotations, k);
      h.applyToColumns(left.rotations, k);
    }
    double end = diagonal[last] * g.c();
    diagonal[last] = end * h.c();
    above[last - 1] = end * h.s();
  }

  /** The smaller singular value of the last 2 x 2 block. */
  private double shift(int last) {
    double a = Math.abs(diagonal[last - 1]);
    double b = above[last - 1];
    double d = Math.abs(diagonal[last]);
    double larger = (Math.hypot(a + d, b) + Math.hypot(a - d, b)) / 2;
    return a / larger * d;
  }
}
