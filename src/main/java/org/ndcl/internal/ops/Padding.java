package org.ndcl.internal.ops;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.PadMode;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Padding {
  private Padding() {}

  public static Tensor pad(Tensor x, long[][] widths, PadMode mode, @Nullable Object constant) {
    throw new UnsupportedOperationException();
  }
}
