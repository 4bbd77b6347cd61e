package org.ndcl.internal.ops;

import org.ndcl.core.Axes;
import org.ndcl.core.Direction;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Sorting {
  private Sorting() {}

  public static Tensor sort(Tensor x, Axes axis, Direction direction) {
    throw new UnsupportedOperationException();
  }

  public static Tensor argsort(Tensor x, Axes axis, Direction direction) {
    throw new UnsupportedOperationException();
  }
}
