package org.ndcl.internal.ops;

import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class MatrixProducts {
  private MatrixProducts() {}

  public static Tensor matmul(Tensor a, Tensor b) {
    throw new UnsupportedOperationException();
  }
}
