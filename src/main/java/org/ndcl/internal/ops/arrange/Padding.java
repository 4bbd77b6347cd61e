package org.ndcl.internal.ops.arrange;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.Temporaries;

/**
 * Puts a border around an array. The result is filled from the inside out, one axis at a time, so
 * that the corners come from borders that are already there.
 */
public final class Padding {
  private static final String FUNCTION = "pad";

  private Padding() {}

  public static Tensor pad(Tensor x, long[][] widths, PadMode mode, @Nullable Object constant) {
    requirePairs(widths, x.shape());
    Scalar filler = filler(x.dtype(), mode, constant);
    long[] before = new long[x.ndim()];
    long[] lengths = x.shape().toArray();
    for (int axis = 0; axis < lengths.length; axis++) {
      long[] pair = widths[widths.length == 1 ? 0 : axis];
      long added = Lengths.sum(FUNCTION, pair[0], pair[1]);
      if (lengths[axis] == 0 && added > 0 && mode != PadMode.CONSTANT) {
        throw new IllegalArgumentException(
            "pad: axis "
                + axis
                + " of shape "
                + x.shape()
                + " has no element for "
                + mode
                + " to copy; use CONSTANT");
      }
      before[axis] = pair[0];
      lengths[axis] = Lengths.sum(FUNCTION, lengths[axis], added);
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor padded = temporaries.allocate(x, x.dtype(), Shape.of(lengths));
      // Level n is the array with the borders of all axes from n on.
      Tensor[] levels = new Tensor[x.ndim() + 1];
      levels[0] = padded;
      for (int axis = 0; axis < x.ndim(); axis++) {
        levels[axis + 1] =
            temporaries.slice(levels[axis], axis, before[axis], before[axis] + x.shape().get(axis));
      }
      Planner.assign(FUNCTION, levels[x.ndim()], x);
      for (int axis = x.ndim() - 1; axis >= 0; axis--) {
        new Borders(levels[axis], axis, before[axis], x.shape().get(axis), temporaries)
            .fill(mode, filler);
      }
      return Temporaries.keep(padded);
    }
  }

  private static void requirePairs(long[][] widths, Shape shape) {
    boolean valid = widths.length == 1 || widths.length == shape.ndim();
    for (long[] pair : widths) {
      valid &= pair != null && pair.length == 2 && pair[0] >= 0 && pair[1] >= 0;
    }
    if (!valid) {
      throw new IllegalArgumentException(
          "pad: the widths "
              + Arrays.deepToString(widths)
              + " do not suit shape "
              + shape
              + "; give one pair of widths of 0 or more, or a pair for each axis");
    }
  }

  private static Scalar filler(DType dtype, PadMode mode, @Nullable Object constant) {
    Objects.requireNonNull(mode, "mode");
    if (constant == null) {
      return new Scalar(dtype, 0, 0);
    }
    if (mode != PadMode.CONSTANT) {
      throw new IllegalArgumentException(
          "pad: "
              + mode
              + " has no use for the constant "
              + constant
              + "; drop it, or use CONSTANT");
    }
    return JavaScalars.convert(FUNCTION, constant, dtype);
  }

  /** The two ends of one axis of a new array, which grow from the part that is filled. */
  private static final class Borders {
    private final Tensor array;
    private final int axis;
    private final long length;
    private final Temporaries owner;
    private long start;
    private long stop;

    Borders(Tensor array, int axis, long start, long filled, Temporaries owner) {
      this.array = array;
      this.axis = axis;
      this.length = array.shape().get(axis);
      this.owner = owner;
      this.start = start;
      this.stop = start + filled;
    }

    void fill(PadMode mode, Scalar filler) {
      long filled = stop - start;
      if (array.size() == 0 || filled == length) {
        return;
      }
      // Reflecting or wrapping a single element repeats it.
      switch (filled == 1 && mode != PadMode.CONSTANT ? PadMode.EDGE : mode) {
        case CONSTANT -> {
          Planner.fill(part(0, start), filler);
          Planner.fill(part(stop, length - stop), filler);
        }
        case EDGE -> {
          copy(part(0, start), part(start, 1));
          copy(part(stop, length - stop), part(stop - 1, 1));
        }
        case REFLECT -> mirror(1);
        case SYMMETRIC -> mirror(0);
        case WRAP -> continuePeriod(filled);
      }
    }

    /**
     * Adds one mirror image at each end, without the {@code skipped} edge elements. The array and
     * one image make a period, which fills the rest.
     */
    private void mirror(int skipped) {
      long image = stop - start - skipped;
      long before = Math.min(start, image);
      long after = Math.min(length - stop, image);
      copy(part(start - before, before), reversed(part(start + skipped, before)));
      copy(part(stop, after), reversed(part(stop - skipped - after, after)));
      start -= before;
      stop += after;
      continuePeriod(2 * image);
    }

    private void continuePeriod(long period) {
      while (start > 0 || stop < length) {
        extend(period);
      }
    }

    /** Copies all the whole periods that there are, so a wide border takes few steps. */
    private void extend(long period) {
      long distance = (stop - start) / period * period;
      long before = Math.min(start, distance);
      long after = Math.min(length - stop, distance);
      copy(part(start - before, before), part(start - before + distance, before));
      copy(part(stop, after), part(stop - distance, after));
      start -= before;
      stop += after;
    }

    private Tensor part(long first, long count) {
      return owner.slice(array, axis, first, first + count);
    }

    private Tensor reversed(Tensor part) {
      return owner.view(part, Rearranging.flip(part.layout(), 1L << axis));
    }

    /**
     * Copies without the write barrier. The two share no element, but the barrier cannot tell that
     * of interleaved rows.
     */
    private void copy(Tensor target, Tensor source) {
      if (target.size() > 0) {
        Layout stretched = Broadcasting.stretch(FUNCTION, source.layout(), target.shape());
        Planner.initialize(target, owner.view(source, stretched));
      }
    }
  }
}
