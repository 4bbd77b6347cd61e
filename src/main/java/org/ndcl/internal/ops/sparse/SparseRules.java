package org.ndcl.internal.ops.sparse;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.grad.Pullback;
import org.ndcl.internal.grad.Rules;
import org.ndcl.internal.grad.Saving;
import org.ndcl.internal.grad.Step;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;

/**
 * The derivatives of the steps that call a primitive. Every other sparse function is composed of
 * these, of gathers and of element-wise functions.
 */
final class SparseRules {
  /** The gradient of the stored values gathers about so many elements at a time. */
  private static final long BATCH_ELEMENTS = 1 << 20;

  private static final String NAME = "gradient";

  private SparseRules() {}

  static Tensor sums(Tensor values, Tensor bounds, Supplier<Tensor> function) {
    long entries = values.size();
    Pullback pullback =
        step -> {
          try (EntryLists lists = new EntryLists(NAME)) {
            step.add(0, lists.take(step.cotangent(), lists.segmentsOf(step.input(1), entries)));
          }
        };
    return Rules.record(function, Saving.NOTHING, pullback, values, bounds);
  }

  static Tensor spread(Tensor values, Tensor places, Supplier<Tensor> function) {
    Pullback pullback = step -> step.add(0, step.take(step.cotangent(), step.input(1)));
    return Rules.record(function, Saving.NOTHING, pullback, values, places);
  }

  static Tensor product(Csr a, Tensor x, Supplier<Tensor> function) {
    Shape shape = a.shape();
    Pullback pullback =
        step -> {
          if (step.wants(0)) {
            pullBackToValues(step);
          }
          if (step.wants(1)) {
            Tensor values = step.conj(step.input(0));
            Csr conjugate =
                Csr.of(shape, step.input(2), step.input(3), values).ownedBy(step.owner());
            Tensor g = step.cotangent();
            boolean isVector = g.ndim() == 1;
            Tensor product =
                step.own(SparseProducts.matmul(isVector ? g : step.transposed(g), conjugate));
            step.add(1, isVector ? product : step.transposed(product));
          }
        };
    return Rules.record(
        function, Saving.OTHER_INPUTS, pullback, a.data(), x, a.indptr(), a.indices());
  }

  /** An entry gets the inner product of its row of the cotangent and its column's row of x. */
  private static void pullBackToValues(Step step) {
    Tensor g = step.cotangent();
    Tensor x = step.input(1);
    Tensor columns = step.input(3);
    long entries = columns.size();
    if (entries == 0 || g.size() == 0) {
      return;
    }
    long batch = g.ndim() == 1 ? entries : Math.max(BATCH_ELEMENTS / g.shape().get(1), 1);
    try (EntryLists lists = new EntryLists(NAME)) {
      Tensor rows = lists.segmentsOf(step.input(2), entries);
      List<Tensor> parts = new ArrayList<>();
      for (long start = 0; start < entries; start += batch) {
        long stop = Math.min(start + batch, entries);
        try (Algebra work = new Algebra()) {
          Tensor terms =
              work.times(
                  work.take(g, work.slice(rows, 0, start, stop)),
                  work.conj(work.take(x, work.slice(columns, 0, start, stop))));
          parts.add(
              lists.own(Temporaries.keep(g.ndim() == 1 ? terms : work.sum(terms, Axes.of(1)))));
        }
      }
      step.add(0, parts.size() == 1 ? parts.get(0) : lists.concat(parts));
    }
  }
}
