package org.ndcl.internal.ops;

import java.util.List;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Splitting {
  private Splitting() {}

  public static List<Tensor> unstack(Tensor x, int axis) {
    throw new UnsupportedOperationException();
  }

  public static List<Tensor> evenly(Tensor x, int sections, int axis) {
    throw new UnsupportedOperationException();
  }

  public static List<Tensor> at(Tensor x, long[] cuts, int axis) {
    throw new UnsupportedOperationException();
  }
}
