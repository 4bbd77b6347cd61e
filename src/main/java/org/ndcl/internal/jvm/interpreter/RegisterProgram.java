package org.ndcl.internal.jvm.interpreter;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.math.Definitions;

/**
 * A program as the {@link Interpreter} runs it: steps with numbered registers. It is immutable, and
 * kept with its program, because making one costs more than a small call does.
 */
final class RegisterProgram {
  /** A program keeps this many register forms, for different layouts of its operands. */
  private static final int MAX_VARIANTS = 16;

  /** The steps to run for each tile. */
  final Step[] steps;

  /** For each register, the first step that has it. */
  final Step[] firstUsers;

  /** The registers of the constants, which all threads share; null for the others. */
  final @Nullable Register[] constants;

  final int[] resultRegisters;

  /** The register of each {@code State}, in the order of their instructions. */
  final int[] stateRegisters;

  final long broadcastOperands;

  /** The most elements in a tile for which the registers have room. */
  final int lanes;

  private final boolean exactTypes;
  private @Nullable Step spare;

  private RegisterProgram(Program program, long broadcastOperands, boolean exactTypes) {
    this.broadcastOperands = broadcastOperands;
    this.exactTypes = exactTypes;
    Lowering lowering = new Lowering(program);
    Step[] results = new Step[program.results().size()];
    for (int i = 0; i < results.length; i++) {
      results[i] = lowering.result(program.results().get(i), exactTypes);
    }
    for (Step result : results) {
      result.lastReader = null;
    }
    List<Step> users = new ArrayList<>();
    List<Step> loops = new ArrayList<>();
    for (Step step : lowering.steps) {
      assignRegister(step, users);
      if (!step.ownsRegister || step.instruction instanceof Instruction.Load) {
        loops.add(step);
      }
    }
    this.steps = loops.toArray(new Step[0]);
    this.firstUsers = users.toArray(new Step[0]);
    this.constants = new Register[firstUsers.length];
    int widest = 1;
    for (Step user : firstUsers) {
      widest = Math.max(widest, user.type.itemSize());
      if (user.instruction instanceof Instruction.Constant constant) {
        Register register = Register.of(user.type, 1);
        register.setUniform(constant.bits());
        constants[user.register] = register;
      }
    }
    this.lanes = Scratch.REGISTER_BYTES / widest;
    this.resultRegisters = new int[results.length];
    for (int i = 0; i < results.length; i++) {
      resultRegisters[i] = results[i].register;
    }
    this.stateRegisters = new int[lowering.states.size()];
    for (int i = 0; i < stateRegisters.length; i++) {
      stateRegisters[i] = lowering.states.get(i).register;
    }
  }

  /**
   * The register form of a program.
   *
   * @param broadcastOperands has a bit for each operand whose elements can recur in the next tile
   * @param exactTypes whether results need registers of their own types, and not just their bits
   */
  static RegisterProgram of(Program program, long broadcastOperands, boolean exactTypes) {
    RegisterProgram[] known =
        program.javaCode().get() instanceof RegisterProgram[] kept ? kept : new RegisterProgram[0];
    for (RegisterProgram variant : known) {
      if (variant.broadcastOperands == broadcastOperands && variant.exactTypes == exactTypes) {
        return variant;
      }
    }
    RegisterProgram[] variants = new RegisterProgram[Math.min(known.length + 1, MAX_VARIANTS)];
    System.arraycopy(known, 0, variants, 1, variants.length - 1);
    variants[0] = new RegisterProgram(Definitions.lower(program), broadcastOperands, exactTypes);
    program.javaCode().set(variants);
    return variants[0];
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
    step.ownsRegister =
        step.instruction instanceof Instruction.Load load
            ? load.operand() < Long.SIZE && (broadcastOperands >>> load.operand() & 1) != 0
            : step.first == step && !(step.instruction instanceof Instruction.Position);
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
