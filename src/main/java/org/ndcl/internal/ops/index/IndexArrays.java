package org.ndcl.internal.ops.index;

import java.util.Collections;
import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.jvm.index.Indices;
import org.ndcl.internal.jvm.index.Tally;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Slicing;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.HostCall;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.ops.reduce.ReductionCall;

/** Checks arrays of indices, and turns them into offsets in memory, counted in elements. */
public final class IndexArrays {
  /** A longer array repays the planning of a reduction, which has vectors and all cores. */
  private static final int MAX_SCANNED_IN_JAVA = 1 << 16;

  private static final Reducer RANGE =
      Reducer.of(
          List.of(Scalar.ofLong(Long.MAX_VALUE), Scalar.ofLong(Long.MIN_VALUE)),
          (a, b) ->
              List.of(a.get(0).apply(Op.MINIMUM, b.get(0)), a.get(1).apply(Op.MAXIMUM, b.get(1))));

  /**
   * The smallest and the largest of some integers. A UINT64 beyond INT64 counts as {@link
   * Long#MAX_VALUE}.
   */
  public record Range(long lowest, long highest) {}

  private IndexArrays() {}

  /** A tensor, a public array or Java data, as a tensor on the device of {@code x}. */
  public static Tensor onDeviceOf(String function, Tensor x, Object data, Temporaries owner) {
    Tensor tensor;
    if (data instanceof Tensor given) {
      tensor = given;
    } else if (ArrayAccess.get().isArray(data)) {
      tensor = ArrayAccess.get().tensorOf(data);
    } else {
      tensor =
          owner.own(
              JavaData.load(
                  data, null, new Options(function).add(x.usmType()).preferring(x.backend())));
    }
    Devices.requireSame(function, x, tensor);
    return tensor;
  }

  /** As {@link #onDeviceOf}, for data that must be integers. */
  public static Tensor integers(String function, Tensor x, Object data, Temporaries owner) {
    Tensor indices = integersOrMask(function, x, data, owner);
    if (indices.dtype() == DType.BOOL) {
      throw new IllegalArgumentException(
          function + ": indices must be integers; a mask goes to get");
    }
    return indices;
  }

  /** As {@link #onDeviceOf}, for data that must be integers or booleans. */
  public static Tensor integersOrMask(String function, Tensor x, Object data, Temporaries owner) {
    if (data instanceof int[] ints && x.backend().prefersJava(ints.length)) {
      Tensor vector = owner.allocate(x, DType.INT32, Shape.of(ints.length));
      try (HostCall call = new HostCall(x)) {
        call.open(vector).write(0, Integer.BYTES, ints, 0, ints.length);
      }
      return vector;
    }
    if (data instanceof long[] longs && x.backend().prefersJava(longs.length)) {
      Tensor vector = owner.allocate(x, DType.INT64, Shape.of(longs.length));
      try (HostCall call = new HostCall(x)) {
        call.open(vector).write(0, Long.BYTES, longs, 0, longs.length);
      }
      return vector;
    }
    Tensor indices = onDeviceOf(function, x, data, owner);
    // An empty list has no type to go by.
    if (indices.size() == 0 && data instanceof List<?>) {
      return owner.allocate(x, DType.INT64, indices.shape());
    }
    if (Kind.isFloating(indices.dtype())) {
      throw new IllegalArgumentException(
          function
              + ": indices must be integers, not "
              + indices.dtype()
              + "; convert them with astype(INT64)");
    }
    return indices;
  }

  /**
   * Finds the range of the integers. It waits for the device, so that a bad index throws from the
   * call that passed it.
   */
  public static Range rangeOf(String function, Tensor integers) {
    if (integers.size() <= MAX_SCANNED_IN_JAVA && HostCall.canReach(integers)) {
      try (HostCall call = new HostCall(integers)) {
        long[] ends = Tally.range(JavaIndexing.open(integers, Indices.UNCHECKED, 1, call));
        return new Range(ends[0], ends[1]);
      }
    }
    try (ReductionCall reduction =
        new ReductionCall(function, Planner.materialize(integers), Axes.ALL)) {
      List<Tensor> ends =
          reduction.fold(RANGE, in -> Collections.nCopies(2, saturated(in[0].real())));
      return new Range(ElementReads.getLong(ends.get(0)), ElementReads.getLong(ends.get(1)));
    }
  }

  public static void requireInRange(String function, Tensor indices, Shape shape, int axis) {
    if (indices.size() > 0) {
      Range range = rangeOf(function, indices);
      long length = shape.get(axis);
      if (range.lowest < -length || range.highest >= length) {
        throw Slicing.outOfRange(
            function, range.highest >= length ? range.highest : range.lowest, shape, axis);
      }
    }
  }

  /** The offset of each index along one axis of a layout. A negative index counts from the end. */
  static Tensor distances(
      String function, Tensor indices, Layout layout, int axis, Temporaries owner) {
    return owner.derive(
        function,
        DType.INT64,
        in -> {
          Term index = in[0].to(DType.INT64);
          return Formulas.isNegative(index).select(index.plus(in[1]), index).times(in[2]);
        },
        indices,
        Scalar.ofLong(layout.shape().get(axis)),
        Scalar.ofLong(layout.stride(axis)));
  }

  private static Term saturated(Term integer) {
    return integer.type() == DType.UINT64
        ? integer
            .apply(Op.MINIMUM, integer.constant(new Scalar(DType.UINT64, Long.MAX_VALUE, 0)))
            .to(DType.INT64)
        : integer.to(DType.INT64);
  }
}
