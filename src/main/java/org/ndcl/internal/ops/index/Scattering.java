package org.ndcl.internal.ops.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.ScatterPlan;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramBuilder;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.sort.Sorting;

/**
 * Scatters values into slices of an array by the device's primitive, where {@link JavaIndexing}
 * cannot. Writes to one element take effect in index order.
 */
public final class Scattering {
  /**
   * The slices that a scatter writes.
   *
   * @param slice the layout of the slice at a start of 0
   * @param starts the INT64 offset of each slice from that one, in elements
   * @param place how many of the slice's axes come before those of the starts, in the values
   * @param finestStep the least distance that two different starts can have
   * @param distinct whether the starts are known to differ
   */
  public record Places(Layout slice, Tensor starts, int place, long finestStep, boolean distinct) {
    /** Single elements of a contiguous vector. Those past its ends are left out. */
    public static Places in(Tensor vector, Tensor indices, boolean distinct) {
      return new Places(Layout.SCALAR.movedTo(vector.layout().offset()), indices, 0, 1, distinct);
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
      write(function, temporaries.own(Planner.bitsAs(x, bits)), places, converted, null);
    }
  }

  /** The formula gets an element and a value, which is complex exactly if the element is. */
  public static void combine(
      String function, Tensor x, Places places, Tensor values, Formula formula) {
    ProgramBuilder builder = new ProgramBuilder(x.dtype());
    int parts = Kind.parts(x.dtype());
    List<Term> states = new ArrayList<>();
    for (int i = 0; i < 2 * parts; i++) {
      DType part = Kind.part((i < parts ? x : values).dtype());
      // Any byte but 0 is true, so booleans arrive as bytes.
      states.add(builder.state(part == DType.BOOL ? DType.UINT8 : part, i));
    }
    Value old = Value.ofParts(states.subList(0, parts)).to(x.dtype());
    Value value = Value.ofParts(states.subList(parts, 2 * parts)).to(values.dtype());
    write(
        function,
        x,
        places,
        values,
        builder.build(formula.apply(old, value).to(x.dtype()).parts()));
  }

  private static void write(
      String function, Tensor x, Places places, Tensor given, @Nullable Program combine) {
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
      if (!places.distinct && starts.size() > 1 && !x.backend().usesCpuSchedule()) {
        Tensor order = Sorting.orderOf(starts, temporaries);
        starts = temporaries.own(Gathering.takeUnchecked(function, starts, order, 0));
        if (values.layout().stride(1) != 0) {
          values = temporaries.own(Gathering.takeUnchecked(function, values, order, 1));
        }
      }
      PrimitiveCall.update(
          values.size(),
          (primitives, in) ->
              primitives.scatter(
                  new ScatterPlan(
                      in.get(0),
                      in.get(1),
                      in.get(2),
                      run.step,
                      in.get(3),
                      combine,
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
