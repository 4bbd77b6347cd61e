package org.ndcl.internal.ops;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Differences {
  private Differences() {}

  public static Tensor diff(
      Tensor x, int n, Axes axis, @Nullable Object prepend, @Nullable Object append) {
    throw new UnsupportedOperationException();
  }
}
