package org.ndcl.internal.grad;

import org.ndcl.core.Order;
import org.ndcl.internal.layout.Broadcasting;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Call;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.tracking.Tracking;

/**
 * Keeps an array's present values for later. A snapshot is a pending copy, so it takes no memory of
 * its own until the write barrier has to protect it.
 */
final class Snapshots {
  private Snapshots() {}

  /** A new array with the same values. */
  static Tensor copy(Tensor x) {
    Call call = new Call("copy", Planner.IDENTITY, x);
    Layout layout = x.layout().forCopy(Order.K);
    return Planner.apply(call, OpCost.CHEAP, x.backend(), x.dtype(), layout, x.usmType());
  }

  /** The same values for reading only, with each held once however often the view repeats it. */
  static Tensor of(Tensor x) {
    if (!x.layout().repeatsElements()) {
      return copy(x);
    }
    try (Tensor distinct = x.view(x.layout().withoutRepeats());
        Tensor copy = copy(distinct)) {
      return copy.view(Broadcasting.stretch("copy", copy.layout(), x.shape()));
    }
  }

  /**
   * A new reference to a snapshot's values for the work at hand: where possible the array that it
   * copies, so that a primitive can read them in place.
   */
  static Tensor open(Tensor snapshot) {
    if (!Tracking.sees(snapshot)) {
      Tensor source = Planner.withoutPendingCopies(snapshot);
      if (!Tracking.sees(source)) {
        return source;
      }
      source.close();
    }
    return Temporaries.keep(snapshot);
  }
}
