package org.ndcl.internal.jvm;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Instruction;
import org.ndcl.internal.backend.Program;

/** Runs a program on many elements at a time, each instruction as one primitive loop. */
final class Interpreter {
  /** With fewer lanes, a fresh register is cheaper than finding one to reuse. */
  private static final int LANES_WORTH_SHARING = 64;

  private final Program program;
  private final Register[] registers;
  private final Register[][] arguments;

  Interpreter(Program program, int lanes) {
    this.program = program;
    this.registers = new Register[program.instructions().size()];
    this.arguments = new Register[registers.length][];
    int[] lastUses = lanes < LANES_WORTH_SHARING ? new int[registers.length] : lastUses(program);
    List<Register> spare = new ArrayList<>();
    for (int i = 0; i < registers.length; i++) {
      Instruction instruction = program.instructions().get(i);
      registers[i] =
          isPreset(instruction)
              ? preset(instruction, lanes)
              : take(spare, instruction.type(), lanes);
      List<Integer> sources = sources(instruction);
      arguments[i] = new Register[sources.size()];
      for (int k = 0; k < sources.size(); k++) {
        int source = sources.get(k);
        arguments[i][k] = registers[source];
        if (lastUses[source] == i) {
          spare.add(registers[source]);
          lastUses[source] = 0;
        }
      }
    }
  }

  Register register(int instruction) {
    return registers[instruction];
  }

  Register result(int index) {
    return registers[program.results().get(index)];
  }

  /** Computes the first {@code count} lanes, reading any operands from the tile. */
  void run(@Nullable Tile tile, int count) {
    for (int i = 0; i < registers.length; i++) {
      Instruction instruction = program.instructions().get(i);
      if (instruction instanceof Instruction.Apply apply) {
        Operations.run(apply.op(), registers[i], arguments[i], count);
      } else if (instruction instanceof Instruction.Load load) {
        DType type = program.operandTypes().get(load.operand());
        Objects.requireNonNull(tile).load(load.operand(), type, load.part(), registers[i]);
      } else if (instruction instanceof Instruction.Gather gather) {
        DType type = program.operandTypes().get(gather.operand());
        Objects.requireNonNull(tile)
            .gather(gather.operand(), type, gather.part(), arguments[i][0].longs, registers[i]);
      } else if (instruction instanceof Instruction.Convert) {
        Conversions.convert(arguments[i][0], registers[i], count);
      } else if (instruction instanceof Instruction.Position position) {
        Objects.requireNonNull(tile).positions(position.operand(), registers[i].longs);
      }
    }
  }

  private Register preset(Instruction instruction, int lanes) {
    Register register = new Register(instruction.type(), lanes);
    if (instruction instanceof Instruction.Parameter parameter) {
      register.fill(program.parameters().get(parameter.index()));
    } else if (instruction instanceof Instruction.Constant constant) {
      register.fill(constant.bits());
    }
    return register;
  }

  /** Reusing the registers of dead values keeps a long program in the first-level cache. */
  private static Register take(List<Register> spare, DType type, int lanes) {
    for (int i = spare.size() - 1; i >= 0; i--) {
      if (spare.get(i).type == type) {
        return spare.remove(i);
      }
    }
    return new Register(type, lanes);
  }

  /** The last instruction to read each value, or 0 if its register must stay its own. */
  private static int[] lastUses(Program program) {
    List<Instruction> instructions = program.instructions();
    int[] lastUses = new int[instructions.size()];
    for (int i = 0; i < lastUses.length; i++) {
      for (int source : sources(instructions.get(i))) {
        lastUses[source] = isPreset(instructions.get(source)) ? 0 : i;
      }
    }
    for (int result : program.results()) {
      lastUses[result] = 0;
    }
    return lastUses;
  }

  private static boolean isPreset(Instruction instruction) {
    return instruction instanceof Instruction.Parameter
        || instruction instanceof Instruction.Constant
        || instruction instanceof Instruction.State;
  }

  private static List<Integer> sources(Instruction instruction) {
    if (instruction instanceof Instruction.Apply apply) {
      return apply.arguments();
    }
    if (instruction instanceof Instruction.Gather gather) {
      return List.of(gather.distance());
    }
    return instruction instanceof Instruction.Convert convert
        ? List.of(convert.source())
        : List.of();
  }
}
