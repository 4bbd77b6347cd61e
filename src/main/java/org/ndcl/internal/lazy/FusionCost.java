package org.ndcl.internal.lazy;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;

/**
 * The cost of fusing a call and its pending arguments into one kernel, as upper bounds, and the
 * limits on that cost. It starts as one call of no arguments, and its counts no longer change once
 * an {@link Expression} holds it.
 */
final class FusionCost {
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

  /** Function calls. */
  private int nodes = 1;

  /** Reads of memory, and sources of positions. */
  private int arrays;

  /** Words of scalars. */
  private int parameters;

  /** The time for one element, in the unit of {@link OpCost}. */
  private int additions;

  /** The memory that it reads. */
  private long bytes;

  /**
   * The cost of a set of expressions that has this one and all below it, with each counted once; or
   * null. Adding the costs of arguments counts a shared result many times, and counting exactly
   * takes a walk. So a walk starts a group, and later calls on its members add only themselves to
   * it.
   */
  @Nullable FusionCost group;

  int nodes() {
    return nodes;
  }

  int additions() {
    return additions;
  }

  long bytes() {
    return bytes;
  }

  void addParameterOrPositions(Argument argument) {
    if (argument instanceof Argument.Parameter parameter) {
      parameters += Kind.parts(parameter.value().type());
    } else {
      arrays++;
    }
  }

  void addRead(Storage storage, Layout view) {
    // Sliding windows show more elements than their storage has.
    long size = Math.min(view.sizeWithoutRepeats(), storage.elements());
    arrays++;
    bytes += size * storage.dtype().itemSize();
  }

  void addNode() {
    nodes++;
  }

  void add(OpCost cost) {
    additions += cost.additions;
  }

  /** Joins a group that has counted the call, and keeps the lower of each pair of bounds. */
  void join(FusionCost whole) {
    group = whole;
    nodes = Math.min(nodes, whole.nodes);
    arrays = Math.min(arrays, whole.arrays);
    parameters = Math.min(parameters, whole.parameters);
    additions = Math.min(additions, whole.additions);
    bytes = Math.min(bytes, whole.bytes);
  }

  FusionCost copy() {
    FusionCost copy = new FusionCost();
    copy.nodes = 0;
    copy.add(this);
    return copy;
  }

  void add(FusionCost other) {
    nodes += other.nodes;
    arrays += other.arrays;
    parameters += other.parameters;
    additions += other.additions;
    bytes += other.bytes;
  }

  boolean fitsOneKernel() {
    return nodes <= MAX_NODES && additions <= MAX_ADDITIONS && operandsFit(arrays, parameters);
  }

  static boolean operandsFit(int arrays, int parameters) {
    return arrays <= MAX_ARRAYS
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
