package org.ndcl.internal.grad;

/** A pullback, and what it needs of its call. */
interface Rule extends Pullback {
  /** Whether the results change with a tracked input. */
  default boolean dependsOn(int input) {
    return true;
  }

  /** Whether the pullback reads an input, given which inputs are tracked. */
  boolean needs(int input, boolean[] isTracked);

  default boolean needsResults() {
    return false;
  }
}
