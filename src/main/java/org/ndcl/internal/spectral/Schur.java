package org.ndcl.internal.spectral;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.math3.complex.Complex;

/**
 * The Schur decomposition of a matrix as {@code Z T Z*}, with {@code Z} unitary and {@code T} upper
 * triangular. Reflections give it Hessenberg's form, and implicit QR does the rest.
 *
 * <p>A real matrix takes Francis's double shifts, and becomes complex only at the end. So its
 * eigenvalues are exactly real or exactly conjugate, and a pair has the positive imaginary part
 * first.
 */
final class Schur {
  /** Every this many sweeps, an exceptional shift breaks any cycle of the ordinary shifts. */
  private static final int EXCEPTIONAL_SHIFT_PERIOD = 10;

  private final int n;
  private Matrix t;

  /** The unitary factor. It has no rows if no vectors are wanted. */
  private Matrix z;

  /**
   * The eigenvalues of a 2 x 2 block, far from and near to its last element. The offset is {@code
   * far} minus that element.
   */
  private record Roots(Complex offset, Complex far, Complex near) {}

  /** Overwrites a matrix that is scaled to 1. */
  Schur(Matrix a, boolean withVectors) {
    this.n = a.rows();
    this.t = a;
    Reflectors reflectors = reduceToHessenberg();
    z =
        withVectors
            ? reflectors.times(Matrix.identity(n, n, a.isComplex()), Products.HOST)
            : new Matrix(0, n, a.isComplex());
    iterate();
    if (!a.isComplex()) {
      splitConjugatePairs();
    }
  }

  Matrix triangle() {
    return t;
  }

  Matrix basis() {
    return z;
  }

  private Reflectors reduceToHessenberg() {
    List<Reflector> reflectors = new ArrayList<>();
    for (int k = 0; k + 2 < n; k++) {
      Reflector reflector = Reflector.of(t.column(k).copy(), k + 1);
      for (int i = k + 1; i < n; i++) {
        t.set(i, k, i == k + 1 ? reflector.image() : 0, 0);
      }
      reflector.applyFromLeft(t, k + 1, n, true, new Column(n, t.isComplex()));
      reflector.applyFromRight(t);
      reflectors.add(reflector);
    }
    return new Reflectors(reflectors);
  }

  private void iterate() {
    double norm = 0;
    for (int j = 0; j < n; j++) {
      norm = Math.max(norm, t.column(j).largest(0));
    }
    Deflation deflation = new Deflation(norm);
    for (int last = n - 1; last > 0; ) {
      int sweeps = deflation.count(last);
      int first = split(deflation, last);
      if (first == last) {
        last--;
      } else if (first == last - 1) {
        Roots roots = roots(first);
        if (t.isComplex() || roots.far.getImaginary() == 0) {
          triangularize(first, roots);
        }
        last -= 2;
      } else {
        sweep(
            first,
            last,
            sweeps % EXCEPTIONAL_SHIFT_PERIOD == 0 ? exceptionalShift(last) : roots(last - 1).near);
      }
    }
  }

  /** The start of the unreduced block that ends at an index. Zeroes the element that bounds it. */
  private int split(Deflation deflation, int last) {
    for (int k = last; k > 0; k--) {
      if (deflation.isNegligible(t.size(k, k - 1), t.size(k - 1, k - 1), t.size(k, k))) {
        t.set(k, k - 1, 0, 0);
        return k;
      }
    }
    return 0;
  }

  private Complex exceptionalShift(int last) {
    double size = t.size(last, last - 1) + t.size(last - 1, last - 2);
    return t.get(last, last).add(new Complex(0.75 * size, 0.66 * size));
  }

  /** Makes a bulge at the top of the block, and chases it off the end. */
  private void sweep(int first, int last, Complex shift) {
    if (t.isComplex()) {
      rotate(first, Rotation.of(t.get(first, first).subtract(shift), t.get(first + 1, first)));
    } else {
      startDoubleShift(first, shift);
    }
    int depth = t.isComplex() ? 2 : 3;
    for (int column = first; column < last - 1; column++) {
      for (int row = Math.min(column + depth, last); row > column + 1; row--) {
        rotate(row - 1, Rotation.of(t.get(row - 1, column), t.get(row, column)));
        t.set(row, column, 0, 0);
      }
    }
  }

  /** Turns the first column of {@code (T - shift) (T - conj(shift))} into a unit vector. */
  private void startDoubleShift(int k, Complex shift) {
    double top = t.real(k, k) - shift.getReal();
    double imag = shift.getImaginary();
    double scale = Math.abs(top) + Math.abs(imag) + t.size(k + 1, k);
    double below = t.real(k + 1, k) / scale;
    double x = top * (top / scale) + imag * (imag / scale) + below * t.real(k, k + 1);
    double y = below * (top + (t.real(k + 1, k + 1) - shift.getReal()));
    Rotation lower = Rotation.of(y, below * t.real(k + 2, k + 1));
    rotate(k + 1, lower);
    rotate(k, Rotation.of(x, lower.length()));
  }

  /**
   * Applies a rotation to rows and columns k and k + 1. No bulge lies more than 3 places below the
   * diagonal.
   */
  private void rotate(int k, Rotation g) {
    g.applyAdjointToRows(t, k, Math.max(k - 3, 0));
    g.applyToColumns(t, k, Math.min(k + 5, n));
    g.applyToColumns(z, k);
  }

  private Roots roots(int k) {
    Complex d = t.get(k + 1, k + 1);
    Complex half = t.get(k, k).subtract(d).multiply(0.5);
    double size = half.abs() + Math.sqrt(t.size(k, k + 1)) * Math.sqrt(t.size(k + 1, k));
    if (size < Double.MIN_NORMAL) {
      return new Roots(Complex.ZERO, d, d);
    }
    double scale = Math.scalb(1.0, Math.getExponent(size));
    Complex p = half.divide(scale);
    Complex product = t.get(k, k + 1).divide(scale).multiply(t.get(k + 1, k).divide(scale));
    Complex root = p.multiply(p).add(product).sqrt();
    if (!t.isComplex() && root.getImaginary() != 0) {
      Complex offset = new Complex(half.getReal(), Math.abs(root.getImaginary()) * scale);
      return new Roots(offset, d.add(offset), d.add(offset).conjugate());
    }
    // Take the sign that does not cancel; the other root follows from the product of the two.
    Complex sum = p.conjugate().multiply(root).getReal() < 0 ? p.subtract(root) : p.add(root);
    Complex offset = sum.multiply(scale);
    return new Roots(offset, d.add(offset), d.subtract(product.divide(sum).multiply(scale)));
  }

  /** Rotates the eigenvector of a 2 x 2 block onto its first axis. */
  private void triangularize(int k, Roots roots) {
    rotate(k, Rotation.of(roots.offset, t.get(k + 1, k)));
    t.set(k, k, roots.far);
    t.set(k + 1, k, 0, 0);
    t.set(k + 1, k + 1, roots.near);
  }

  private void splitConjugatePairs() {
    Roots[] pairs = new Roots[n];
    for (int k = 0; k + 1 < n; k++) {
      if (t.real(k + 1, k) != 0) {
        pairs[k] = roots(k);
      }
    }
    t = t.extended(n, n, true);
    z = z.extended(z.rows(), n, true);
    for (int k = 0; k + 1 < n; k++) {
      if (pairs[k] != null) {
        triangularize(k, pairs[k]);
      }
    }
  }
}
