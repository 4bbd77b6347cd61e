package org.ndcl.internal.ops;

import org.ndcl.core.ConvolveMode;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Convolution {
  private Convolution() {}

  public static Tensor of(Tensor a, Tensor v, ConvolveMode mode) {
    throw new UnsupportedOperationException();
  }
}
