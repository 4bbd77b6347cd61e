package org.ndcl.internal.jvm.interpreter;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.memory.HostBytes;

/** Runs a program on many elements at a time, each step as one primitive loop. */
public final class Interpreter {
  private static final long[] NO_TILES = {};
  private static final HostBytes[] NO_MEMORY = {};

  private final RegisterProgram code;
  private final Scratch scratch;
  private final @Nullable Tile tile;
  private final Register[] registers;

  /**
   * For the register of a broadcast operand: the origin and the shape of the tile that it holds.
   */
  private final long[] loadedTiles;

  /** Operands are read from the tile's current position. A program without any needs no tile. */
  public Interpreter(Program program, @Nullable Tile tile, Scratch scratch, int lanes) {
    this(
        program,
        RegisterProgram.of(program, tile == null ? 0 : tile.broadcastOperands(), true),
        tile,
        scratch,
        lanes);
  }

  Interpreter(
      Program program, RegisterProgram code, @Nullable Tile tile, Scratch scratch, int lanes) {
    this(code, program.parameters(), tile, scratch, lanes);
  }

  Interpreter(
      RegisterProgram code, long[] parameters, @Nullable Tile tile, Scratch scratch, int lanes) {
    this(code, parameters, tile == null ? NO_MEMORY : tile.memory, tile, scratch, lanes);
  }

  /** The memory is that of all operands, if any is in place. Only the others need the tile. */
  Interpreter(
      RegisterProgram code,
      long[] parameters,
      HostBytes[] memory,
      @Nullable Tile tile,
      Scratch scratch,
      int lanes) {
    this.code = code;
    this.scratch = scratch;
    this.tile = tile;
    this.registers = new Register[code.variables.length + code.constants.length];
    this.loadedTiles =
        code.binding.broadcast() == 0 ? NO_TILES : new long[2 * code.variables.length];
    for (int i = 0; i < code.variables.length; i++) {
      Step user = code.variables[i];
      if (user.operandInPlace >= 0) {
        registers[i] =
            Register.over(user.type, Objects.requireNonNull(memory[user.operandInPlace].array()));
      } else {
        registers[i] = scratch.take(user.type, user.isAlwaysUniform ? 1 : lanes);
        if (user.instruction instanceof Instruction.Parameter parameter) {
          registers[i].setUniform(parameters[parameter.index()]);
        }
      }
    }
    if (code.constants.length > 0) {
      System.arraycopy(code.constants, 0, registers, code.variables.length, code.constants.length);
    }
  }

  /** The register of a {@code State} instruction. Those come first in a program. */
  public Register register(int instruction) {
    return registers[code.stateRegisters[instruction]];
  }

  /** Binds a {@code State} instruction to a register, which {@link #run} reads and never writes. */
  void bind(int instruction, Register register) {
    registers[code.stateRegisters[instruction]] = register;
  }

  public Register result(int index) {
    return registers[code.resultRegisters[index]];
  }

  /** Computes the first {@code count} lanes. */
  public void run(int count) {
    run(0, count);
  }

  /** Computes a range of lanes, which starts at the tile's first. */
  void run(int from, int to) {
    Step[] steps = code.steps;
    Register[] all = registers;
    for (int i = 0; i < steps.length; i++) {
      Step step = steps[i];
      Register target = all[step.register];
      Register a = all[step.a];
      if (step.isLoop) {
        Register b = all[step.b];
        Register c = all[step.c];
        Operations.run(step.loop(Operations.form(a, b, c)), target, a, b, c, from, to, scratch);
      } else if (step.isTest) {
        boolean isSkipped = a.isZero(from, to) != step.first.isTest;
        target.setUniform(isSkipped ? 1 : 0);
        i += isSkipped ? step.skips : 0;
      } else {
        read(step, target, a, from, to);
      }
    }
  }

  private void read(Step step, Register target, Register a, int from, int to) {
    if (step.instruction instanceof Instruction.Load load) {
      load(step, load, target);
    } else if (step.instruction instanceof Instruction.Gather gather) {
      DType type = code.operandTypes[gather.operand()];
      long[] distances = scratch.filled(a, from, to).longs;
      tile().gather(gather.operand(), type, gather.part(), distances, target);
    } else {
      tile().positions(((Instruction.Position) step.instruction).operand(), target);
    }
  }

  /** Loads an operand, unless it is broadcast and its register already holds these elements. */
  private void load(Step step, Instruction.Load load, Register target) {
    Tile source = tile();
    int operand = load.operand();
    if (code.binding.isBroadcast(operand)) {
      int at = 2 * step.register;
      if (loadedTiles[at] == source.origins[operand]
          && loadedTiles[at + 1] == source.shape()
          && (code.binding.inPlace() == 0 || target.isUniform())) {
        return;
      }
      loadedTiles[at] = source.origins[operand];
      loadedTiles[at + 1] = source.shape();
    }
    source.load(operand, code.operandTypes[operand], load.part(), target, scratch);
  }

  private Tile tile() {
    return Objects.requireNonNull(tile);
  }
}
