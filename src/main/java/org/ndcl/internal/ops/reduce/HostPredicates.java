package org.ndcl.internal.ops.reduce;

import org.ndcl.core.Axes;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.host.ElementReads;

/** Questions about a whole array, whose answers decide what the host does next. */
public final class HostPredicates {
  private HostPredicates() {}

  /** Whether a predicate is true of every element of its operands. It waits for the device. */
  public static boolean holds(ElementFunction predicate, Object... operands) {
    return isAllTrue(predicate.apply(operands));
  }

  /** Releases its argument. */
  public static boolean isAllTrue(Tensor flags) {
    try (flags;
        Tensor all = Sums.all(flags, Axes.ALL)) {
      return ElementReads.getBoolean(all);
    }
  }
}
