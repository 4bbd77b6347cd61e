package org.ndcl.internal.ops;

import org.ndcl.core.Axes;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Repeating {
  private Repeating() {}

  public static Tensor tile(Tensor x, long[] repetitions) {
    throw new UnsupportedOperationException();
  }

  public static Tensor repeat(Tensor x, long repeats, Axes axis) {
    throw new UnsupportedOperationException();
  }

  public static Tensor repeat(Tensor x, Tensor repeats, Axes axis) {
    throw new UnsupportedOperationException();
  }
}
