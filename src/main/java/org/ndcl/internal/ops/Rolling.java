package org.ndcl.internal.ops;

import org.ndcl.core.Axes;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Rolling {
  private Rolling() {}

  public static Tensor roll(Tensor x, long[] shifts, Axes axes) {
    throw new UnsupportedOperationException();
  }
}
