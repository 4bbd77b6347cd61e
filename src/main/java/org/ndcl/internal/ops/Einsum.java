package org.ndcl.internal.ops;

import java.util.List;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Einsum {
  private Einsum() {}

  public static Tensor evaluate(String subscripts, List<Tensor> operands) {
    throw new UnsupportedOperationException();
  }
}
