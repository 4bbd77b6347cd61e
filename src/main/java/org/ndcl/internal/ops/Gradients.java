package org.ndcl.internal.ops;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Gradients {
  private Gradients() {}

  public static List<Tensor> of(Tensor x, Axes axes, Object[] spacing) {
    throw new UnsupportedOperationException();
  }
}
