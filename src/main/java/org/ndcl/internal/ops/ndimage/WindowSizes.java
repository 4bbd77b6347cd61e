package org.ndcl.internal.ops.ndimage;

import java.util.Arrays;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;

/** The sizes that a caller gave for a filter's window. */
public interface WindowSizes {
  /** A size for each axis of the array. It refuses sizes that do not suit that. */
  long[] resolve(String function, Tensor x);

  /** The size along the given axes, and 1 along the others. */
  static WindowSizes of(long size, Axes axes) {
    return (function, x) -> {
      if (size < 1) {
        throw new IllegalArgumentException(function + ": the size is " + size + "; give 1 or more");
      }
      long[] sizes = new long[x.ndim()];
      Arrays.fill(sizes, 1);
      for (int axis : Filters.axes(function, x, axes)) {
        sizes[axis] = size;
      }
      return sizes;
    };
  }

  static WindowSizes of(Shape sizes) {
    return (function, x) -> {
      if (sizes.ndim() != x.ndim() || sizes.size() == 0) {
        throw new IllegalArgumentException(
            "%s: the window %s does not suit shape %s; give a size of 1 or more for each axis, and 1 to leave an axis alone"
                .formatted(function, sizes, x.shape()));
      }
      return sizes.toArray();
    };
  }
}
