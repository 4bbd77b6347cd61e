package org.ndcl.internal.spectral;

import java.util.ArrayList;
import java.util.List;

/**
 * The eigenproblem of a Hermitian matrix: reflections make it real and tridiagonal, and implicit QR
 * with Wilkinson's shift makes that diagonal.
 */
public final class HermitianEigen {
  private final List<Reflector> reflectors = new ArrayList<>();
  private final double[] diagonal;
  private final double[] offDiagonal;
  private final boolean isComplex;
  private final int exponent;
  private final int[] order;

  /** The product of the rotations. It has no rows if no vectors are wanted. */
  private final Matrix rotations;

  /** Reads the lower half of the matrix and the real part of its diagonal, and overwrites it. */
  public HermitianEigen(Matrix a, boolean withVectors) {
    int n = a.rows();
    for (int j = 0; j < n; j++) {
      for (int i = 0; i <= j; i++) {
        a.set(i, j, i == j ? a.real(j, j) : 0, 0);
      }
    }
    exponent = a.normalize(0);
    isComplex = a.isComplex();
    diagonal = new double[n];
    offDiagonal = new double[n];
    rotations = Matrix.identity(withVectors ? n : 0, n, false);
    tridiagonalize(a);
    diagonalize();
    order = Ordering.ascending(n, i -> diagonal[i]);
  }

  /** The eigenvalues, as one column in ascending order. */
  public Matrix values() {
    return Matrix.ofValues(diagonal, order, exponent);
  }

  /** The eigenvectors, one column for each value. */
  public Matrix vectors() {
    int n = diagonal.length;
    return Reflector.applyAll(reflectors, rotations.select(order).extended(n, n, isComplex));
  }

  private void tridiagonalize(Matrix a) {
    for (int k = 0; k < diagonal.length; k++) {
      diagonal[k] = a.real(k, k);
      if (k + 1 < diagonal.length) {
        Reflector reflector = Reflector.of(a.column(k), k + 1);
        offDiagonal[k] = reflector.image();
        reflector.applyToHermitian(a);
        reflectors.add(reflector);
      }
    }
  }

  private void diagonalize() {
    Deflation deflation = Deflation.of(diagonal, offDiagonal);
    for (int last = diagonal.length - 1; last > 0; ) {
      int first = deflation.split(diagonal, offDiagonal, last);
      if (first == last) {
        last--;
      } else {
        sweep(first, last);
      }
    }
  }

  private void sweep(int first, int last) {
    double x = diagonal[first] - shift(last);
    double bulge = offDiagonal[first];
    for (int k = first; k < last; k++) {
      Rotation g = Rotation.of(x, bulge);
      if (k > first) {
        offDiagonal[k - 1] = g.length();
      }
      double t = g.s() * (diagonal[k + 1] - diagonal[k]) + 2 * g.c() * offDiagonal[k];
      diagonal[k] += g.s() * t;
      diagonal[k + 1] -= g.s() * t;
      offDiagonal[k] = g.c() * t - offDiagonal[k];
      x = offDiagonal[k];
      bulge = g.s() * offDiagonal[k + 1];
      offDiagonal[k + 1] *= g.c();
      g.applyToColumns(rotations, k);
    }
  }

  /** The eigenvalue of the last 2 x 2 block that is nearer to its last element. */
  private double shift(int last) {
    double off = offDiagonal[last - 1];
    double half = (diagonal[last - 1] - diagonal[last]) / 2;
    return diagonal[last] - off * (off / (half + Math.copySign(Math.hypot(half, off), half)));
  }
}
