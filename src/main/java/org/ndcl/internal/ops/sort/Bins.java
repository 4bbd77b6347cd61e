package org.ndcl.internal.ops.sort;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.IndexRules;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.jvm.index.IndexedCopy;
import org.ndcl.internal.jvm.index.Indices;
import org.ndcl.internal.jvm.index.Tally;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.HostCall;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.Operands;
import org.ndcl.internal.ops.index.IndexArrays;
import org.ndcl.internal.ops.index.JavaIndexing;
import org.ndcl.internal.ops.index.Scattering;
import org.ndcl.internal.ops.index.Update;
import org.ndcl.internal.tracking.Tracking;

/** {@code bincount}: counts elements, or sums their weights, by bin number. */
public final class Bins {
  private static final String NAME = "bincount";

  private Bins() {}

  public static Tensor count(Tensor x, @Nullable Tensor weights, long minlength) {
    if (weights != null && Tracking.sees(weights)) {
      return IndexRules.tally(x, weights, () -> count(x, weights, minlength));
    }
    Searching.requireVector(NAME, "x", x);
    requireWeights(NAME, x, weights);
    if (Kind.isFloating(x.dtype()) || (weights != null && Kind.isComplex(weights.dtype()))) {
      throw new IllegalArgumentException(
          NAME
              + ": it takes integers and real weights, not "
              + x.dtype()
              + (weights == null ? "" : " and " + weights.dtype())
              + "; histogram takes others");
    }
    Tensor counted = null;
    if (x.size() > 0 && minlength >= 0 && minlength <= Tally.MAX_BINS) {
      counted =
          weights == null
              ? tryCountInOnePass(x, (int) minlength)
              : trySumInOnePass(x, weights, (int) minlength);
    }
    return counted != null ? counted : countByRange(x, weights, minlength);
  }

  private static @Nullable Tensor trySumInOnePass(Tensor x, Tensor weights, int minlength) {
    if (!HostCall.canReach(x)) {
      return null;
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor wide = temporaries.as(weights, DType.FLOAT64);
      if (!HostCall.canReach(wide)) {
        return null;
      }
      try (HostCall call = new HostCall(x)) {
        double[] totals =
            Tally.sum(
                JavaIndexing.open(x, Indices.UNCHECKED, 1, call),
                call.open(wide),
                wide.layout().offset() * Double.BYTES,
                wide.layout().stride(0) * Double.BYTES,
                minlength);
        if (totals == null) {
          return null;
        }
        Tensor prototype = Promotion.resultPrototype(x, weights);
        Tensor result = temporaries.allocate(prototype, DType.FLOAT64, Shape.of(totals.length));
        call.open(result).write(0, Double.BYTES, totals, 0, totals.length);
        return Temporaries.keep(result);
      }
    }
  }

  private static @Nullable Tensor tryCountInOnePass(Tensor x, int minlength) {
    long[] counts = tryCount(x, 0);
    if (counts == null) {
      return null;
    }
    int bins = counts.length;
    while (counts[bins - 1] == 0) {
      bins--;
    }
    return stored(x, counts, 0, Math.max(bins, minlength));
  }

  private static Tensor countByRange(Tensor x, @Nullable Tensor weights, long minlength) {
    IndexArrays.Range range =
        x.size() == 0 ? new IndexArrays.Range(0, -1) : IndexArrays.rangeOf(NAME, x);
    if (range.lowest() < 0 || minlength < 0 || range.highest() == Long.MAX_VALUE) {
      throw new IllegalArgumentException(
          NAME
              + ": elements and minlength must be from 0 to 2^63 - 2, but the elements run from "
              + range.lowest()
              + " to "
              + range.highest()
              + " and minlength is "
              + minlength);
    }
    try (Temporaries temporaries = new Temporaries()) {
      Tensor wide =
          weights == null ? null : temporaries.as(weights, Promotion.widest(weights.dtype()));
      return tally(NAME, x, wide, Math.max(range.highest() + 1, minlength));
    }
  }

