package org.ndcl.internal.ir;

/** An input that a program reads at places that it computes. */
@FunctionalInterface
public interface Table {
  /**
   * The element at an INT64 distance, in elements, from the table's first. A distance that leaves
   * the table's memory is drawn back into it, so any value is safe.
   */
  Value at(Term distance);
}
