package org.ndcl.internal.layout;

import org.ndcl.core.Shape;

/** Views that reorder, reverse, add or drop axes. The axes are already checked. */
public final class Rearranging {
  private Rearranging() {}

  /** The listed axes in the listed order. An axis that is left out stays at its first index. */
  public static Layout select(Layout source, int[] axes) {
    if (axes.length == 0) {
      return Layout.SCALAR.movedTo(source.offset());
    }
    if (axes.length == source.ndim() && AxisLists.isIdentity(axes)) {
      return source;
    }
    long[] lengths = new long[axes.length];
    long[] strides = new long[axes.length];
    for (int i = 0; i < axes.length; i++) {
      lengths[i] = source.shape().get(axes[i]);
      strides[i] = source.stride(axes[i]);
    }
    return new Layout(Shape.of(lengths), strides, source.offset());
  }

  public static Layout drop(Layout source, long axisSet) {
    int[] kept = new int[source.ndim() - Long.bitCount(axisSet)];
    for (int axis = 0, next = 0; next < kept.length; axis++) {
      if (!AxisLists.contains(axisSet, axis)) {
        kept[next++] = axis;
      }
    }
    return select(source, kept);
  }

  /** Adds axes of length 1 at the given positions of the result. */
  public static Layout insert(Layout source, long axisSet) {
    int ndim = source.ndim() + Long.bitCount(axisSet);
    long[] lengths = new long[ndim];
    long[] strides = new long[ndim];
    for (int axis = 0, next = 0; axis < ndim; axis++) {
      boolean added = AxisLists.contains(axisSet, axis);
      lengths[axis] = added ? 1 : source.shape().get(next);
      strides[axis] = added ? 0 : source.stride(next++);
    }
    return new Layout(Shape.of(lengths), strides, source.offset());
  }

  public static Layout flip(Layout source, long axisSet) {
    long[] strides = source.strides();
    long offset = source.offset();
    for (int axis = 0; axis < strides.length; axis++) {
      if (AxisLists.contains(axisSet, axis) && source.size() > 0) {
        offset += strides[axis] * (source.shape().get(axis) - 1);
        strides[axis] = -strides[axis];
      }
    }
    return new Layout(source.shape(), strides, offset);
  }
}
