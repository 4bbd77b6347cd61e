package org.ndcl.internal.ops.ndimage;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.ndcl.core.DType;
import org.ndcl.core.PadMode;
import org.ndcl.internal.backend.StencilPlan.Combination;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.elementwise.WhereAndClip;

/**
 * The filters that pick one element of each window. They work in FLOAT32, FLOAT64 or INT64,
 * whichever keeps all values of the dtype apart and in order.
 */
public final class RankFilters {
  /** A kernel reads a large window once for each bit of its median. */
  private static final int MAX_MEDIAN_TAPS = 1 << 18;

  private static final int MAX_EXTREME_TAPS = Integer.MAX_VALUE;

  private RankFilters() {}

  public static Tensor median(Tensor x, WindowSizes given, PadMode mode) {
    String function = "medianFilter";
    long[] sizes = given.resolve(function, x);
    Objects.requireNonNull(mode, "mode");
    Filters.requireWindow(function, sizes, MAX_MEDIAN_TAPS);
    Window[] windows = new Window[sizes.length];
    Arrays.setAll(windows, axis -> Window.centred(x.shape().get(axis), (int) sizes[axis]));
    try (Tensor keys = keysOf(function, x)) {
      Stencil stencil = new Stencil(List.of(windows), Combination.MEDIAN, mode, zeroKey(x));
      return valuesOf(function, stencil.apply(keys), x);
    }
  }

  public static Tensor minimum(Tensor x, WindowSizes sizes, PadMode mode) {
    return extreme("minimumFilter", x, sizes, mode, Combination.MINIMUM, WhereAndClip.MINIMUM);
  }

  public static Tensor maximum(Tensor x, WindowSizes sizes, PadMode mode) {
    return extreme("maximumFilter", x, sizes, mode, Combination.MAXIMUM, WhereAndClip.MAXIMUM);
  }

  private static Tensor extreme(
      String function,
      Tensor x,
      WindowSizes given,
      PadMode mode,
      Combination combination,
      ElementFunction join) {
    Objects.requireNonNull(mode, "mode");
    long[] sizes = given.resolve(function, x);
    // A window of twice the length holds all of the axis and some border, as any longer one does.
    long[] needed = new long[sizes.length];
    for (int axis = 0; axis < sizes.length; axis++) {
      needed[axis] = Math.min(sizes[axis], 2 * x.shape().get(axis) + 1);
      Filters.requireWindow(function, new long[] {needed[axis]}, MAX_EXTREME_TAPS);
    }
    long fill = zeroKey(x);
    Tensor result = keysOf(function, x);
    for (int axis = 0; axis < sizes.length; axis++) {
      if (needed[axis] > 1) {
        int along = axis;
        BiFunction<Tensor, Window, Tensor> pass =
            (y, window) ->
                new Stencil(window.along(along, y.shape()), combination, mode, fill).apply(y);
        try (Tensor previous = result) {
          Window window = Window.centred(x.shape().get(axis), (int) needed[axis]);
          result = Filters.inBlocks(previous, window, pass, pass, join);
        }
      }
    }
    return valuesOf(function, result, x);
  }

  private static Tensor keysOf(String function, Tensor x) {
    DType dtype = x.dtype();
    if (Kind.isComplex(dtype)) {
      throw new IllegalArgumentException(
          function + ": " + dtype + " numbers have no order; filter abs(), real() or imag()");
    }
    if (dtype == DType.UINT64) {
      return withTopBitFlipped(function, x, DType.INT64);
    }
    if (dtype == DType.INT32 || dtype == DType.UINT32) {
      // Java vectorises the comparison of doubles, and not that of longs.
      return Filters.as(x, x.backend().supports(DType.FLOAT64) ? DType.FLOAT64 : DType.INT64);
    }
    return Filters.as(x, dtype.itemSize() < Float.BYTES ? DType.FLOAT32 : dtype);
  }

  private static long zeroKey(Tensor x) {
    return x.dtype() == DType.UINT64 ? Long.MIN_VALUE : 0;
  }

  /** Takes over the keys. */
  private static Tensor valuesOf(String function, Tensor keys, Tensor x) {
    if (x.dtype() != DType.UINT64) {
      return Filters.finish(keys, x, x.dtype());
    }
    try (keys) {
      return withTopBitFlipped(function, keys, DType.UINT64);
    }
  }

  private static Tensor withTopBitFlipped(String function, Tensor x, DType dtype) {
    return Elementwise.apply(
        function,
        dtype,
        OpCost.CHEAP,
        in -> Value.of(in[0].real().to(DType.INT64).xor(in[1].real())).to(dtype),
        x,
        Scalar.ofLong(Long.MIN_VALUE));
  }
}
