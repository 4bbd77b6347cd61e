package org.ndcl.benchmarks;

import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Index;

/** The programs of {@code programs/matrices.py}, line by line. */
final class Matrices {
  private Matrices() {}

  static NdArray conjugateGradients(NdArray a, NdArray b) {
    NdArray x = Nd.zerosLike(b);
    NdArray r = b.copy();
    NdArray p = r.copy();
    double squared = r.matmul(r).getDouble();
    while (Math.sqrt(squared) >= 1e-8) {
      NdArray ap = a.matmul(p);
      double alpha = squared / p.matmul(ap).getDouble();
      x.addInPlace(p.multiply(alpha));
      r.subtractInPlace(ap.multiply(alpha));
      double previous = squared;
      squared = r.matmul(r).getDouble();
      p = r.add(p.multiply(squared / previous));
    }
    return x;
  }

  static NdArray lu(NdArray matrix) {
    NdArray a = matrix.copy();
    for (long k = 0; k < a.shape(0) - 1; k++) {
      long pivot = k + a.get(Index.from(k), k).abs().argmax().getLong();
      if (pivot != k) {
        a.at(new long[] {k, pivot}).set(a.get(new long[] {pivot, k}));
      }
      Index rest = Index.from(k + 1);
      a.at(rest, k).divide(a.get(k, k));
      a.at(rest, rest).subtract(Nd.outer(a.get(rest, k), a.get(k, rest)));
    }
    return a;
  }

  static NdArray choleskyRows(NdArray a) {
    NdArray low = Nd.zerosLike(a);
    for (int i = 0; i < a.shape(0); i++) {
      for (int j = 0; j < i; j++) {
        double dot = low.get(i, Index.to(j)).matmul(low.get(j, Index.to(j))).getDouble();
        low.setDouble(i, j, (a.getDouble(i, j) - dot) / low.getDouble(j, j));
      }
      double dot = low.get(i, Index.to(i)).matmul(low.get(i, Index.to(i))).getDouble();
      low.setDouble(i, i, Math.sqrt(a.getDouble(i, i) - dot));
    }
    return low;
  }
}
