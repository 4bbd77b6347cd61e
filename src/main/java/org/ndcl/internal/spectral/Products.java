package org.ndcl.internal.spectral;

/** The matrix products of a decomposition, which a device can take over from the host. */
public interface Products {
  /** Computes in Java loops. Unlike a device, it may be used inside a parallel loop. */
  Products HOST =
      new Products() {
        @Override
        public void multiply(Rows a, Rows b, Rows c) {
          ColumnProducts.multiply(a, b, c);
        }

        @Override
        public void reflect(Reflectors q, boolean isAdjoint, Matrix a) {
          q.applyInTurn(a, isAdjoint);
        }
      };

  /** {@code c = a b} for real matrices. The result may share columns with {@code a}. */
  void multiply(Rows a, Rows b, Rows c);

  /** {@code a = Q a}, or {@code a = Q* a}. */
  void reflect(Reflectors q, boolean isAdjoint, Matrix a);
}
