package org.ndcl.internal.lazy;

import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;

/**
 * The cost of fusing an expression into one kernel, as upper bounds, and the limits on that cost.
 *
 * @param nodes function calls
 * @param arrays reads of memory, and sources of positions
 * @param parameters words of scalars
 * @param additions the time for one element, in the unit of {@link OpCost}
 * @param bytes the memory that it reads
 */
record FusionCost(int nodes, int arrays, int parameters, int additions, long bytes) {

  static final FusionCost ONE_CALL = new FusionCost(1, 0, 0, 0, 0);

  /** With at most this many input arrays, all scalars fit the kernel's argument limit. */
  static final int ARRAYS_THAT_ALWAYS_FIT = 5;

  /** With at most this many axes, an expression that fits one kernel also fits one launch. */
  static final int AXES_THAT_ALWAYS_FIT = 4;

  /** Bounds the time to build a kernel, and the depth of every recursion over an expression. */
  private static final int MAX_NODES = 64;

  /** Also bounds the time to build a kernel, since costly functions have long code. */
  private static final int MAX_ADDITIONS = 256;

  // Together these fit the 1,024 bytes of arguments that OpenCL guarantees.
  private static final int MAX_ARRAYS = 10;
  private static final int MAX_PARAMETERS = 40;
  private static final int PARAMETERS_PER_ARRAY = 4;

  /** The cost of an argument that is a scalar, or a layout that stands for positions. */
  static FusionCost of(Object argument) {
    return argument instanceof Scalar scalar
        ? new FusionCost(0, 0, Kind.parts(scalar.type()), 0, 0)
        : new FusionCost(0, 1, 0, 0, 0);
  }

  static FusionCost ofRead(Storage storage, Layout view) {
    // Sliding windows show more elements than their storage has.
    long size = view.withoutRepeats().size();
    long bytes =
        size < storage.elements() ? size * (storage.bytes() / storage.elements()) : storage.bytes();
    return new FusionCost(0, 1, 0, 0, bytes);
  }

  FusionCost plus(FusionCost other) {
    return new FusionCost(
        nodes + other.nodes,
        arrays + other.arrays,
        parameters + other.parameters,
        additions + other.additions,
        bytes + other.bytes);
  }

  FusionCost plus(OpCost cost) {
    return new FusionCost(nodes, arrays, parameters, additions + cost.additions, bytes);
  }

  boolean fitsOneKernel() {
    return nodes <= MAX_NODES
        && additions <= MAX_ADDITIONS
        && arrays <= MAX_ARRAYS
        && parameters + PARAMETERS_PER_ARRAY * Math.max(arrays - ARRAYS_THAT_ALWAYS_FIT, 0)
            <= MAX_PARAMETERS;
  }

  /**
   * Whether a map's lengths, strides and scalars are sure to fit a kernel's 128 words of arguments,
   * as those of a copy do.
   */
  boolean fitsOneLaunch(int axes) {
    int operands = arrays + 1;
    return arrays + parameters <= 1 || (axes + 8) * (operands + 2) + parameters <= 128;
  }

  boolean isCostly() {
    return additions >= OpCost.COSTLY.additions;
  }
}
