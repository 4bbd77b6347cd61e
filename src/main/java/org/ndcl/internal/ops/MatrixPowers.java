package org.ndcl.internal.ops;

import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class MatrixPowers {
  private MatrixPowers() {}

  public static Tensor of(Tensor x, long n) {
    throw new UnsupportedOperationException();
  }
}
