package org.ndcl.internal.ops;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Interpolation {
  private Interpolation() {}

  public static Tensor linear(
      Object x, Tensor xp, Tensor fp, @Nullable Object left, @Nullable Object right) {
    throw new UnsupportedOperationException();
  }
}
