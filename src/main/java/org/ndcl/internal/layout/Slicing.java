package org.ndcl.internal.layout;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;

/**
 * NumPy's basic indexing on a layout: integers, slices, new axes and one ellipsis. Axes that index
 * arrays select from are kept whole, for advanced indexing to finish.
 */
@SuppressWarnings("ReferenceEquality") // There is one ellipsis, and one new axis.
public final class Slicing {
  /** What {@link #positionIfElement} gives for any other index. */
  public static final long NO_POSITION = -1;

  /** A placeholder for an index array over this many axes. A 0-d mask covers none, and adds one. */
  public record ArrayTerm(int axes) {}

  /** The first of an array term's axes, in the source and in the view. */
  public record ArrayAxes(int sourceAxis, int viewAxis) {}

  /**
   * The view that basic indexing leaves, and where each index array's axes lie in it.
   *
   * @param place how many of the other axes come before those that the index arrays make
   */
  public record Remainder(Layout view, List<ArrayAxes> arrayAxes, int place) {}

  private Slicing() {}

  /** Whether the index is sure to have no index arrays. It is quicker than looking for them. */
  public static boolean isBasic(@Nullable Object[] indices) {
    for (Object index : indices) {
      if (!(index instanceof String
          || index instanceof Integer
          || index instanceof Index
          || index instanceof Long)) {
        return false;
      }
    }
    return indices.length > 0;
  }

  /** The view that an index without index arrays selects. */
  public static Layout apply(String function, Layout source, Object[] indices) {
    return select(function, source, IndexParser.parse(function, indices));
  }

  /** Whether a valid index has an ellipsis, which makes even a single element a view. */
  public static boolean hasEllipsis(String function, Object[] indices) {
    for (Object term : IndexParser.parse(function, indices)) {
      if (term == Index.ellipsis()) {
        return true;
      }
    }
    return false;
  }

  /** Applies the basic terms of an index that has at least one {@link ArrayTerm}. */
  public static Remainder applyAround(String function, Layout source, Object[] indices) {
    Object[] terms = IndexParser.parse(function, indices);
    List<Object> basic = new ArrayList<>(terms.length);
    int unindexed = source.ndim();
    for (Object term : terms) {
      unindexed -= axesTakenBy(term);
      if (!(term instanceof ArrayTerm array)) {
        basic.add(term);
      } else if (array.axes() == 0) {
        basic.add(Index.newAxis());
      } else {
        basic.addAll(Collections.nCopies(array.axes(), Index.all()));
      }
    }
    Layout view = select(function, source, basic.toArray());
    List<ArrayAxes> arrayAxes = new ArrayList<>(terms.length);
    // As in NumPy, integers count as arrays here, and the axes of non-adjacent arrays go first.
    int groups = 0;
    for (int i = 0, taken = 0, made = 0; i < terms.length; i++) {
      Object term = terms[i];
      groups += !(term instanceof Index) && (i == 0 || terms[i - 1] instanceof Index) ? 1 : 0;
      if (term instanceof ArrayTerm) {
        arrayAxes.add(new ArrayAxes(taken, made));
      }
      boolean isEllipsis = term == Index.ellipsis();
      taken += isEllipsis ? unindexed : axesTakenBy(term);
      made += isEllipsis ? unindexed : axesMadeBy(term);
    }
    return new Remainder(view, arrayAxes, groups == 1 ? arrayAxes.get(0).viewAxis() : 0);
  }

  /** The position of the element that one integer on every axis selects. */
  public static long position(String function, Layout source, long[] indices) {
    if (indices.length != source.ndim()) {
      throw wrongCount(function, indices.length, source);
    }
    long position = source.offset();
    for (int axis = 0; axis < indices.length; axis++) {
      position += source.stride(axis) * checked(function, indices[axis], source, axis);
    }
    return position;
  }

  /**
   * As {@link #position} if the index is an {@code Integer} or a {@code Long} for every axis, and
   * otherwise {@link #NO_POSITION}.
   */
  public static long positionIfElement(String function, Layout source, @Nullable Object[] indices) {
    if (indices.length != source.ndim() || indices.length == 0) {
      return NO_POSITION;
    }
    for (Object index : indices) {
      if (!(index instanceof Integer || index instanceof Long)) {
        return NO_POSITION;
      }
    }
    long position = source.offset();
    for (int axis = 0; axis < indices.length; axis++) {
      if (indices[axis] instanceof Number index) {
        position += source.stride(axis) * checked(function, index.longValue(), source, axis);
      }
    }
    return position;
  }

