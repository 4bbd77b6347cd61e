package org.ndcl.internal.ops;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.Variables;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Covariance {
  private Covariance() {}

  public static Tensor cov(Tensor x, @Nullable Tensor y, Variables variables, int ddof) {
    throw new UnsupportedOperationException();
  }

  public static Tensor corrcoef(Tensor x, @Nullable Tensor y, Variables variables) {
    throw new UnsupportedOperationException();
  }
}
