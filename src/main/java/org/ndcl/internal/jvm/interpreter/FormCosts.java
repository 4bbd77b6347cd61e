package org.ndcl.internal.jvm.interpreter;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.RareBranches;
import org.ndcl.internal.jvm.scalar.ScalarMap;
import org.ndcl.internal.layout.LoopNest;
import org.ndcl.internal.memory.HostBytes;

/**
 * Says whether a call of a program is quicker as one scalar loop than as vector loops over
 * registers. It adds up what the scalar loop loses on each element, and what it saves in starting
 * and copying. Times are in tenths of a nanosecond, as measured with AVX-512. No result depends on
 * them.
 */
final class FormCosts {
  /** More elements are worth threads, which only {@link ScalarTiles} give a scalar loop. */
  static final int MAX_SCALARS = 1 << 15;

  private static final int REGISTER_START = 1300;
  private static final int STEP_START = 280;

  /** Copying an element whose neighbours are not next to it into a register, or back. */
  private static final int STRIDED_COPY = 6;

  /** Starting to copy a row of one operand. */
  private static final int ROW_COPY = 40;

  /** Starting a row of the scalar loop, for each operand. */
  private static final int ROW_START = 50;

  /** What the scalar loop loses on an element outside the heap. */
  private static final int BUFFER_ACCESS = 5;

  /** Converting an operand in registers is a scalar loop too, which overlaps no wait for memory. */
  private static final int CONVERSION = 8;

  private final int startSaving;
  private final int elementLoss;

  /** The loss on an element of a large map whose operands are all outside the heap. */
  private final int bufferLoss;

  FormCosts(Program program) {
    int[] owners = RareBranches.owners(program);
    int steps = 0;
    int conversions = 0;
    int loss = accessLoss(program.outputType()) * program.results().size();
    for (int i = 0; i < owners.length; i++) {
      Instruction instruction = program.instructions().get(i);
      if (owners[i] == RareBranches.NONE) {
        steps += instruction.arguments().isEmpty() ? 0 : 1;
        loss += loss(program, instruction);
        conversions += convertsLoad(program, instruction) ? 1 : 0;
      }
    }
    this.startSaving = REGISTER_START + STEP_START * steps;
    this.elementLoss = loss;
    // Without gaps, a copy needs no registers, even if it is of complex numbers.
    this.bufferLoss = program.isPlainCopy() ? Math.max(loss, 0) : loss - conversions * CONVERSION;
  }

  /** For one row, in which so many operands have gaps. */
  boolean favoursScalars(long size, int strided, HostBytes[] memory) {
    return size * (elementLoss(memory) - strided * STRIDED_COPY) <= startSaving;
  }

  boolean favoursScalars(LoopNest nest, HostBytes[] memory) {
    long size = nest.size();
    if (size > MAX_SCALARS) {
      return false;
    }
    int last = nest.rank() - 1;
    long saving = startSaving - size * elementLoss(memory);
    for (int operand = 0; operand < nest.operands(); operand++) {
      long stride = nest.stride(operand, last);
      if (stride >>> 1 != 0) {
        saving += size * STRIDED_COPY;
      } else if (last > 0 && nest.stride(operand, last - 1) != stride * nest.extent(last)) {
        saving += Math.min(size / nest.extent(last) * ROW_COPY, size * STRIDED_COPY);
      }
    }
    long rows = size / nest.extent(ScalarMap.rowAxis(nest));
    return saving >= (rows - 1) * nest.operands() * ROW_START;
  }

  /** For a large map outside the heap, where registers must copy every operand. */
  boolean favoursScalarsInBuffers(LoopNest nest) {
    int loss = bufferLoss;
    for (int operand = 0; operand < nest.operands(); operand++) {
      loss -= nest.stride(operand, nest.rank() - 1) >>> 1 == 0 ? 0 : STRIDED_COPY;
    }
    return loss < 0 && nest.size() > MAX_SCALARS;
  }

  private int elementLoss(HostBytes[] memory) {
    int loss = elementLoss;
    for (HostBytes operand : memory) {
      loss += operand.array() == null ? BUFFER_ACCESS : 0;
    }
    return loss;
  }

  private static boolean convertsLoad(Program program, Instruction instruction) {
    return instruction instanceof Instruction.Convert convert
        && program.instructions().get(convert.source()) instanceof Instruction.Load;
  }

  /** The parts of a complex number are strided for registers. */
  private static int accessLoss(DType type) {
    return Kind.isComplex(type) ? -4 : 2;
  }

  private static int loss(Program program, Instruction instruction) {
    if (instruction instanceof Instruction.Load load) {
      return accessLoss(program.operandTypes().get(load.operand()));
    }
    if (!(instruction instanceof Instruction.Apply apply)) {
      return instruction instanceof Instruction.Convert && Kind.isFloating(instruction.type())
          ? 2
          : 0;
    }
    // Registers pay for each change of lanes.
    boolean isReal =
        Kind.isFloating(
            program.instructions().get(apply.arguments().get(apply.arguments().size() - 1)).type());
    return switch (apply.op()) {
      case TO_BITS, FROM_BITS -> -1;
      case SELECT_RARELY -> -4;
      case EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, SELECT -> isReal ? 0 : 2;
      case DIVIDE, SQRT, MINIMUM, MAXIMUM -> 4;
      default -> 1;
    };
  }
}
