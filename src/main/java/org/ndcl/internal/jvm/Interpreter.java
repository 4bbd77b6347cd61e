package org.ndcl.internal.jvm;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Instruction;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.backend.Op;
import org.ndcl.internal.backend.Program;
import org.ndcl.internal.backend.Value;

/** Runs a program on one tile at a time, each instruction as one primitive loop. */
final class Interpreter {
  private final Program program;
  private final Tile tile;
  private final Register[] registers;

  Interpreter(Program program, List<Long> parameters, Tile tile) {
    this.program = program;
    this.tile = tile;
    this.registers = new Register[program.instructions().size()];
    for (int i = 0; i < registers.length; i++) {
      Instruction instruction = program.instructions().get(i);
      registers[i] = new Register(instruction.type(), tile.capacity());
      if (instruction.op() == Op.PARAMETER) {
        registers[i].fill(parameters.get(instruction.first()));
      }
    }
  }

  /** Computes the current tile and stores it in operand 0. */
  void map() {
    Value result = program.result();
    if (program.isPlainCopy() && tile.tryCopyRows(result.type().itemSize())) {
      return;
    }
    for (int i = 0; i < registers.length; i++) {
      execute(program.instructions().get(i), registers[i]);
    }
    tile.store(0, result.type(), 0, registers[result.real()]);
    if (Kind.isComplex(result.type())) {
      tile.store(0, result.type(), 1, registers[result.imag()]);
    }
  }

  private void execute(Instruction instruction, Register target) {
    switch (instruction.op()) {
      case LOAD -> {
        DType type = program.operandTypes().get(instruction.first());
        tile.load(instruction.first(), type, instruction.second(), target);
      }
      case PARAMETER, ZERO -> {}
      case CONVERT -> Conversions.convert(registers[instruction.first()], target, tile.size());
      case BITWISE_OR -> {
        long[] left = registers[instruction.first()].longs;
        long[] right = registers[instruction.second()].longs;
        for (int i = 0; i < tile.size(); i++) {
          target.longs[i] = left[i] | right[i];
        }
      }
    }
  }
}
