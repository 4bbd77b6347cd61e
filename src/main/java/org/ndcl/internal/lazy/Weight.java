package org.ndcl.internal.lazy;

/**
 * Upper bounds on what fusing an expression takes.
 *
 * @param arrays reads of memory, and sources of positions
 * @param parameters words of scalars
 * @param additions the time for one element, in the unit of {@link Cost}
 * @param bytes the memory that it reads, and so keeps alive
 */
record Weight(int nodes, int arrays, int parameters, int additions, long bytes) {

  /** Bounds the time to build a kernel, and the depth of every recursion over an expression. */
  private static final int MOST_NODES = 64;

  /** Costly functions are long ones, so they too bound the time to build. */
  private static final int MOST_ADDITIONS = 256;

  // Together these fit the 1,024 bytes of arguments that OpenCL guarantees.
  private static final int MOST_ARRAYS = 10;
  private static final int MOST_PARAMETERS = 20;

  Weight plus(Cost cost) {
    return new Weight(nodes, arrays, parameters, additions + cost.additions, bytes);
  }

  boolean fitsOneKernel() {
    return nodes <= MOST_NODES
        && additions <= MOST_ADDITIONS
        && arrays <= MOST_ARRAYS
        && parameters <= MOST_PARAMETERS;
  }

  boolean isCostly() {
    return additions >= Cost.COSTLY.additions;
  }
}
