package org.ndcl.internal.ops;

import java.util.List;
import org.ndcl.core.GridIndexing;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;

/** Not yet written. */
@SuppressWarnings("DoNotCallSuggester")
public final class Grids {
  private Grids() {}

  public static List<Tensor> meshgrid(List<Tensor> vectors, GridIndexing indexing) {
    throw new UnsupportedOperationException();
  }

  public static Tensor indices(Shape shape, Options options) {
    throw new UnsupportedOperationException();
  }

  public static List<Tensor> broadcastArrays(List<Tensor> arrays) {
    throw new UnsupportedOperationException();
  }

  public static Shape broadcastShapes(Shape[] shapes) {
    throw new UnsupportedOperationException();
  }
}
