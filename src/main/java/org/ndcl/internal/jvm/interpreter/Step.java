package org.ndcl.internal.jvm.interpreter;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Op;

/**
 * One step of a {@link RegisterProgram}, and the value that it leaves in a register. Once its
 * program is complete, only its cache of loops changes.
 */
final class Step {
  /** What to compute. Its references to other instructions are not used. */
  final Instruction instruction;

  /** The type of the register. */
  final DType type;

  /** The type of the value that {@link #last} holds, which may not be that of its register. */
  DType operandType;

  /** For a step with arguments, the loop for each form that it has met. Threads may race on it. */
  final @Nullable Loop[] loops = new Loop[Loop.ALL_UNIFORM + 1];

  // A step with fewer arguments repeats its last, or itself.
  Step first = this;
  Step middle = this;
  Step last = this;

  // The registers of those.
  int a;
  int b;
  int c;

  /** Whether the step runs one of its {@link #loops}. */
  boolean isLoop;

  /**
   * Whether this step only tests the mask in {@link #first}. It yields whether that is false in
   * every lane, and if so, the next {@link #skips} steps are skipped. If the first is an earlier
   * test of that mask, this one repeats its answer.
   */
  boolean isTest;

  int skips;

  /** The operand whose array is the register, or -1. Only a register's first step says so. */
  int operandInPlace = -1;

  /** Whether the register needs only one lane. */
  boolean isAlwaysUniform;

  /** The instruction whose mask decides whether this step runs, or -1 if it always does. */
  int condition = -1;

  /** The number of the register. */
  int register;

  /** Whether the register is this step's alone, so that its value lasts from tile to tile. */
  boolean ownsRegister;

  /** Null if the value is a result or is never read, and once its register is spare. */
  @Nullable Step lastReader;

  /** The same value in another kind of lanes. */
  @Nullable Step alternative;

  /** The step whose register became spare before this one's. */
  @Nullable Step nextSpare;

  Step(Instruction instruction, DType type) {
    this.instruction = instruction;
    this.type = type;
    this.operandType = type;
  }

  /** Whether the step has anything to do for each tile. */
  boolean runs() {
    return isLoop
        || isTest
        || instruction instanceof Instruction.Gather
        || instruction instanceof Instruction.Position
        || (instruction instanceof Instruction.Load && operandInPlace <= 0);
  }

  /** Whether the step may take a {@linkplain Scratch#temporary temporary} with all the lanes. */
  boolean needsTemporary() {
    if (!(instruction instanceof Instruction.Apply apply)) {
      return instruction instanceof Instruction.Gather;
    }
    return apply.op() == Op.FMA
        ? first.isAlwaysUniform && middle.isAlwaysUniform
        : (apply.op() == Op.MINIMUM || apply.op() == Op.MAXIMUM) && type.itemSize() < Integer.BYTES;
  }

  Loop loop(int form) {
    Loop loop = loops[form];
    return loop != null ? loop : findLoop(form);
  }

  private Loop findLoop(int form) {
    Op op = ((Instruction.Apply) instruction).op();
    Loop loop = Operations.loop(op, operandType, Register.kindOf(type), form);
    loops[form] = loop;
    return loop;
  }
}
