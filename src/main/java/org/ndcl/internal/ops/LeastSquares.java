package org.ndcl.internal.ops;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class LeastSquares {
  private LeastSquares() {}

  public static Tensor matrixRank(Tensor x, @Nullable Object rtol) {
    throw new UnsupportedOperationException();
  }

  public static Tensor pinv(Tensor x, @Nullable Object rtol) {
    throw new UnsupportedOperationException();
  }

  public static List<Tensor> lstsq(Tensor a, Tensor b, @Nullable Double rcond) {
    throw new UnsupportedOperationException();
  }
}
