package org.ndcl.internal.ops;

import org.ndcl.core.Side;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Searching {
  private Searching() {}

  public static Tensor searchsorted(Tensor sorted, Object values, Side side) {
    throw new UnsupportedOperationException();
  }

  public static Tensor searchsorted(Tensor x, Object values, Side side, Tensor sorter) {
    throw new UnsupportedOperationException();
  }
}
