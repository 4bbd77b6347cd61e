package org.ndcl.internal.ir;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/**
 * What to compute for one element, as straight-line code. Complex numbers exist only in memory; the
 * instructions see their parts.
 *
 * @param operandTypes the dtype of each operand, the output first
 * @param results the numbers of the instructions that yield the output's parts, or a reduction's
 *     state
 * @param parameters the bits of the scalars that are passed as kernel arguments
 * @param javaCode where the Java backend keeps what it compiles from the instructions
 */
@SuppressWarnings("ArrayRecordComponent") // Programs are never compared.
public record Program(
    List<DType> operandTypes,
    List<Instruction> instructions,
    List<Integer> results,
    long[] parameters,
    AtomicReference<@Nullable Object> javaCode) {

  public Program(
      List<DType> operandTypes,
      List<Instruction> instructions,
      List<Integer> results,
      long[] parameters) {
    this(operandTypes, instructions, results, parameters, new AtomicReference<>());
  }

  public Program with(long... values) {
    return new Program(operandTypes, instructions, results, values, javaCode);
  }

  public DType outputType() {
    return operandTypes.get(0);
  }

  /** Whether the program moves its one input unchanged. */
  public boolean isPlainCopy() {
    for (int part = 0; part < results.size(); part++) {
      if (!(instructions.get(results.get(part)) instanceof Instruction.Load load)
          || load.part() != part) {
        return false;
      }
    }
    return operandTypes.size() == 2 && operandTypes.get(1) == outputType();
  }

  /** Whether each element gets the program's first scalar. */
  public boolean isFill() {
    for (int part = 0; part < results.size(); part++) {
      if (!(instructions.get(results.get(part)) instanceof Instruction.Parameter value)
          || value.index() != part) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether the program loads this operand's current element. False for the output, for a table,
   * and for an operand that only has positions.
   */
  public boolean reads(int operand) {
    for (Instruction instruction : instructions) {
      if (instruction instanceof Instruction.Load load && load.operand() == operand) {
        return true;
      }
    }
    return false;
  }
}
