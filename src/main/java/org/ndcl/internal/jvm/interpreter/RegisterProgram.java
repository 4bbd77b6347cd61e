package org.ndcl.internal.jvm.interpreter;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Program;

/**
 * A program as the {@link Interpreter} runs it: steps with numbered registers. It is immutable, and
 * kept with its program, because making one costs more than a small call does.
 */
final class RegisterProgram {
  final Binding binding;
  final DType[] operandTypes;

  /** The steps to run for each tile. */
  final Step[] steps;

  /** For each register that a call provides, the first step that has it. */
  final Step[] variables;

  /** The registers after those, which all threads share. */
  final Register[] constants;

  final int[] resultRegisters;

  /** The register of each {@code State}, in the order of their instructions. */
  final int[] stateRegisters;

  /** The size of the widest lanes. */
  final int width;

  /** The most elements in a tile for which the registers have room. */
  final int lanes;

  /** How many registers need a lane for each element, and are not operands. */
  final int temporaries;

  /** Whether the output and all that the steps read are in place, so that they need no tile. */
  final boolean isAllInPlace;

  private @Nullable Step spare;

  /** The program has no defined operations. */
  RegisterProgram(Program program, Binding binding) {
    this.binding = binding;
    this.operandTypes = program.operandTypes().toArray(new DType[0]);
    Lowering lowering = new Lowering(program, binding);
    Step[] results = new Step[program.results().size()];
    for (int i = 0; i < results.length; i++) {
      results[i] = lowering.result(program.results().get(i));
    }
    for (Step result : results) {
      result.lastReader = null;
      result.isAlwaysUniform = false;
    }
    results[0].ownsRegister |= binding.overwritesInput();
    List<Step> users = new ArrayList<>();
    List<Step> loops = new ArrayList<>();
    for (Step step : lowering.steps) {
      if (!(step.instruction instanceof Instruction.Constant)) {
        assignRegister(step, users);
      }
      if (step.runs()) {
        loops.add(step);
      }
    }
    if (binding.isInPlace(0)) {
      users.get(results[0].register).operandInPlace = 0;
    }
    this.steps = loops.toArray(new Step[0]);
    this.variables = users.toArray(new Step[0]);
    this.constants = constants(lowering.steps, variables.length);
    int widest = 1;
    int count = 0;
    for (Step user : variables) {
      widest = Math.max(widest, user.type.itemSize());
      count += user.operandInPlace < 0 && !user.isAlwaysUniform ? 1 : 0;
    }
    boolean inPlace = binding.isInPlace(0);
    for (Step step : steps) {
      inPlace &= step.isLoop || step.isTest;
      step.a = step.first.register;
      step.b = step.middle.register;
      step.c = step.last.register;
      count += step.needsTemporary() ? 1 : 0;
    }
    this.isAllInPlace = inPlace;
    this.width = widest;
    this.lanes = Scratch.REGISTER_BYTES / widest;
    this.temporaries = count;
    this.resultRegisters = registersOf(List.of(results));
    this.stateRegisters = registersOf(lowering.states);
  }

  /** The register form of a program that copies all its operands. See {@link Binding}. */
  static RegisterProgram of(Program program, long broadcastOperands, boolean exactTypes) {
    return JvmMap.of(program).variant(new Binding(broadcastOperands, 0, false, exactTypes));
  }

  private static Register[] constants(List<Step> steps, int firstNumber) {
    List<Register> registers = new ArrayList<>();
    for (Step step : steps) {
      if (step.instruction instanceof Instruction.Constant constant) {
        Register register = Register.of(step.type, 1);
        register.setUniform(constant.bits());
        step.register = firstNumber + registers.size();
        registers.add(register);
      }
    }
    return registers.toArray(new Register[0]);
  }

  private static int[] registersOf(List<Step> steps) {
    int[] numbers = new int[steps.size()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = steps.get(i).register;
    }
    return numbers;
  }

  /**
   * Gives a step its register, reusing that of a dead value if it can. That keeps a long program in
   * the first-level cache. Every loop reads a lane before it writes it, so a value may replace its
   * own argument.
   */
  private void assignRegister(Step step, List<Step> users) {
    releaseIfDead(step.last, step);
    releaseIfDead(step.middle, step);
    releaseIfDead(step.first, step);
    Step dead = step.ownsRegister ? null : takeSpare(step.type);
    if (dead != null) {
      step.register = dead.register;
    } else {
      step.register = users.size();
      users.add(step);
    }
  }

  private void releaseIfDead(Step source, Step reader) {
    if (source.lastReader == reader && !source.ownsRegister) {
      source.lastReader = null;
      source.nextSpare = spare;
      spare = source;
    }
  }

  private @Nullable Step takeSpare(DType type) {
    Step before = null;
    for (Step dead = spare; dead != null; dead = dead.nextSpare) {
      if (dead.type == type) {
        if (before == null) {
          spare = dead.nextSpare;
        } else {
          before.nextSpare = dead.nextSpare;
        }
        return dead;
      }
      before = dead;
    }
    return null;
  }
}
