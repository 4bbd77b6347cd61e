package org.ndcl.internal.ops;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Diagonals {
  private Diagonals() {}

  public static Tensor tril(Tensor x, long k) {
    throw new UnsupportedOperationException();
  }

  public static Tensor triu(Tensor x, long k) {
    throw new UnsupportedOperationException();
  }

  public static Tensor diag(Tensor x, long k) {
    throw new UnsupportedOperationException();
  }

  public static Tensor diagonal(String function, Tensor x, long offset, int axis1, int axis2) {
    throw new UnsupportedOperationException();
  }

  public static Tensor trace(Tensor x, long offset, int axis1, int axis2, @Nullable DType dtype) {
    throw new UnsupportedOperationException();
  }
}