  public static IndexOutOfBoundsException outOfRange(
      String function, long index, Shape shape, int axis) {
    return new IndexOutOfBoundsException(
        function + ": index " + index + " is out of range for axis " + axis + " of shape " + shape);
  }

  /** Each term is an {@link Index} or a {@code Number}. */
  private static Layout select(String function, Layout source, Object[] terms) {
    int unindexed = source.ndim();
    int axes = 0;
    int ellipses = 0;
    for (Object term : terms) {
      unindexed -= axesTakenBy(term);
      axes += axesMadeBy(term);
      ellipses += term == Index.ellipsis() ? 1 : 0;
    }
    if (ellipses > 1) {
      throw new IllegalArgumentException(function.concat(": the index has more than one ellipsis"));
    }
    if (unindexed < 0) {
      throw wrongCount(function, source.ndim() - unindexed, source);
    }
    long[] lengths = new long[axes + unindexed];
    long[] strides = new long[axes + unindexed];
    long offset = source.offset();
    int taken = 0;
    int made = 0;
    // An index without an ellipsis has one after its last term.
    for (int i = 0; i < terms.length + 1 - ellipses; i++) {
      Object term = i < terms.length ? terms[i] : Index.ellipsis();
      if (!(term instanceof Index slice)) {
        long index = checked(function, ((Number) term).longValue(), source, taken);
        offset += source.stride(taken++) * index;
      } else if (slice == Index.ellipsis()) {
        for (int kept = 0; kept < unindexed; kept++) {
          lengths[made] = source.shape().get(taken);
          strides[made++] = source.stride(taken++);
        }
      } else if (slice == Index.newAxis()) {
        lengths[made++] = 1;
      } else {
        offset += slice(slice, source, taken++, lengths, strides, made++);
      }
    }
    Shape shape = shapeOf(function, lengths);
    return new Layout(shape, strides, shape.size() == 0 ? source.offset() : offset);
  }

  /** Fills in one axis of a view, and returns how far the slice moves its first element. */
  private static long slice(
      Index slice, Layout source, int axis, long[] lengths, long[] strides, int viewAxis) {
    long length = source.shape().get(axis);
    long stride = source.stride(axis);
    long step = slice.step();
    boolean forward = step > 0;
    long start = clip(slice.start().orElse(forward ? 0 : Long.MAX_VALUE), length, forward);
    long stop = clip(slice.stop().orElse(forward ? length : Long.MIN_VALUE), length, forward);
    long count = Math.max(forward ? stop - start : start - stop, 0);
    if (step != 1 && count > 0) {
      count = (stop - start - Long.signum(step)) / step + 1;
    }
    lengths[viewAxis] = count;
    // With at most one element the stride is never used, and a huge step could overflow it.
    strides[viewAxis] = count > 1 ? stride * step : stride;
    return stride * start;
  }

  private static int axesTakenBy(Object term) {
    if (term instanceof ArrayTerm array) {
      return array.axes();
    }
    return term == Index.ellipsis() || term == Index.newAxis() ? 0 : 1;
  }

  private static int axesMadeBy(Object term) {
    if (term instanceof ArrayTerm array) {
      return Math.max(array.axes(), 1);
    }
    return term instanceof Index && term != Index.ellipsis() ? 1 : 0;
  }

  private static Shape shapeOf(String function, long[] lengths) {
    try {
      return Shape.of(lengths);
    } catch (IllegalArgumentException tooMany) {
      throw new IllegalArgumentException(function + ": " + tooMany.getMessage(), tooMany);
    }
  }

  private static long clip(long bound, long length, boolean forward) {
    long position = bound < 0 ? bound + length : bound;
    long lowest = forward ? 0 : -1;
    return Math.max(lowest, Math.min(position, length + lowest));
  }

  private static long checked(String function, long index, Layout source, int axis) {
    long length = source.shape().get(axis);
    if (index < -length || index >= length) {
      throw outOfRange(function, index, source.shape(), axis);
    }
    return index < 0 ? index + length : index;
  }

  private static RuntimeException wrongCount(String function, int count, Layout source) {
    String message =
        function
            + ": "
            + count
            + " indices for the "
            + source.ndim()
            + " axes of "
            + source.shape();
    return count > source.ndim()
        ? new IndexOutOfBoundsException(message)
        : new IllegalArgumentException(message + "; give one for each axis");
  }
}
