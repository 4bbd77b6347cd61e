package org.ndcl.internal.layout;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Shape;

/** Layouts of the same bytes, counted in elements of another size. Sizes are powers of two. */
public final class Resizing {
  private Resizing() {}

  /** One half of each element, in elements of half the size: 0 for the first, 1 for the second. */
  public static Layout half(Layout layout, int which) {
    long[] strides = layout.strides();
    for (int axis = 0; axis < strides.length; axis++) {
      strides[axis] *= 2;
    }
    return new Layout(layout.shape(), strides, 2 * layout.offset() + which);
  }

  /**
   * The same bytes with another length of the last axis, which has no gaps and holds a whole number
   * of new elements. Returns null if a row does not start at a multiple of their size.
   */
  public static @Nullable Layout exactly(Layout layout, int size, int newSize) {
    int last = layout.ndim() - 1;
    long[] strides = layout.strides();
    long startBits = layout.offset() * size;
    for (int axis = 0; axis < last; axis++) {
      startBits |= Overlap.step(layout, axis) * size;
      strides[axis] = strides[axis] * size / newSize;
    }
    strides[last] = 1;
    Shape shape = layout.shape().with(last, layout.shape().get(last) * size / newSize);
    return startBits % newSize == 0 || layout.size() == 0
        ? new Layout(shape, strides, layout.offset() * size / newSize)
        : null;
  }

  /** New elements that contain all the layout's bytes, and perhaps more. None occurs twice. */
  public static Layout cover(Layout layout, int size, int newSize) {
    if (layout.size() == 0) {
      return Gaps.run(0, 0);
    }
    long[] lengths = new long[layout.ndim() + 1];
    long[] strides = new long[lengths.length];
    int rank = 0;
    long start = layout.lowest() * size;
    // The axes that do not step by whole new elements merge into one run, up to this byte.
    long runEnd = start + size - 1;
    for (int axis = 0; axis < layout.ndim(); axis++) {
      long step = Overlap.step(layout, axis) * size;
      if (step > 0 && step % newSize == 0) {
        lengths[rank] = layout.shape().get(axis);
        strides[rank++] = step / newSize;
      } else {
        runEnd += step * (layout.shape().get(axis) - 1);
      }
    }
    lengths[rank] = runEnd / newSize - start / newSize + 1;
    strides[rank++] = 1;
    Layout cover =
        new Layout(
            Shape.of(Arrays.copyOf(lengths, rank)), Arrays.copyOf(strides, rank), start / newSize);
    return Overlap.selfOverlappingAxis(cover) < 0
        ? cover
        : Gaps.run(cover.offset(), cover.highest() - cover.offset() + 1);
  }
}
