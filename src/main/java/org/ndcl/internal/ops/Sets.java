package org.ndcl.internal.ops;

import java.util.List;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Sets {
  private Sets() {}

  public static Tensor uniqueValues(Tensor x) {
    throw new UnsupportedOperationException();
  }

  public static List<Tensor> uniqueCounts(Tensor x) {
    throw new UnsupportedOperationException();
  }

  public static List<Tensor> uniqueInverse(Tensor x) {
    throw new UnsupportedOperationException();
  }

  public static List<Tensor> uniqueAll(Tensor x) {
    throw new UnsupportedOperationException();
  }

  public static Tensor isin(Object elements, Object set) {
    throw new UnsupportedOperationException();
  }
}
