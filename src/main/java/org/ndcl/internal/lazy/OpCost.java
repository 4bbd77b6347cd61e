package org.ndcl.internal.lazy;

/** Roughly how long a function takes for one element, which decides whether to compute it twice. */
public enum OpCost {
  /** About an addition. */
  CHEAP(1),
  /** About a division. */
  MODERATE(4),
  /** Longer than a trip to memory and back. */
  COSTLY(16);

  final int additions;

  OpCost(int additions) {
    this.additions = additions;
  }
}
