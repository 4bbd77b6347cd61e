package org.ndcl.internal.spectral;

import java.util.ArrayList;
import java.util.List;

/**
 * The eigenproblem of a Hermitian matrix: reflections make it a real {@link Tridiagonal}, whose
 * eigenvectors they then take back.
 */
public final class HermitianEigen {
  private final Products products;
  private final Reflectors reflectors;
  private final Tridiagonal tridiagonal;
  private final boolean isComplex;
  private final int exponent;
  private final int[] order;

  /** Reads the lower half of the matrix and the real part of its diagonal, and overwrites it. */
  public HermitianEigen(Matrix a, boolean withVectors, Products products) {
    this(a, withVectors, Division.of(products));
  }

  HermitianEigen(Matrix a, boolean withVectors, Division division) {
    int n = a.rows();
    for (int j = 0; j < n; j++) {
      a.column(j).clear(0, j);
      a.set(j, j, a.real(j, j), 0);
    }
    exponent = a.normalize(0);
    isComplex = a.isComplex();
    products = division.products();
    double[] diagonal = new double[n];
    double[] offDiagonal = new double[n];
    reflectors = tridiagonalize(a, diagonal, offDiagonal);
    tridiagonal =
        new Tridiagonal(diagonal, offDiagonal, Matrix.identity(withVectors ? n : 0, n, false));
    tridiagonal.diagonalize(division);
    order = Ordering.ascending(n, i -> diagonal[i]);
  }

  /** The eigenvalues, as one column in ascending order. */
  public Matrix values() {
    return Matrix.ofValues(tridiagonal.diagonal(), order, exponent);
  }

  /** The eigenvectors, one column for each value. */
  public Matrix vectors() {
    int n = order.length;
    return reflectors.times(
        tridiagonal.vectors().select(order).extended(n, n, isComplex), products);
  }

  /** Each {@code H* A H} is {@code A + v w* + w v*}. */
  private static Reflectors tridiagonalize(Matrix a, double[] diagonal, double[] offDiagonal) {
    int n = a.rows();
    List<Reflector> reflectors = new ArrayList<>(n);
    TrailingMatrix trailing = new TrailingMatrix(a);
    for (int k = 0; k < n; k++) {
      Column column = trailing.takeColumn(k);
      diagonal[k] = column.real[k];
      if (k + 1 < n) {
        Reflector reflector = Reflector.of(column, k + 1);
        offDiagonal[k] = reflector.image();
        reflectors.add(reflector);
        if (!reflector.isIdentity()) {
          Column v = reflector.v();
          Column w = trailing.hermitianTimes(v, k + 1);
          w.multiply(reflector.tau().negate());
          w.add(reflector.tau().multiply(w.dot(v, k + 1)).multiply(-0.5), v, k + 1, n);
          trailing.add(v, w);
          trailing.add(w, v);
        }
      }
    }
    return new Reflectors(reflectors);
  }
}
