package org.ndcl.internal.ops;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Histograms {
  private Histograms() {}

  public static List<Tensor> even(Tensor x, int bins) {
    throw new UnsupportedOperationException();
  }

  public static List<Tensor> even(
      Tensor x, int bins, double low, double high, @Nullable Tensor weights) {
    throw new UnsupportedOperationException();
  }

  public static List<Tensor> between(Tensor x, Tensor edges, @Nullable Tensor weights) {
    throw new UnsupportedOperationException();
  }
}
