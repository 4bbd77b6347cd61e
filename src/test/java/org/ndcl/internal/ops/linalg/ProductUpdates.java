package org.ndcl.internal.ops.linalg;

import org.ndcl.internal.lazy.Tensor;

/** Lets tests reach the in-place product that the factorisations use. */
public final class ProductUpdates {
  private ProductUpdates() {}

  public static void subtract(Tensor c, Tensor a, Tensor b) {
    MatrixProducts.subtractProduct(c, a, b);
  }
}
