package org.ndcl.internal.ops;

import org.ndcl.core.Axes;
import org.ndcl.core.QuantileMethod;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Quantiles {
  private Quantiles() {}

  public static Tensor median(Tensor x, Axes axes) {
    throw new UnsupportedOperationException();
  }

  public static Tensor quantile(Tensor x, Object q, Axes axes, QuantileMethod method) {
    throw new UnsupportedOperationException();
  }
}
