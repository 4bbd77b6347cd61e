package org.ndcl.internal.layout;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.Shape;

/**
 * Maps each axis of a view to an axis of its base array, for a view that shows the whole array,
 * possibly transposed or broadcast.
 */
public final class AxisMap {
  private static final int NONE = -1;

  private final Shape shape;
  private final int[] sources;

  private AxisMap(Shape shape, int[] sources) {
    this.shape = shape;
    this.sources = sources;
  }

  /** The map of a view, or null for a slice, a reshape or the like. {@code whole} has no gaps. */
  public static @Nullable AxisMap of(Layout view, Layout whole) {
    int[] sources = new int[view.ndim()];
    long shown = 1;
    long found = 0;
    for (int axis = 0; axis < sources.length; axis++) {
      long length = view.shape().get(axis);
      sources[axis] = NONE;
      if (length != 1 && view.stride(axis) != 0) {
        sources[axis] = find(whole, length, view.stride(axis));
        if (sources[axis] == NONE || AxisLists.contains(found, sources[axis])) {
          return null;
        }
        found |= 1L << sources[axis];
        shown *= length;
      }
    }
    return view.offset() == 0 && shown == whole.size() ? new AxisMap(view.shape(), sources) : null;
  }

  /** The same view of another layout that has the whole array's shape. */
  public Layout apply(Layout other) {
    long[] strides = new long[sources.length];
    for (int axis = 0; axis < strides.length; axis++) {
      strides[axis] = sources[axis] == NONE ? 0 : other.stride(sources[axis]);
    }
    return new Layout(shape, strides, other.offset());
  }

  private static int find(Layout whole, long length, long stride) {
    for (int axis = 0; axis < whole.ndim(); axis++) {
      if (whole.stride(axis) == stride && whole.shape().get(axis) == length) {
        return axis;
      }
    }
    return NONE;
  }
}
