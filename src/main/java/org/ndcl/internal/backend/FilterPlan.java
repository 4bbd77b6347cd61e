package org.ndcl.internal.backend;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;

/**
 * Runs a cascade along each line {@code input[o, :, k]}, into the same line of a new array. The
 * operands are FLOAT32 or FLOAT64 with any strides. The arithmetic is in double precision, or on a
 * GPU without that in pairs of floats.
 *
 * @param startsSteady whether a line starts as if its first sample had always been there, and not
 *     from rest
 * @param segment the samples that one work-item of a GPU takes. Java and a CPU take whole lines.
 * @param transitions null if a line is one segment. Otherwise the matrices, in C order, that move a
 *     state past 1, 2, 4 and so on segments of zeros. Each element is the sum of two numbers.
 */
public record FilterPlan(
    Cascade cascade,
    boolean startsSteady,
    Operand input,
    Operand output,
    long segment,
    @Nullable Operand transitions) {
  /** The most delays for a kernel, which has them in registers and the weights in its arguments. */
  public static final int MAX_KERNEL_DELAYS = 24;

  /** Complex operands have no gaps along their last axis, and become lines of their parts. */
  public FilterPlan {
    input = byParts(input);
    output = byParts(output);
  }

  public long outer() {
    return input.layout().shape().get(0);
  }

  public long length() {
    return input.layout().shape().get(1);
  }

  public long inner() {
    return input.layout().shape().get(2);
  }

  private static Operand byParts(Operand operand) {
    if (!Kind.isComplex(operand.type())) {
      return operand;
    }
    Layout whole = operand.layout();
    Shape shape = whole.shape().with(2, 2 * whole.shape().get(2));
    long[] strides = {2 * whole.stride(0), 2 * whole.stride(1), 1};
    return new Operand(
        operand.block(), Kind.part(operand.type()), new Layout(shape, strides, 2 * whole.offset()));
  }
}
