package org.ndcl.internal.layout;

import org.ndcl.core.Shape;

/** NumPy's broadcasting: shapes align at their last axis, and a length of 1 stretches. */
public final class Broadcasting {
  private Broadcasting() {}

  /** The shape to which both stretch. */
  public static Shape shape(String function, Shape one, Shape other) {
    if (one.equals(other) || stretchesTo(other, one)) {
      return one;
    }
    if (stretchesTo(one, other)) {
      return other;
    }
    long[] lengths = new long[Math.max(one.ndim(), other.ndim())];
    for (int fromEnd = 1; fromEnd <= lengths.length; fromEnd++) {
      long first = fromEnd <= one.ndim() ? one.get(-fromEnd) : 1;
      long second = fromEnd <= other.ndim() ? other.get(-fromEnd) : 1;
      if (first != second && first != 1 && second != 1) {
        throw new IllegalArgumentException(
            function + ": shapes " + one + " and " + other + " do not broadcast");
      }
      lengths[lengths.length - fromEnd] = first == 1 ? second : first;
    }
    return Shape.of(lengths);
  }

  public static Layout stretch(String function, Layout source, Shape target) {
    if (source.ndim() > target.ndim()) {
      throw mismatch(function, source.shape(), target);
    }
    return stretchOrDropLeading(function, source, target);
  }

  /** As {@link #stretch}, but as in an assignment, surplus leading axes of length 1 are dropped. */
  public static Layout stretchOrDropLeading(String function, Layout source, Shape target) {
    if (source.shape().equals(target)) {
      return source;
    }
    long[] strides = new long[target.ndim()];
    int shift = target.ndim() - source.ndim();
    for (int axis = 0; axis < source.ndim(); axis++) {
      long length = source.shape().get(axis);
      if (axis + shift >= 0 && length == target.get(axis + shift)) {
        strides[axis + shift] = source.stride(axis);
      } else if (length != 1) {
        throw mismatch(function, source.shape(), target);
      }
    }
    return new Layout(target, strides, source.offset());
  }

  private static boolean stretchesTo(Shape source, Shape target) {
    int shift = target.ndim() - source.ndim();
    for (int axis = 0; axis < source.ndim() && shift >= 0; axis++) {
      if (source.get(axis) != 1 && source.get(axis) != target.get(axis + shift)) {
        return false;
      }
    }
    return shift >= 0;
  }

  private static IllegalArgumentException mismatch(String function, Shape source, Shape target) {
    return new IllegalArgumentException(
        function + ": shape " + source + " does not broadcast to " + target);
  }
}
