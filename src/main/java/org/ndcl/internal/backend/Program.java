package org.ndcl.internal.backend;

import java.util.List;
import org.ndcl.core.DType;

/**
 * What to compute for one element, as straight-line code. Complex numbers exist only in memory; the
 * instructions see their parts.
 *
 * @param operandTypes the dtype of each operand, the output first
 */
public record Program(List<DType> operandTypes, List<Instruction> instructions, Value result) {
  /** Whether the program moves its one input unchanged. */
  public boolean isPlainCopy() {
    return operandTypes.size() == 2
        && operandTypes.get(0) == operandTypes.get(1)
        && instructions.size() == Kind.parts(result.type());
  }
}
