package org.ndcl.internal.ops.sparse;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.backend.SegmentPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.tracking.Tracking;

/** Runs the primitive that sums segments, for any dtype. */
final class SegmentSums {
  private enum Call implements PrimitiveCall.Body {
    INSTANCE;

    @Override
    public void run(Primitives primitives, List<Operand> in) {
      SegmentPlan.Factors factors =
          in.size() > 3 ? new SegmentPlan.Factors(in.get(3), in.get(4)) : null;
      primitives.segments(new SegmentPlan(in.get(0), in.get(1), in.get(2), factors));
    }
  }

  private SegmentSums() {}

  /** The sum of each segment of a vector, in the given dtype. */
  static Tensor of(Tensor values, Tensor bounds, DType dtype) {
    if (Tracking.sees(values)) {
      return SparseRules.sums(values, bounds, () -> of(values, bounds, dtype));
    }
    try (Temporaries temporaries = new Temporaries()) {
      DType working = workingType(dtype);
      Tensor sums = temporaries.allocate(values, working, Shape.of(bounds.size() - 1, 1));
      fill(
          sums,
          Csr.stored(bounds, bounds.dtype(), temporaries),
          Csr.stored(values, working, temporaries));
      return Views.reshape(temporaries.as(sums, dtype), new long[] {sums.size()});
    }
  }

  /** The product with a vector or a matrix of the right length, on the same device. */
  static Tensor product(Csr a, Tensor x) {
    if (Tracking.sees(a.data(), x)) {
      return SparseRules.product(a, x, () -> product(a, x));
    }
    DType dtype = Promotion.promote(a.dtype(), x.dtype());
    DType working = workingType(dtype);
    long columns = x.ndim() == 1 ? 1 : x.shape().get(1);
    try (Temporaries temporaries = new Temporaries()) {
      Tensor prototype = Promotion.resultPrototype(a.data(), x);
      Tensor sums = temporaries.allocate(prototype, working, Shape.of(a.rows(), columns));
      fill(
          sums,
          a.indptr(),
          Csr.stored(a.data(), working, temporaries),
          a.indices(),
          withContiguousRows(x, working, temporaries));
      Layout layout = Layout.contiguous(x.shape().with(0, a.rows()), Order.C);
      return temporaries.as(sums, dtype).view(layout);
    }
  }

  /** The operands are those of a {@link SegmentPlan}, in its order. */
  private static void fill(Tensor... operands) {
    Tensor sums = operands[0];
    long entries = operands[2].size();
    if (entries == 0 || sums.size() == 0) {
      Planner.fill(sums, new Scalar(sums.dtype(), 0, 0));
    } else {
      long work = (long) ((double) entries * sums.shape().get(1) + sums.size());
      PrimitiveCall.run(work, Call.INSTANCE, operands);
    }
  }

  /** Rows that a broadcast repeats are not copied: there may be more than any memory holds. */
  private static Tensor withContiguousRows(Tensor x, DType working, Temporaries owner) {
    if (x.dtype() == working
        && (x.ndim() == 1 || x.shape().get(1) == 1 || x.layout().stride(1) == 1)) {
      return x;
    }
    Tensor distinct = x.layout().stride(0) == 0 && x.size() > 0 ? owner.slice(x, 0, 0, 1) : x;
    Tensor copy = owner.own(Copying.dense(distinct, working));
    return owner.view(copy, Broadcasting.stretch("matmul", copy.layout(), x.shape()));
  }

  /** Narrow integers wrap as the low bits of INT64 do, and a count is true unless it is 0. */
  private static DType workingType(DType dtype) {
    return Kind.isFloating(dtype) ? Formulas.arithmeticType(dtype) : DType.INT64;
  }
}
