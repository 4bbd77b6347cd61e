package org.ndcl.internal.ops.index;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;

/** Gathers elements by arrays of integer indices. */
public final class Gathering {
  private Gathering() {}

  public static Tensor take(Tensor x, Object indices, Axes axis) {
    try (Temporaries temporaries = new Temporaries()) {
      ArrayAxis line = ArrayAxis.of("take", x, axis, temporaries);
      Tensor picks = IndexArrays.integers("take", x, indices, temporaries);
      IndexArrays.requireInRange("take", picks, line.array().shape(), line.axis());
      return takeUnchecked("take", line.array(), picks, line.axis());
    }
  }

  public static Tensor takeAlongAxis(Tensor x, Tensor indices, int axis) {
    String function = "takeAlongAxis";
    int along = AxisLists.normalize(function, axis, x.ndim());
    if (indices.ndim() != x.ndim()) {
      throw new IllegalArgumentException(
          function
              + ": indices of shape "
              + indices.shape()
              + " need as many axes as shape "
              + x.shape());
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor picks = IndexArrays.integers(function, x, indices, temporaries);
      Broadcasting.shape(function, x.shape().with(along, picks.shape().get(along)), picks.shape());
      IndexArrays.requireInRange(function, picks, x.shape(), along);
      return takeAlongAxisUnchecked(function, x, picks, along);
    }
  }

  /** For indices that are known to be in range, and an axis that counts from the start. */
  public static Tensor takeUnchecked(String function, Tensor x, Tensor indices, int axis) {
    try (Temporaries temporaries = new Temporaries()) {
      Layout others = Rearranging.drop(x.layout(), 1L << axis);
      Tensor starts = IndexArrays.distances(function, indices, x.layout(), axis, temporaries);
      return slices(function, x, others, starts, axis);
    }
  }

  /** For indices that are known to be in range, and an axis that counts from the start. */
  public static Tensor takeAlongAxisUnchecked(String function, Tensor x, Tensor indices, int axis) {
    try (Temporaries temporaries = new Temporaries()) {
      Layout lines = new Layout(x.shape().with(axis, 1), x.layout().strides(), 0);
      Tensor within = IndexArrays.distances(function, indices, x.layout(), axis, temporaries);
      return atSums(function, x, temporaries.positions(x, lines), within);
    }
  }

  /**
   * Gathers one slice of {@code x} for each start, which is an offset from {@code slice}. The axes
   * of the starts go in front of the slice's axis number {@code place}.
   */
  static Tensor slices(String function, Tensor x, Layout slice, Tensor starts, int place) {
    Views.requireDimensions(function, slice.ndim() + starts.ndim());
    try (Temporaries temporaries = new Temporaries()) {
      long startAxes = AxisLists.range(place, place + starts.ndim());
      long laterAxes = AxisLists.range(starts.ndim(), starts.ndim() + slice.ndim() - place);
      Layout within =
          Rearranging.insert(slice.movedTo(slice.offset() - x.layout().offset()), startAxes);
      Tensor spread = temporaries.view(starts, Rearranging.insert(starts.layout(), laterAxes));
      return atSums(function, x, temporaries.positions(x, within), spread);
    }
  }

  /**
   * Gathers the elements at the sums of two offsets. They are copied in their bit type, which needs
   * fewer kernels and keeps the payloads of NaNs.
   */
  private static Tensor atSums(String function, Tensor x, Tensor distances, Tensor further) {
    try (Tensor bits = Planner.bitsAs(x, Kind.bitsType(x.dtype()));
        Tensor picked =
            Elementwise.lookUp(
                function,
                bits.dtype(),
                List.of(bits),
                (tables, in) -> tables[0].at(in[0].real().plus(in[1].real())),
                distances,
                further)) {
      return Planner.bitsAs(picked, x.dtype());
    }
  }
}
