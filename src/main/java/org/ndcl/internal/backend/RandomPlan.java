package org.ndcl.internal.backend;

/**
 * Fills a new array in C order, which starts its block, with random elements. Element {@code i}
 * comes from word {@code i} of the source, so it depends on neither the array's size nor the way
 * that the work is shared.
 */
public record RandomPlan(Operand output, Philox source, Distribution distribution) {
  /** What an element costs, in elements of a cheap map. */
  public static final int WORK = 8;

  public int wordBits() {
    return distribution.wordBits(output.type());
  }
}
