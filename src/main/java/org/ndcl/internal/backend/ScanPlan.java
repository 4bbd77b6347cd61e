package org.ndcl.internal.backend;

import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.layout.Layout;

/**
 * Writes to {@code output[o, i, k]} the total of {@code input[o, 0, k]} to {@code input[o, i, k]}.
 * Both lie in C order, without gaps but for one after each {@code o} of the output. Halves
 * accumulate as FLOAT32, and booleans by "or" and "and".
 *
 * @param input of a type that the scan {@link #converts} to the output's
 */
public record ScanPlan(Operation operation, Operand input, Operand output) {
  /** How a total takes in the next element. */
  public enum Operation {
    SUM,
    PRODUCT,
    /** For UINT32 and UINT64 only, whose identity is that of a sum. */
    MAXIMUM
  }

  /** For operands of one shape and any rank. A complex sum becomes the sums of its parts. */
  public static ScanPlan along(int axis, Operation operation, Operand input, Operand output) {
    boolean byParts = operation == Operation.SUM;
    return new ScanPlan(operation, around(axis, input, byParts), around(axis, output, byParts));
  }

  /** Whether a scan can read one type and write the other. */
  public static boolean converts(DType from, DType to) {
    return from == to
        || (Kind.isInteger(to) && !Kind.isFloating(from))
        || (from == DType.FLOAT32 && to == DType.FLOAT64);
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

  /**
   * Whether a line cannot be cut into segments with plain totals. The product of a later stretch of
   * floating-point numbers can overflow or vanish although no running product does.
   */
  public boolean isSequential() {
    return operation == Operation.PRODUCT && Kind.isFloating(output.type());
  }

  private static Operand around(int axis, Operand operand, boolean byParts) {
    Layout layout = operand.layout();
    int parts = byParts ? Kind.parts(operand.type()) : 1;
    long length = layout.shape().get(axis);
    long inner = 1;
    for (int later = axis + 1; later < layout.ndim(); later++) {
      inner *= layout.shape().get(later);
    }
    // The stride of an axis of length 1 means nothing.
    int before = axis - 1;
    while (before >= 0 && layout.shape().get(before) == 1) {
      before--;
    }
    long outerStride = before < 0 ? length * inner : layout.stride(before);
    return new Operand(
        operand.block(),
        byParts ? Kind.part(operand.type()) : operand.type(),
        new Layout(
            Shape.of(layout.size() / (length * inner), length, inner * parts),
            new long[] {outerStride * parts, inner * parts, 1},
            layout.offset() * parts));
  }
}
