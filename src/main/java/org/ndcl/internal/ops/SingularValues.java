package org.ndcl.internal.ops;

import java.util.List;
import org.ndcl.core.SvdMode;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class SingularValues {
  private SingularValues() {}

  public static List<Tensor> svd(Tensor x, SvdMode mode) {
    throw new UnsupportedOperationException();
  }

  public static Tensor svdvals(Tensor x) {
    throw new UnsupportedOperationException();
  }
}
