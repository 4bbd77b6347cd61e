package org.ndcl.spark;

import java.io.Serializable;
import java.util.Arrays;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;

/**
 * The axes of a reduction, in a form that can be sent to the executors. They are known to be valid.
 */
final class ReducedAxes implements Serializable {
  private static final long serialVersionUID = 1;

  private final int[] sorted;

  ReducedAxes(Axes axes, int ndim) {
    sorted = Arrays.stream(axes.toArray(ndim)).map(a -> Math.floorMod(a, ndim)).sorted().toArray();
  }

  boolean includesFirst() {
    return sorted.length > 0 && sorted[0] == 0;
  }

  Axes keepdims() {
    return Axes.of(sorted).keepdims();
  }

  /** How many elements of an array of this shape go into each result. */
  long count(Shape shape) {
    return Arrays.stream(sorted).mapToLong(shape::get).reduce(1, Math::multiplyExact);
  }

  NdArray dropFrom(NdArray result) {
    Shape shape = result.shape();
    for (int i = sorted.length - 1; i >= 0; i--) {
      shape = shape.remove(sorted[i]);
    }
    return result.reshape(shape);
  }
}
