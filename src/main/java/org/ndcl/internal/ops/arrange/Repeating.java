package org.ndcl.internal.ops.arrange;

import java.util.stream.LongStream;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.index.IndexArrays;
import org.ndcl.internal.ops.reduce.Scans;
import org.ndcl.internal.ops.sort.Bins;

/** Repeats a whole array, or each of its slices. */
public final class Repeating {
  private Repeating() {}

  public static Tensor tile(Tensor x, long[] repetitions) {
    int ndim = Math.max(x.ndim(), repetitions.length);
    Views.requireDimensions("tile", ndim);
    Layout source = Rearranging.insert(x.layout(), AxisLists.range(0, ndim - x.ndim()));
    long[] lengths = source.shape().toArray();
    Walk walk = new Walk();
    for (int axis = 0; axis < ndim; axis++) {
      int given = axis - (ndim - repetitions.length);
      long times = given < 0 ? 1 : requireCount("tile", repetitions[given]);
      walk.add(times, 0);
      walk.add(lengths[axis], source.stride(axis));
      lengths[axis] = Lengths.product("tile", lengths[axis], times);
    }
    return walk.copy("tile", x, Shape.of(lengths), x);
  }

  public static Tensor repeat(Tensor x, long repeats, Axes axis) {
    return evenly(x, repeats, axis, x);
  }

  private static Tensor evenly(Tensor x, long repeats, Axes axis, Tensor prototype) {
    requireCount("repeat", repeats);
    // Walking the last axis of an array is walking it flattened, without a copy to flatten it.
    boolean flattens = axis.equals(Axes.ALL);
    int along = flattens ? x.ndim() - 1 : ArrayAxis.onlyAxis("repeat", axis, x.ndim());
    Shape shape =
        flattens
            ? Shape.of(Lengths.product("repeat", x.size(), repeats))
            : x.shape().with(along, Lengths.product("repeat", x.shape().get(along), repeats));
    Walk walk = new Walk();
    walk.addAxes(x.layout(), 0, along + 1);
    walk.add(repeats, 0);
    walk.addAxes(x.layout(), along + 1, x.ndim());
    return walk.copy("repeat", x, shape, prototype);
  }

  public static Tensor repeat(Tensor x, Tensor repeats, Axes axis) {
    Devices.requireSame("repeat", x, repeats);
    long length =
        axis.equals(Axes.ALL)
            ? x.size()
            : x.shape().get(ArrayAxis.onlyAxis("repeat", axis, x.ndim()));
    if (!Kind.isInteger(repeats.dtype())
        || repeats.ndim() > 1
        || (repeats.size() != 1 && repeats.size() != length)) {
      throw new IllegalArgumentException(
          "repeat: the counts are "
              + repeats.dtype()
              + " "
              + repeats.shape()
              + "; give one integer, or a vector of "
              + length);
    }
    if (repeats.size() == 0) {
      return evenly(x, 0, axis, Promotion.resultPrototype(x, repeats));
    }
    IndexArrays.Range counts = IndexArrays.rangeOf("repeat", repeats);
    if (requireCount("repeat", counts.lowest()) == counts.highest()) {
      return evenly(x, counts.lowest(), axis, Promotion.resultPrototype(x, repeats));
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor sources = sources(repeats, counts.highest(), temporaries);
      ArrayAxis line = ArrayAxis.of("repeat", x, axis, temporaries);
      return Gathering.takeUnchecked("repeat", line.array(), sources, line.axis());
    }
  }

  /** Each index of the counts, as often as its count says. */
  private static Tensor sources(Tensor counts, long highest, Temporaries owner) {
    Tensor ends = owner.own(Scans.cumulativeSum(counts, null, DType.INT64, Initial.EXCLUDED));
    IndexArrays.Range range = IndexArrays.rangeOf("repeat", ends);
    // The first sum of counts that overflows is negative, unless a count is itself beyond INT64.
    if (range.lowest() < 0 || highest == Long.MAX_VALUE) {
      throw Lengths.overflow("repeat", "a sum of counts up to " + highest);
    }
    // An output's source index is the number of ends at or before its position.
    Tensor ended = owner.own(Bins.tally("repeat", ends, null, range.highest()));
    return owner.own(Scans.cumulativeSum(ended, null, null, Initial.EXCLUDED));
  }

  private static long requireCount(String function, long count) {
    if (count < 0) {
      throw new IllegalArgumentException(
          function + ": nothing can appear " + count + " times; give counts of 0 or more");
    }
    return count;
  }

  /**
   * Nested loops over an array, outermost first, in which a stride of 0 repeats. Loops of one step
   * are left out, so those of any result whose size fits a long stay within 64 dimensions.
   */
  private static final class Walk {
    private final LongStream.Builder lengths = LongStream.builder();
    private final LongStream.Builder strides = LongStream.builder();

    void add(long length, long stride) {
      if (length != 1) {
        lengths.add(length);
        strides.add(stride);
      }
    }

    void addAxes(Layout layout, int start, int stop) {
      for (int axis = start; axis < stop; axis++) {
        add(layout.shape().get(axis), layout.stride(axis));
      }
    }

    /** A new array of the elements in the order in which the loops visit them. */
    Tensor copy(String function, Tensor x, Shape shape, Tensor prototype) {
      try (Temporaries temporaries = new Temporaries()) {
        Tensor result = temporaries.allocate(prototype, x.dtype(), shape);
        if (shape.size() > 0) {
          Shape loops = Shape.of(lengths.build().toArray());
          Planner.assign(
              function,
              temporaries.view(result, Layout.contiguous(loops, Order.C)),
              temporaries.view(
                  x, new Layout(loops, strides.build().toArray(), x.layout().offset())));
        }
        return Temporaries.keep(result);
      }
    }
  }
}
