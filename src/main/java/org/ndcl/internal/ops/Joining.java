package org.ndcl.internal.ops;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Joining {
  private Joining() {}

  public static Tensor concat(List<Tensor> arrays, Axes axis) {
    throw new UnsupportedOperationException();
  }

  public static Tensor stack(List<Tensor> arrays, int axis) {
    throw new UnsupportedOperationException();
  }

  public static Tensor hstack(List<Tensor> arrays) {
    throw new UnsupportedOperationException();
  }

  public static Tensor vstack(List<Tensor> arrays) {
    throw new UnsupportedOperationException();
  }
}
