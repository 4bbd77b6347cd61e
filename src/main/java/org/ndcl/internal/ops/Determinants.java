package org.ndcl.internal.ops;

import java.util.List;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Determinants {
  private Determinants() {}

  public static Tensor det(Tensor x) {
    throw new UnsupportedOperationException();
  }

  public static List<Tensor> slogdet(Tensor x) {
    throw new UnsupportedOperationException();
  }
}
