package org.ndcl.internal.ops;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Scans {
  private Scans() {}

  public static Tensor cumulativeSum(
      Tensor x, @Nullable Axes axis, @Nullable DType dtype, Initial initial) {
    throw new UnsupportedOperationException();
  }

  public static Tensor cumulativeProd(
      Tensor x, @Nullable Axes axis, @Nullable DType dtype, Initial initial) {
    throw new UnsupportedOperationException();
  }
}
