package org.ndcl.internal.layout;

import java.util.Arrays;

/** Checks and builds lists of axes. A set of axes is a {@code long}, one bit for each. */
public final class AxisLists {
  private AxisLists() {}

  public static int[] identity(int ndim) {
    int[] axes = new int[ndim];
    for (int axis = 0; axis < ndim; axis++) {
      axes[axis] = axis;
    }
    return axes;
  }

  static boolean isIdentity(int[] axes) {
    for (int i = 0; i < axes.length; i++) {
      if (axes[i] != i) {
        return false;
      }
    }
    return true;
  }

  public static int[] reversed(int ndim) {
    int[] axes = new int[ndim];
    for (int axis = 0; axis < ndim; axis++) {
      axes[axis] = ndim - 1 - axis;
    }
    return axes;
  }

  /** Counts a negative axis from the end. */
  public static int normalize(String function, int axis, int ndim) {
    if (axis < -ndim || axis >= ndim) {
      throw new IndexOutOfBoundsException(
          function + ": axis " + axis + " is out of range for " + ndim + " dimensions");
    }
    return axis < 0 ? axis + ndim : axis;
  }

  /** Counts negative axes from the end, and refuses an axis that is named twice. */
  public static int[] normalize(String function, int[] axes, int ndim) {
    int[] normalized = new int[axes.length];
    for (int i = 0; i < axes.length; i++) {
      normalized[i] = normalize(function, axes[i], ndim);
    }
    if (Long.bitCount(toSet(normalized)) != axes.length) {
      throw new IllegalArgumentException(
          function + ": " + Arrays.toString(axes) + " names an axis twice");
    }
    return normalized;
  }

  public static long toSet(int[] normalized) {
    long set = 0;
    for (int axis : normalized) {
      set |= 1L << axis;
    }
    return set;
  }

  /** The set of the axes from {@code start} up to {@code stop}. */
  public static long range(int start, int stop) {
    return start >= stop ? 0 : -1L >>> (Long.SIZE - (stop - start)) << start;
  }

  public static boolean contains(long set, int axis) {
    return (set >>> axis & 1) != 0;
  }
}
