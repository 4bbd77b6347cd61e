package org.ndcl.benchmarks;

import java.util.function.Supplier;
import org.ndcl.Convergence;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.Shape;

/** ndcl's side of {@code capabilities/sparse.py}. */
final class SparseWorks {
  private static final long NODES = 1_000_000;
  private static final double CG_RTOL = 1e-4;
  private static final double DAMPING = 0.85;
  private static final int PAGERANK_STEPS = 20;

  private SparseWorks() {}

  static Supplier<NdArray> product(NdArray... in) {
    SparseArray a = square(in);
    return () -> a.matmul(in[3]);
  }

  static Supplier<NdArray> fromCoo(NdArray... in) {
    return () -> Sparse.fromCoo(in[0], in[1], in[2], Shape.of(NODES, NODES)).data();
  }

  static Supplier<NdArray> poisson(NdArray... in) {
    SparseArray a = square(in);
    NdArray b = a.matmul(in[3]);
    return () -> Sparse.cg(a, b, Convergence.DEFAULT.rtol(CG_RTOL)).x();
  }

  static Supplier<NdArray> pagerank(NdArray... in) {
    SparseArray a = square(in);
    return () -> {
      NdArray rank = in[3];
      for (int step = 0; step < PAGERANK_STEPS; step++) {
        NdArray passed = a.matmul(rank).multiply(DAMPING);
        rank = passed.add(Nd.subtract(1, passed.mean()));
      }
      return rank;
    };
  }

  private static SparseArray square(NdArray... in) {
    long side = in[2].size() - 1;
    return Sparse.fromCsr(in[0], in[1], in[2], Shape.of(side, side));
  }
}
