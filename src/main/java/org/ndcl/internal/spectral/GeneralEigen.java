package org.ndcl.internal.spectral;

import java.util.Arrays;
import org.apache.commons.math3.complex.Complex;

/** The eigenproblem of any square matrix: balancing, Schur's form, and back substitution. */
public final class GeneralEigen {
  /**
   * The exponent that the largest element gets before balancing. Norms then cannot overflow, and
   * the small elements that balancing will scale up do not underflow.
   */
  private static final int EXPONENT_FOR_BALANCING = 960;

  /** A vector that has grown to this size can still be divided by {@link Deflation#TINY}. */
  private static final double LARGE = 0x1p50;

  private final boolean isReal;
  private final int n;
  private final int exponent;
  private final Balancing balancing;
  private final Schur schur;

  /** Overwrites the matrix. */
  public GeneralEigen(Matrix a, boolean withVectors) {
    isReal = !a.isComplex();
    n = a.rows();
    int beforeBalancing = a.normalize(EXPONENT_FOR_BALANCING);
    balancing = new Balancing(a);
    exponent = beforeBalancing + balancing.balanced().normalize(0);
    schur = new Schur(balancing.balanced(), withVectors);
  }

  /** The eigenvalues, as one complex column. */
  public Matrix values() {
    Matrix values = new Matrix(n, 1, true);
    for (int k = 0; k < n; k++) {
      // Adding zero turns -0 into 0, which matters on the branch cut of a root or a logarithm.
      values.set(k, 0, schur.triangle().get(k, k).add(Complex.ZERO));
    }
    values.column(0).scalb(exponent);
    return values;
  }

  /**
   * The eigenvectors, as complex columns of norm 1. The largest element of each is real and
   * positive.
   */
  public Matrix vectors() {
    Matrix vectors = new Matrix(n, n, true);
    for (int k = 0; k < n; k++) {
      Column vector = vectors.column(k);
      double imag = schur.triangle().imag(k, k);
      if (isReal && imag < 0) {
        for (int i = 0; i < n; i++) {
          vector.set(i, vectors.get(i, k - 1).conjugate());
        }
      } else {
        balancing.restore(vectorOfBalanced(k), vector);
        standardize(vector, isReal && imag == 0);
      }
    }
    return vectors;
  }

  private Column vectorOfBalanced(int k) {
    Column weights = vectorOfTriangle(k);
    Column vector = new Column(n, true);
    for (int j = 0; j <= k; j++) {
      vector.add(weights.get(j), schur.basis().column(j), 0, n);
    }
    return vector;
  }

  /**
   * An eigenvector of the triangular factor, by back substitution. Equal eigenvalues are moved a
   * rounding error apart, so a defective one repeats its vector.
   */
  private Column vectorOfTriangle(int k) {
    Matrix t = schur.triangle();
    Complex value = t.get(k, k);
    double leastGap = Math.max(Deflation.EPSILON * value.abs(), Deflation.TINY);
    Column x = new Column(n, true);
    x.set(k, Complex.ONE);
    for (int j = k; j > 0; j--) {
      x.add(x.get(j), t.column(j), 0, j);
      Complex gap = value.subtract(t.get(j - 1, j - 1));
      x.set(j - 1, x.get(j - 1).divide(gap.abs() < leastGap ? new Complex(leastGap) : gap));
      if (x.size(j - 1) > LARGE) {
        x.scalb(-Math.getExponent(x.size(j - 1)));
      }
    }
    return x;
  }

  private static void standardize(Column vector, boolean isOfRealValue) {
    int largest = 0;
    for (int i = 1; i < vector.length(); i++) {
      largest = vector.get(i).abs() > vector.get(largest).abs() ? i : largest;
    }
    vector.multiply(vector.get(largest).reciprocal());
    vector.set(largest, Complex.ONE);
    if (isOfRealValue) {
      Arrays.fill(vector.imag, 0);
    }
    vector.multiply(new Complex(1 / vector.norm()));
  }
}
