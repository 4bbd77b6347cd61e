package org.ndcl.internal.ops;

import org.ndcl.core.Axes;
import org.ndcl.internal.lazy.Tensor;

/** Questions about a whole array, whose answers decide what the host does next. */
final class Flags {
  private Flags() {}

  /** Whether a predicate is true of every element of its operands. It waits for the device. */
  static boolean holds(ElementFunction predicate, Object... operands) {
    return isAllTrue(predicate.apply(operands));
  }

  /** Releases its argument. */
  static boolean isAllTrue(Tensor flags) {
    try (flags;
        Tensor all = Sums.all(flags, Axes.ALL)) {
      return Reading.getBoolean(all);
    }
  }
}
