package org.ndcl.internal.ops;

import org.ndcl.core.Axes;
import org.ndcl.core.MatrixNorm;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Norms {
  private Norms() {}

  public static Tensor ofVectors(String function, Tensor x, Axes axes, double ord) {
    throw new UnsupportedOperationException();
  }

  public static Tensor ofMatrices(String function, Tensor x, Axes axes, double ord) {
    throw new UnsupportedOperationException();
  }

  public static Tensor ofMatrices(String function, Tensor x, Axes axes, MatrixNorm ord) {
    throw new UnsupportedOperationException();
  }

  public static Tensor ofEither(Tensor x, Axes axes, double ord) {
    throw new UnsupportedOperationException();
  }
}
