package org.ndcl.internal.layout;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;

/**
 * NumPy's basic indexing on a layout: integers, slices, new axes and one ellipsis. Axes that index
 * arrays select from are kept whole, for advanced indexing to finish.
 */
public final class Slicing {
  /** What an index selects, and whether it did so by one integer on every axis. */
  public record Result(Layout layout, boolean isElement) {}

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

  private final String function;
  private final List<ArrayAxes> arrayAxes = new ArrayList<>(0);
  private final Layout source;
  private final long[] lengths;
  private final long[] strides;
  private long offset;
  private int taken;
  private int made;

  private Slicing(String function, Layout source, List<Object> terms) {
    int axes = source.ndim();
    for (int i = 0; i < terms.size(); i++) {
      axes += axesAddedBy(terms.get(i));
    }
    this.function = function;
    this.source = source;
    this.lengths = new long[Math.max(axes, 0)];
    this.strides = new long[lengths.length];
    this.offset = source.offset();
  }

  public static Result apply(String function, Layout source, Object[] indices) {
    List<Object> terms = IndexParser.parse(function, indices);
    return new Slicing(function, source, terms).applyAll(terms);
  }

  /** Applies the basic terms of an index that has at least one {@link ArrayTerm}. */
  public static Remainder applyAround(String function, Layout source, Object[] indices) {
    List<Object> terms = IndexParser.parse(function, indices);
    Slicing slicing = new Slicing(function, source, terms);
    Layout view = slicing.applyAll(terms).layout();
    // As in NumPy, integers count as arrays here, and the axes of non-adjacent arrays go first.
    int groups = 0;
    for (int i = 0; i < terms.size(); i++) {
      groups +=
          !(terms.get(i) instanceof Index) && (i == 0 || terms.get(i - 1) instanceof Index) ? 1 : 0;
    }
    return new Remainder(
        view, slicing.arrayAxes, groups == 1 ? slicing.arrayAxes.get(0).viewAxis() : 0);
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

  public static IndexOutOfBoundsException outOfRange(
      String function, long index, Shape shape, int axis) {
    return new IndexOutOfBoundsException(
        function + ": index " + index + " is out of range for axis " + axis + " of shape " + shape);
  }

  private Result applyAll(List<Object> terms) {
    int ellipses = 0;
    int indexed = 0;
    for (Object term : terms) {
      ellipses += term.equals(Index.ellipsis()) ? 1 : 0;
      indexed += axesTakenBy(term);
    }
    if (ellipses > 1) {
      throw new IllegalArgumentException(function + ": the index has more than one ellipsis");
    }

    if (indexed > source.ndim()) {
      throw wrongCount(function, indexed, source);
    }
    for (Object term : terms) {
      if (term instanceof Long index) {
        offset += source.stride(taken) * checked(function, index, source, taken);
        taken++;
      } else if (term instanceof ArrayTerm array) {
        keepArrayAxes(array.axes());
      } else if (term.equals(Index.newAxis())) {
        lengths[made++] = 1;
      } else if (term.equals(Index.ellipsis())) {
        keep(source.ndim() - indexed);
      } else {
        slice((Index) term);
      }
    }
    keep(source.ndim() - taken);
    Shape shape;
    try {
      shape = Shape.of(lengths);
    } catch (IllegalArgumentException tooMany) {
      throw new IllegalArgumentException(function + ": " + tooMany.getMessage(), tooMany);
    }
    long start = shape.size() == 0 ? source.offset() : offset;
    return new Result(new Layout(shape, strides, start), made == 0 && ellipses == 0);
  }

  private static int axesTakenBy(Object term) {
    if (term instanceof ArrayTerm array) {
      return array.axes();
    }
    return term.equals(Index.ellipsis()) || term.equals(Index.newAxis()) ? 0 : 1;
  }

  private static int axesAddedBy(Object term) {
    if (term instanceof Long) {
      return -1;
    }
    return term.equals(Index.newAxis()) || (term instanceof ArrayTerm array && array.axes() == 0)
        ? 1
        : 0;
  }

  private void keepArrayAxes(int axes) {
    arrayAxes.add(new ArrayAxes(taken, made));
    if (axes == 0) {
      lengths[made++] = 1;
    }
    keep(axes);
  }

  private void keep(int axes) {
    for (int i = 0; i < axes; i++) {
      slice(Index.all());
    }
  }

  private void slice(Index slice) {
    long length = source.shape().get(taken);
    long stride = source.stride(taken++);
    long step = slice.step();
    boolean forward = step > 0;
    long start = clip(slice.start().orElse(forward ? 0 : Long.MAX_VALUE), length, forward);
    long stop = clip(slice.stop().orElse(forward ? length : Long.MIN_VALUE), length, forward);
    boolean empty = forward ? start >= stop : start <= stop;
    long count = empty ? 0 : (stop - start - Long.signum(step)) / step + 1;
    offset += stride * start;
    lengths[made] = count;
    // With at most one element the stride is never used, and a huge step could overflow it.
    strides[made++] = count > 1 ? stride * step : stride;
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
