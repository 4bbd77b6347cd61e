package org.ndcl.internal.ops;

import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class VectorProducts {
  private VectorProducts() {}

  public static Tensor cross(Tensor a, Tensor b, int axis) {
    throw new UnsupportedOperationException();
  }

  public static Tensor outer(Tensor a, Tensor b) {
    throw new UnsupportedOperationException();
  }
}
