package org.ndcl.internal.ops.index;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.IndexRules;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.jvm.index.Indices;
import org.ndcl.internal.jvm.index.IntegerIndices;
import org.ndcl.internal.jvm.index.LayoutIndices;
import org.ndcl.internal.jvm.index.SummedIndices;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.HostCall;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.tracking.Tracking;

/** Gathers elements by masks and arrays of integers: as Java loops, or else as a map. */
public final class Gathering {
  private static final int MAX_STORED_INDICES = 1 << 16;

  private Gathering() {}

  static Tensor get(Tensor x, Object[] indices) {
    try (Temporaries temporaries = new Temporaries()) {
      return gather("get", x, AdvancedIndex.of("get", x, indices, temporaries));
    }
  }

  public static Tensor take(Tensor x, Object indices, Axes axis) {
    try (Temporaries temporaries = new Temporaries()) {
      ArrayAxis line = ArrayAxis.of("take", x, axis, temporaries);
      Tensor picks = IndexArrays.integers("take", x, indices, temporaries);
      Tensor array = line.array();
      return gather(
          "take", array, AdvancedIndex.along("take", array, picks, line.axis(), temporaries));
    }
  }

  public static Tensor takeAlongAxis(Tensor x, Tensor indices, int axis) {
    String function = "takeAlongAxis";
    int along = AxisLists.normalize(function, axis, x.ndim());
    requireEqualAxes(function, x, indices);
    try (Temporaries temporaries = new Temporaries()) {
      Tensor picks = IndexArrays.integers(function, x, indices, temporaries);
      Broadcasting.shape(function, x.shape().with(along, picks.shape().get(along)), picks.shape());
      if (!Tracking.sees(x) && HostCall.canReach(x) && HostCall.canReach(picks)) {
        return takeAlongAxisInJava(function, x, picks, along);
      }
      IndexArrays.requireInRange(function, picks, x.shape(), along);
      return takeAlongAxisUnchecked(function, x, picks, along);
    }
  }

  static void requireEqualAxes(String function, Tensor x, Tensor indices) {
    if (indices.ndim() != x.ndim()) {
      throw new IllegalArgumentException(
          function
              + ": indices of shape "
              + indices.shape()
              + " need as many axes as shape "
              + x.shape());
    }
  }

  /** For indices that are known to be in range, and an axis that counts from the start. */
  public static Tensor takeUnchecked(String function, Tensor x, Tensor indices, int axis) {
    try (Temporaries temporaries = new Temporaries()) {
      AdvancedIndex index = AdvancedIndex.along(function, x, indices, axis, temporaries);
      if (Tracking.sees(x)) {
        return IndexRules.gather(x, index.picks(), () -> takeUnchecked(function, x, indices, axis));
      }
      return suitsJava(x, indices)
          ? gatherInJava(function, x, index)
          : slices(function, x, index.slices(), index.starts());
    }
  }

  /** For indices that are known to be in range, and an axis that counts from the start. */
  public static Tensor takeAlongAxisUnchecked(String function, Tensor x, Tensor indices, int axis) {
    if (Tracking.sees(x)) {
      return IndexRules.along(
          x, indices, axis, () -> takeAlongAxisUnchecked(function, x, indices, axis));
    }
    if (suitsJava(x, indices)) {
      return takeAlongAxisInJava(function, x, indices, axis);
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor within = IndexArrays.distances(function, indices, x.layout(), axis, temporaries);
      return atSums(function, x, temporaries.positions(x, lines(x, axis)), within);
    }
  }

  /** Large pending indices that need no check are better fused into a map than stored. */
  private static boolean suitsJava(Tensor x, Tensor indices) {
    return (!indices.isPending() || indices.size() <= MAX_STORED_INDICES)
        && HostCall.canReach(x)
        && HostCall.canReach(indices);
  }

  private static Tensor gather(String function, Tensor x, AdvancedIndex index) {
    if (Tracking.sees(x)) {
      return IndexRules.gather(x, index.picks(), () -> gather(function, x, index));
    }
    if (index.suitsJava() && HostCall.canReach(x)) {
      return gatherInJava(function, x, index);
    }
    index.requireInRange();
    return slices(function, x, index.slices(), index.starts());
  }

  private static Tensor gatherInJava(String function, Tensor x, AdvancedIndex index) {
    SelectedSlices slices = index.slices();
    Tensor result;
    try (HostCall call = new HostCall(x)) {
      result =
          JavaIndexing.gather(
              function,
              x,
              slices.slice(),
              slices.place(),
              index.open(call),
              index.prototype(),
              call);
    } catch (IndexOutOfBoundsException e) {
      // Which bad index the loops meet first depends on timing, and the message may not.
      index.requireInRange();
      throw e;
    }
    if (result.size() == 0) {
      index.requireInRange();
    }
    return result;
  }

  private static Tensor takeAlongAxisInJava(String function, Tensor x, Tensor indices, int axis) {
    Layout lines = lines(x, axis);
    Shape shape = Broadcasting.shape(function, lines.shape(), indices.shape());
    if (shape.size() == 0) {
      IndexArrays.requireInRange(function, indices, x.shape(), axis);
    }
    try (HostCall call = new HostCall(x)) {
      Indices within =
          new IntegerIndices(
              call.open(indices),
              indices.dtype(),
              Broadcasting.stretch(function, indices.layout(), shape),
              x.shape().get(axis),
              x.layout().stride(axis));
      Indices sums =
          new SummedIndices(
              new LayoutIndices(Broadcasting.stretch(function, lines, shape)), within);
      Layout first = Layout.SCALAR.movedTo(x.layout().offset());
      return JavaIndexing.gather(
          function, x, first, 0, sums, Promotion.resultPrototype(x, indices), call);
    } catch (IndexOutOfBoundsException e) {
      IndexArrays.requireInRange(function, indices, x.shape(), axis);
      throw e;
    }
  }

  /** How far each line along an axis starts from the array's first element. */
  private static Layout lines(Tensor x, int axis) {
    return new Layout(x.shape().with(axis, 1), x.layout().strides(), 0);
  }

  /** Gathers one slice of {@code x} for each start. */
  static Tensor slices(String function, Tensor x, SelectedSlices slices, Tensor starts) {
    Layout slice = slices.slice();
    int place = slices.place();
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
