package org.ndcl.internal.ops;

import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Windows {
  private Windows() {}

  public static Tensor sliding(Tensor x, Shape window, Axes axes) {
    throw new UnsupportedOperationException();
  }
}
