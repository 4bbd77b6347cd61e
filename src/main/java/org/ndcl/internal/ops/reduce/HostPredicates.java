package org.ndcl.internal.ops.reduce;

import org.ndcl.core.Axes;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.host.ElementReads;

/** Reduces a boolean array to a Java {@code boolean}, for host code to branch on. */
public final class HostPredicates {
  private HostPredicates() {}

  /** Whether a predicate is true of every element of its operands. It waits for the device. */
  public static boolean holds(ElementFunction predicate, Object... operands) {
    return isAllTrue(predicate.apply(operands));
  }

  /** Whether every flag is true. It releases its argument. */
  public static boolean isAllTrue(Tensor flags) {
    try (flags;
        Tensor all = Sums.all(flags, Axes.ALL)) {
      return ElementReads.getBoolean(all);
    }
  }
}
