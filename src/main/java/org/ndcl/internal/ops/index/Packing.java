package org.ndcl.internal.ops.index;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.PackPlan;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Reshaping;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.PrimitiveCall;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;

/**
 * Reads and writes the elements under a mask, where one stride steps through the whole array.
 * Unlike a gather or scatter it needs no list of indices, which for small elements would be most of
 * the traffic.
 */
final class Packing {
  private Packing() {}

  /** The selected elements, or null if the index needs a gather. */
  static @Nullable Tensor tryGet(Tensor x, AdvancedIndex index) {
    Layout line = lineOf(x, index);
    if (line == null) {
      return null;
    }
    try (Temporaries temporaries = new Temporaries()) {
      MaskCounts counts = MaskCounts.of(index.startsOrMask(), temporaries);
      Tensor packed =
          temporaries.allocate(
              Promotion.resultPrototype(x, index.startsOrMask()),
              x.dtype(),
              Shape.of(counts.total()));
      if (counts.total() > 0) {
        PrimitiveCall.run(
            line.size(),
            body(false),
            operands(temporaries.view(x, line), packed, counts, temporaries));
      }
      return Temporaries.keep(packed);
    }
  }

  /** Returns false, with nothing written, if the index or the values need a scatter. */
  static boolean trySet(Tensor x, AdvancedIndex index, Tensor values) {
    Layout line = lineOf(x, index);
    if (line == null
        || values.ndim() != 1
        || values.size() == 0
        || Planner.mayShareMemory(values, x)) {
      return false;
    }
    try (Temporaries temporaries = new Temporaries()) {
      MaskCounts counts = MaskCounts.of(index.startsOrMask(), temporaries);
      if (counts.total() != values.size()) {
        return false;
      }
      Tensor packed = temporaries.dense(values, x.dtype());
      PrimitiveCall.update(
          line.size(),
          body(true),
          operands(temporaries.view(x, line), packed, counts, temporaries));
      return true;
    }
  }

  private static @Nullable Layout lineOf(Tensor x, AdvancedIndex index) {
    Layout view = index.view();
    return index.isOneMask()
            && index.slice().ndim() == 0
            && view.size() > 0
            && x.backend().usesCpuSchedule()
        ? Reshaping.view(view, Shape.of(view.size()), Order.C)
        : null;
  }

  private static Tensor[] operands(
      Tensor line, Tensor packed, MaskCounts counts, Temporaries owner) {
    DType bits = Kind.bitsType(line.dtype());
    return new Tensor[] {
      owner.own(Planner.bitsAs(line, bits)),
      owner.own(Planner.bitsAs(packed, bits)),
      counts.flags(),
      counts.earlier()
    };
  }

  private static PrimitiveCall.Body body(boolean unpacks) {
    return (primitives, in) ->
        primitives.pack(new PackPlan(in.get(0), in.get(1), in.get(2), in.get(3), unpacks));
  }
}
