package org.ndcl.internal.ops.reduce;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.internal.backend.ScanPlan;
import org.ndcl.internal.backend.ScanPlan.Operation;
import org.ndcl.internal.grad.ReductionRules;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.tracking.Tracking;

/** Running sums, products and maxima. A null axis means that the caller named none. */
public final class Scans {
  private Scans() {}

  public static Tensor cumulativeSum(
      Tensor x, @Nullable Axes axis, @Nullable DType dtype, Initial initial) {
    return scan("cumulativeSum", Operation.SUM, x, axis, dtype, initial);
  }

  public static Tensor cumulativeProd(
      Tensor x, @Nullable Axes axis, @Nullable DType dtype, Initial initial) {
    return scan("cumulativeProd", Operation.PRODUCT, x, axis, dtype, initial);
  }

  public static Tensor sums(String function, Tensor x, Axes axis, @Nullable DType dtype) {
    return scan(function, Operation.SUM, x, axis, dtype, Initial.EXCLUDED);
  }

  public static Tensor products(String function, Tensor x, Axes axis, @Nullable DType dtype) {
    return scan(function, Operation.PRODUCT, x, axis, dtype, Initial.EXCLUDED);
  }

  /** For UINT32 or UINT64. */
  static Tensor maxima(Tensor x, int axis) {
    return scan("cumulativeMax", Operation.MAXIMUM, x, Axes.of(axis), x.dtype(), Initial.EXCLUDED);
  }

  private static Tensor scan(
      String function,
      Operation operation,
      Tensor x,
      @Nullable Axes axis,
      @Nullable DType dtype,
      Initial initial) {
    DType type = dtype != null ? dtype : Sums.widened(x.dtype());
    int first =
        switch (initial) {
          case EXCLUDED -> 0;
          case INCLUDED -> 1;
        };
    try (Temporaries temporaries = new Temporaries()) {
      ArrayAxis line = line(function, x, axis, temporaries);
      if (Tracking.sees(x)) {
        return ReductionRules.scan(
            line.array(),
            line.axis(),
            operation == Operation.SUM,
            () -> scan(function, operation, line.array(), Axes.of(line.axis()), dtype, initial));
      }
      long end = Lengths.sum(function, line.length(), first);
      Tensor result = temporaries.allocate(x, type, line.array().shape().with(line.axis(), end));
      if (first > 0) {
        Scalar identity = Scalar.ofInteger(operation == Operation.SUM ? 0 : 1, false, type);
        Planner.fill(temporaries.slice(result, line.axis(), 0, first), identity);
      }
      if (x.size() > 0) {
        PrimitiveCall.run(
            x.size(),
            (primitives, operands) ->
                primitives.scan(
                    ScanPlan.along(line.axis(), operation, operands.get(0), operands.get(1))),
            temporaries.dense(line.array(), ScanPlan.converts(x.dtype(), type) ? x.dtype() : type),
            temporaries.slice(result, line.axis(), first, end));
      }
      return Temporaries.keep(result);
    }
  }

  /** As in NumPy, a 0-d array counts as a vector of one element. */
  static ArrayAxis line(String function, Tensor x, @Nullable Axes axis, Temporaries owner) {
    if (axis == null && x.ndim() > 1) {
      throw new IllegalArgumentException(
          function
              + ": an array of shape "
              + x.shape()
              + " needs an axis; name one, or pass Axes.ALL to flatten it");
    }
    Tensor array = x.ndim() == 0 ? owner.reshape(x, 1) : x;
    return ArrayAxis.of(function, array, axis == null ? Axes.of(0) : axis, owner);
  }
}
