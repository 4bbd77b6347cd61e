package org.ndcl.internal.ops;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Bins {
  private Bins() {}

  public static Tensor count(Tensor x, @Nullable Tensor weights, long minlength) {
    throw new UnsupportedOperationException();
  }
}
