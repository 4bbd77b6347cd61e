package org.ndcl.internal.ir;

/** A lookup table: an input that a program reads at computed offsets, as in a gather. */
@FunctionalInterface
public interface Table {
  /**
   * The element at an INT64 distance, in elements, from the table's first. A distance that leaves
   * the table's memory is clamped, so any value is safe.
   */
  Value at(Term distance);
}