  /**
   * The count or total weight of each bin. A bin number is in range, or else -1 or {@code bins},
   * which are left out. Weights add up in their own dtype.
   */
  public static Tensor tally(String function, Tensor numbers, @Nullable Tensor weights, long bins) {
    if (weights != null && Tracking.sees(weights)) {
      return IndexRules.tally(numbers, weights, () -> tally(function, numbers, weights, bins));
    }
    long[] counts =
        weights == null && numbers.size() > 0 && bins < Tally.MAX_BINS - 1
            ? tryCount(numbers, -1)
            : null;
    if (counts != null) {
      return stored(numbers, counts, 1, (int) bins);
    }
    DType dtype = weights == null ? DType.INT64 : weights.dtype();
    try (Temporaries temporaries = new Temporaries()) {
      if (!IndexedCopy.supports(Op.ADD, dtype) || !HostCall.canReach(numbers)) {
        return tallyOnDevice(function, temporaries.as(numbers, DType.INT64), weights, bins);
      }
      // Both numbers that are left out index one bin past the others.
      Tensor totals =
          temporaries.filled(
              weights == null ? numbers : Promotion.resultPrototype(numbers, weights),
              Shape.of(oneMore(bins)),
              new Scalar(dtype, 0, 0));
      Object values = weights == null ? Scalar.ofLong(1) : weights;
      JavaIndexing.scatter(function, totals, numbers, values, Op.ADD);
      return totals.view(Layout.contiguous(Shape.of(bins), Order.C));
    }
  }

  /** It does not wrap, so that too many bins are refused as too large. */
  private static long oneMore(long bins) {
    return Math.max(bins, bins + 1);
  }

  /** As {@link Tally#count}, and null too if Java cannot read the numbers. */
  private static long @Nullable [] tryCount(Tensor numbers, int lowest) {
    if (!HostCall.canReach(numbers)) {
      return null;
    }
    try (HostCall call = new HostCall(numbers)) {
      return Tally.count(JavaIndexing.open(numbers, Indices.UNCHECKED, 1, call), lowest);
    }
  }

  /** A new vector of some counts. Those past the end of the array are 0. */
  private static Tensor stored(Tensor prototype, long[] counts, int first, int bins) {
    long[] padded = counts.length < first + bins ? Arrays.copyOf(counts, first + bins) : counts;
    Layout layout = Layout.contiguous(Shape.of(bins), Order.C);
    Tensor vector = Tensor.allocate(prototype.backend(), DType.INT64, layout, prototype.usmType());
    try (HostCall call = new HostCall(vector)) {
      call.open(vector).write(0, Long.BYTES, padded, first, bins);
      return vector;
    } catch (RuntimeException e) {
      vector.close();
      throw e;
    }
  }

  private static Tensor tallyOnDevice(
      String function, Tensor numbers, @Nullable Tensor weights, long bins) {
    try (Temporaries temporaries = new Temporaries()) {
      Tensor values =
          weights != null ? weights : temporaries.filled(numbers, Shape.of(), Scalar.ofLong(1));
      Tensor totals =
          temporaries.filled(
              Promotion.resultPrototype(numbers, values),
              Shape.of(bins),
              new Scalar(values.dtype(), 0, 0));
      try (Operands operands = Operands.of(function, totals, values)) {
        Formula sum = Arithmetic.ADD.bind(operands).formula;
        Scattering.combine(
            function,
            totals,
            Scattering.Places.in(totals, numbers, false),
            values,
            Update.ADD,
            sum);
      }
      return Temporaries.keep(totals);
    }
  }

  public static void requireWeights(String function, Tensor x, @Nullable Tensor weights) {
    if (weights != null) {
      Devices.requireSame(function, x, weights);
      if (!weights.shape().equals(x.shape())) {
        throw new IllegalArgumentException(
            function
                + ": the weights have shape "
                + weights.shape()
                + ", and the array "
                + x.shape());
      }
    }
  }
}
