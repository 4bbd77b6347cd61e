package org.ndcl.internal.ops;

import java.util.List;
import org.ndcl.core.QrMode;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Householder {
  private Householder() {}

  public static List<Tensor> qr(Tensor x, QrMode mode) {
    throw new UnsupportedOperationException();
  }
}
