package org.ndcl.internal.ops;

import org.ndcl.core.Triangle;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Cholesky {
  private Cholesky() {}

  public static Tensor of(Tensor x, Triangle triangle) {
    throw new UnsupportedOperationException();
  }
}
