package org.ndcl.internal.jvm.interpreter;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Program;

/** Runs a program on many elements at a time, each step as one primitive loop. */
public final class Interpreter {
  private static final long[] NO_TILES = {};

  private final Program program;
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
    this.program = program;
    this.code = code;
    this.scratch = scratch;
    this.tile = tile;
    this.registers = new Register[code.firstUsers.length];
    this.loadedTiles = code.broadcastOperands == 0 ? NO_TILES : new long[2 * registers.length];
    for (int i = 0; i < registers.length; i++) {
      Step user = code.firstUsers[i];
      Register constant = code.constants[i];
      registers[i] = constant != null ? constant : scratch.take(user.type, lanes);
      if (user.instruction instanceof Instruction.Parameter parameter) {
        registers[i].setUniform(program.parameters()[parameter.index()]);
      }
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
    Step[] steps = code.steps;
    for (int i = 0; i < steps.length; i++) {
      Step step = steps[i];
      if (step.skips == 0) {
        run(step, count);
      } else {
        boolean isSkipped = registers[step.first.register].isZero(count);
        registers[step.register].setUniform(isSkipped ? 1 : 0);
        i += isSkipped ? step.skips : 0;
      }
    }
  }

  private void run(Step step, int count) {
    Instruction instruction = step.instruction;
    Register target = registers[step.register];
    Register a = registers[step.first.register];
    if (instruction instanceof Instruction.Load load) {
      load(step, load, target);
    } else if (step.first == step) {
      tile().positions(((Instruction.Position) instruction).operand(), target);
    } else if (instruction instanceof Instruction.Gather gather) {
      DType type = program.operandTypes().get(gather.operand());
      tile().gather(gather.operand(), type, gather.part(), scratch.filled(a, count).longs, target);
    } else {
      Register b = registers[step.middle.register];
      Register c = registers[step.last.register];
      int form = Operations.form(a, b, c);
      Operations.run(step.loop(form), form, target, a, b, c, count, scratch);
    }
  }

  /** Loads an operand, unless it is broadcast and its register already holds these elements. */
  private void load(Step step, Instruction.Load load, Register target) {
    Tile from = tile();
    int operand = load.operand();
    if (step.ownsRegister) {
      int at = 2 * step.register;
      if (loadedTiles[at] == from.origins[operand] && loadedTiles[at + 1] == from.shape()) {
        return;
      }
      loadedTiles[at] = from.origins[operand];
      loadedTiles[at + 1] = from.shape();
    }
    from.load(operand, program.operandTypes().get(operand), load.part(), target, scratch);
  }

  private Tile tile() {
    return Objects.requireNonNull(tile);
  }
}
