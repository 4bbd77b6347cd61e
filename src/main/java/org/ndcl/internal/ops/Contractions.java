package org.ndcl.internal.ops;

import org.ndcl.core.Axes;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Contractions {
  private Contractions() {}

  public static Tensor vecdot(Tensor a, Tensor b, int axis) {
    throw new UnsupportedOperationException();
  }

  public static Tensor tensordot(Tensor a, Tensor b, int count) {
    throw new UnsupportedOperationException();
  }

  public static Tensor tensordot(Tensor a, Tensor b, Axes axesOfA, Axes axesOfB) {
    throw new UnsupportedOperationException();
  }

  public static Tensor dot(Tensor a, Tensor b) {
    throw new UnsupportedOperationException();
  }

  public static Tensor outer(Tensor a, Tensor b) {
    throw new UnsupportedOperationException();
  }

  public static Tensor kron(Tensor a, Tensor b) {
    throw new UnsupportedOperationException();
  }
}
