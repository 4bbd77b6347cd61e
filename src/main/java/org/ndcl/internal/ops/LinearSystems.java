package org.ndcl.internal.ops;

import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class LinearSystems {
  private LinearSystems() {}

  public static Tensor solve(Tensor a, Tensor b) {
    throw new UnsupportedOperationException();
  }

  public static Tensor inv(Tensor x) {
    throw new UnsupportedOperationException();
  }
}
