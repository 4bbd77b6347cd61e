package org.ndcl.internal.ops;

import java.util.List;
import org.ndcl.core.Triangle;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Eigenproblems {
  private Eigenproblems() {}

  public static List<Tensor> eigh(Tensor x, Triangle triangle) {
    throw new UnsupportedOperationException();
  }

  public static Tensor eigvalsh(Tensor x, Triangle triangle) {
    throw new UnsupportedOperationException();
  }

  public static List<Tensor> eig(Tensor x) {
    throw new UnsupportedOperationException();
  }

  public static Tensor eigvals(Tensor x) {
    throw new UnsupportedOperationException();
  }
}
