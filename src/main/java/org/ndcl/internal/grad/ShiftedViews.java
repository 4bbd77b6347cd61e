package org.ndcl.internal.grad;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.PerDType;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.Gaps;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Argument;
import org.ndcl.internal.lazy.Call;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;

/**
 * Contributions to large views of one storage that differ only by a shift, as those of a stencil
 * do. Added one by one, each would take a pass over the cotangent. Here their common factor is
 * stored once with zeros around it, and one pass adds all shifts of that, in the order in which
 * they came.
 */
final class ShiftedViews {
  /** Below this, the further launches cost more than the passes that they save. */
  private static final long MIN_ELEMENTS = 1 << 15;

  private static final int MIN_TO_MERGE = 3;

  /** With the cotangent itself, these fit one kernel. */
  private static final int MAX_TO_MERGE = 9;

  private static final PerDType<Formula> SUM =
      Formulas.inEach(terms -> Stream.of(terms).reduce(Formulas.of(Op.ADD)::apply).orElseThrow());

  private final List<Layout> views = new ArrayList<>();
  private final List<Tensor> values = new ArrayList<>();

  /**
   * The array that last held a factor, as a view of that place. Its zeros serve a loop's next step.
   */
  private @Nullable Tensor spare;

  /** Whether a view that shows no element twice is worth holding back. */
  static boolean suits(Layout view, long elements) {
    return view.size() >= Math.max(MIN_ELEMENTS, elements / 4 * 3)
        && view.lowest() == view.offset();
  }

  boolean isEmpty() {
    return views.isEmpty();
  }

  /** Takes a reference to a contribution, unless it does not go with those that are here. */
  boolean tryAdd(Layout view, Tensor contribution) {
    boolean fits =
        views.isEmpty()
            || (views.size() < MAX_TO_MERGE
                && views.get(0).movedTo(view.offset()).coincidesWith(view));
    if (fits) {
      views.add(view);
      values.add(Temporaries.keep(contribution));
    }
    return fits;
  }

  /**
   * Adds all contributions to a tensor of their dtype on the cotangent's storage, and releases
   * them.
   */
  void addTo(Tensor cotangent) {
    try (Algebra work = new Algebra()) {
      if (views.size() < MIN_TO_MERGE) {
        for (int i = 0; i < views.size(); i++) {
          add(work.own(cotangent.view(views.get(i))), List.of(values.get(i)));
        }
        return;
      }
      LongSummaryStatistics offsets = views.stream().mapToLong(Layout::offset).summaryStatistics();
      long spread = offsets.getMax() - offsets.getMin();
      long length = spread + views.get(0).movedTo(0).highest() + 1;
      Map<Tensor, Tensor> padded = new HashMap<>();
      List<Tensor> terms = new ArrayList<>();
      for (int i = 0; i < views.size(); i++) {
        Tensor factor = factorOf(values.get(i));
        Tensor stored =
            padded.computeIfAbsent(factor, x -> withZerosAround(work, x, spread, length + spread));
        Tensor shifted =
            work.own(stored.view(Gaps.run(offsets.getMax() - views.get(i).offset(), length)));
        // Another thread may have computed the contribution meanwhile, to free memory.
        Tensor term =
            factor == values.get(i)
                ? shifted
                : Partials.replaceCotangent(values.get(i), factor, shifted);
        terms.add(
            term != null
                ? work.own(term)
                : work.own(
                    withZerosAround(work, values.get(i), spread, length + spread)
                        .view(shifted.layout())));
      }
      // They may read the cotangent, which the write barrier would have to save for them.
      dropContributions();
      add(work.own(cotangent.view(Gaps.run(offsets.getMin(), length))), terms);
    } finally {
      dropContributions();
    }
  }

  void release() {
    dropContributions();
    if (spare != null) {
      spare.close();
      spare = null;
    }
  }

  private void dropContributions() {
    values.forEach(Tensor::close);
    values.clear();
    views.clear();
  }

  /** The contribution of which one is a multiple, and that is itself a multiple of no other. */
  private Tensor factorOf(Tensor contribution) {
    Tensor factor = contribution;
    for (int i = values.size() - 1; i >= 0; i--) {
      try (Tensor same = Partials.replaceCotangent(factor, values.get(i), values.get(i))) {
        factor = same != null ? values.get(i) : factor;
      }
    }
    return factor;
  }

  private Tensor withZerosAround(Algebra work, Tensor x, long start, long size) {
    Layout place = views.get(0).movedTo(start);
    Tensor target = spare;
    if (target == null
        || !target.isOnlyReference()
        || target.backend() != x.backend()
        || !target.layout().coincidesWith(place)) {
      Tensor padded = work.owner().allocate(x, x.dtype(), Shape.of(size));
      for (Layout gap : Gaps.around(place, size)) {
        Planner.fill(work.own(padded.view(gap)), new Scalar(x.dtype(), 0, 0));
      }
      if (target != null) {
        work.own(target);
      }
      spare = target = padded.view(place);
    }
    Planner.assign("gradient", target, x);
    return work.whole(target);
  }

  private static void add(Tensor target, List<Tensor> terms) {
    Argument[] arguments =
        Stream.concat(Stream.of(target), terms.stream()).toArray(Argument[]::new);
    Planner.write(target, new Call("add", SUM.get(target.dtype()), arguments));
  }
}
