package org.ndcl.internal.ops.index;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.backend.ScatterPlan.Regrouping;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Temporaries;

/**
 * Scatters values into slices of an array by the device's primitive, where {@link JavaIndexing}
 * cannot. Writes to one element take effect in index order, though a GPU totals long stretches of
 * them first.
 */
public final class Scattering {
  /**
   * The slices that a scatter writes.
   *
   * @param slice the layout of the slice at a start of 0
   * @param starts the INT64 offset of each slice from that one, in elements
   * @param place how many of the slice's axes come before those of the starts, in the values
   * @param indexed the axes that the starts index
   * @param finestStep the least distance that two different starts can have
   * @param distinct whether the starts are known to differ
   */
  public record Places(
      Layout slice, Tensor starts, int place, Layout indexed, long finestStep, boolean distinct) {
    /** Single elements of a contiguous vector. Those past its ends are left out. */
    public static Places in(Tensor vector, Tensor indices, boolean distinct) {
      return new Places(
          Layout.SCALAR.movedTo(vector.layout().offset()),
          indices,
          0,
          vector.layout(),
          1,
          distinct);
    }
  }

  /**
   * The slice's inner axes, which merge into one loop with a single stride. With the axes sorted
   * slowest first, they are those from {@code split} on.
   */
  private record Run(int split, long length, long step) {
    /**
     * Merges inner axes, which helps only if their stride is within the least gap between starts.
     */
    static Run of(Places places, int[] axes) {
      Layout slice = places.slice;
      long length = 1;
      long step = 0;
      int split = axes.length;
      for (; split > 0; split--) {
        long extent = slice.shape().get(axes[split - 1]);
        long stride = slice.stride(axes[split - 1]);
        if (extent > 1
            && (length == 1 ? Math.abs(stride) > places.finestStep : stride != step * length)) {
          break;
        }
        step = length == 1 ? stride : step;
        length *= extent;
      }
      return new Run(split, length, step);
    }
  }

  private Scattering() {}

  /** Where starts are equal, the last value stays. */
  public static void set(String function, Tensor x, Places places, Tensor values) {
    DType bits = Kind.bitsType(x.dtype());
    try (Temporaries temporaries = new Temporaries()) {
      Tensor converted = temporaries.own(Planner.bitsAs(temporaries.as(values, x.dtype()), bits));
      write(function, temporaries.own(Planner.bitsAs(x, bits)), places, converted, null, null);
    }
  }

  /**
   * The values have the dtype in which the update computes, and the formula is the update's, bound
   * to them and the elements.
   */
  public static void combine(
      String function, Tensor x, Places places, Tensor values, Update update, Formula formula) {
    if (places.distinct || x.backend().usesCpuSchedule()) {
      write(
          function, x, places, values, UpdatePrograms.of(x.dtype(), values.dtype(), formula), null);
      return;
    }
    // One update of a half rounds the same in FLOAT32, and the total of many needs its range.
    try (Temporaries temporaries = new Temporaries()) {
      Tensor wide = temporaries.as(values, Formulas.arithmeticType(values.dtype()));
      Formula widened =
          wide.dtype() == values.dtype() ? formula : UpdatePrograms.formula(update, x, wide);
      Program combine = UpdatePrograms.of(x.dtype(), wide.dtype(), widened);
      write(function, x, places, wide, combine, UpdatePrograms.regrouping(update, x.dtype(), wide));
    }
  }

  private static void write(
      String function,
      Tensor x,
      Places places,
      Tensor given,
      @Nullable Program combine,
      @Nullable Regrouping regrouping) {
    Layout stretched =
        Broadcasting.stretchOrDropLeading(
            function,
            given.layout(),
            JavaIndexing.shapeOfList(function, places.slice, places.place, places.starts.shape()));
    if (stretched.size() == 0 || x.size() == 0) {
      return;
    }
    try (Temporaries temporaries = new Temporaries()) {
      int[] axes = places.slice.axesSlowestFirst();
      Run run = Run.of(places, axes);
      Layout outer = Rearranging.select(places.slice, Arrays.copyOf(axes, run.split));
      Tensor offsets =
          temporaries.positions(x, outer.movedTo(outer.offset() - x.layout().offset()));
      Tensor starts =
          temporaries.reshape(
              independentStarts(places.starts, x, temporaries), places.starts.size());
      Tensor values = Planner.mayShareMemory(given, x) ? copy(given, temporaries) : given;
      stretched = Broadcasting.stretchOrDropLeading(function, values.layout(), stretched.shape());
      values =
          temporaries.view(
              values, Rearranging.select(stretched, valueAxes(places, axes, run.split)));
      values = temporaries.reshape(values, outer.size(), starts.size(), run.length);
      PrimitiveCall.update(
          values.size(),
          (primitives, in) ->
              primitives.scatter(
                  new ScatterPlan(
                      in.get(0),
                      in.get(1),
                      in.get(2),
                      places.indexed,
                      run.step,
                      in.get(3),
                      combine,
                      regrouping,
                      places.distinct)),
          x,
          offsets,
          starts,
          values);
    }
  }

  /**
   * The starts, dense and apart from the memory of {@code x}. Pending starts are copied too:
   * materializing them would keep their memory for as long as the index lives.
   */
  static Tensor independentStarts(Tensor starts, Tensor x, Temporaries owner) {
    return starts.isPending() || Planner.mayShareMemory(starts, x)
        ? copy(starts, owner)
        : owner.dense(starts, DType.INT64);
  }

  private static Tensor copy(Tensor x, Temporaries owner) {
    return owner.own(Copying.dense(x, x.dtype()));
  }

  /** The values' axes in the order of a plan: outer ones, those of the starts, and the run's. */
  private static int[] valueAxes(Places places, int[] sliceAxes, int split) {
    int count = places.starts.ndim();
    int[] axes = new int[sliceAxes.length + count];
    for (int i = 0; i < sliceAxes.length; i++) {
      axes[i < split ? i : i + count] = sliceAxes[i] + (sliceAxes[i] < places.place ? 0 : count);
    }
    for (int i = 0; i < count; i++) {
      axes[split + i] = places.place + i;
    }
    return axes;
  }
}
