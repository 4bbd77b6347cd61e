package org.ndcl.internal.spectral;

import java.util.Arrays;

/**
 * Diagonalises a real symmetric tridiagonal matrix, by implicit QR with Wilkinson's shift or by
 * Cuppen's divide and conquer.
 *
 * @param diagonal becomes the eigenvalues, in no order
 * @param offDiagonal as long as the diagonal, with a last element of 0
 * @param vectors an identity that becomes the eigenvectors; it has no rows if none are wanted
 */
@SuppressWarnings("ArrayRecordComponent")
record Tridiagonal(double[] diagonal, double[] offDiagonal, Matrix vectors) {
  void diagonalize(Division division) {
    if (division.suits(vectors.rows())) {
      diagonalize(0, diagonal.length, division);
    } else {
      iterate();
    }
  }

  /** The block is two smaller ones, plus a matrix of rank one that restores their coupling. */
  private void diagonalize(int from, int to, Division division) {
    if (division.isLeaf(to - from)) {
      diagonalizeLeaf(from, to);
      return;
    }
    int last = Deflation.divide(diagonal, offDiagonal, from, to);
    double coupling = offDiagonal[last];
    diagonal[last] -= Math.abs(coupling);
    diagonal[last + 1] -= Math.abs(coupling);
    division.solveBoth(
        to - from,
        part -> diagonalize(from, last + 1, part),
        part -> diagonalize(last + 1, to, part));
    double root = Math.sqrt(Math.abs(coupling));
    double[] z = new double[to - from];
    for (int j = from; j < to; j++) {
      z[j - from] =
          j <= last
              ? root * vectors.real(last, j)
              : Math.copySign(root, coupling) * vectors.real(last + 1, j);
    }
    new Merge(diagonal, z, last, new Rows(vectors, from, to), null).run(division.products());
  }

  private void diagonalizeLeaf(int from, int to) {
    int size = to - from;
    Tridiagonal leaf =
        new Tridiagonal(
            Arrays.copyOfRange(diagonal, from, to),
            Arrays.copyOfRange(offDiagonal, from, to),
            Matrix.identity(size, size, false));
    leaf.offDiagonal[size - 1] = 0;
    leaf.iterate();
    System.arraycopy(leaf.diagonal, 0, diagonal, from, size);
    vectors.setDiagonalBlock(from, leaf.vectors);
  }

  private void iterate() {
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
      g.applyToColumns(vectors, k);
    }
  }

  /** The eigenvalue of the last 2 x 2 block that is nearer to its last element. */
  private double shift(int last) {
    double off = offDiagonal[last - 1];
    double half = (diagonal[last - 1] - diagonal[last]) / 2;
    return diagonal[last] - off * (off / (half + Math.copySign(Math.hypot(half, off), half)));
  }
}
