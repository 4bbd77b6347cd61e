package org.ndcl.internal.ops;

import java.util.List;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Nonzero {
  private Nonzero() {}

  public static List<Tensor> indices(Tensor x) {
    throw new UnsupportedOperationException();
  }

  public static Tensor flat(Tensor x) {
    throw new UnsupportedOperationException();
  }

  public static Tensor rows(Tensor x) {
    throw new UnsupportedOperationException();
  }
}
