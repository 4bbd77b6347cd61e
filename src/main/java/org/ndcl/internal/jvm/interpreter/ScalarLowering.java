package org.ndcl.internal.jvm.interpreter;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.RareBranches;
import org.ndcl.internal.jvm.interpreter.ScalarProgram.Role;
import org.ndcl.internal.jvm.interpreter.ScalarProgram.Slot;

/**
 * Turns a program's instructions into the steps of a {@link ScalarProgram}, one for each operation,
 * and gives each value a slot. A result is computed in the output itself, and any other value in a
 * temporary that a dead one has left.
 */
final class ScalarLowering {
  final List<ScalarLoop> steps = new ArrayList<>();

  /** The parts of the output come first. */
  final List<Slot> slots = new ArrayList<>();

  private final Program program;
  private final List<Instruction> instructions;
  private final int[] slotOf;

  /** For each instruction, how many reads of it are still to come. */
  private final int[] reads;

  private final List<Integer> spare = new ArrayList<>();

  ScalarLowering(Program program) {
    this.program = program;
    this.instructions = program.instructions();
    this.slotOf = new int[instructions.size()];
    this.reads = new int[instructions.size()];
    List<Integer> results = program.results();
    for (int part = 0; part < results.size(); part++) {
      add(new Slot(Role.OUTPUT, program.outputType(), 0, part, 0));
      reads[results.get(part)]++;
    }
    for (int i = reads.length - 1; i >= 0; i--) {
      if (reads[i] > 0) {
        for (int argument : arguments(i)) {
          reads[argument]++;
        }
      }
    }
    lowerAll(RareBranches.owners(program));
    for (int part = 0; part < results.size(); part++) {
      int source = slotOf[results.get(part)];
      if (source != part) {
        DType type = Kind.part(program.outputType());
        emit(ScalarLoop.converting(type, type), part, source, source, source);
      }
    }
  }

  private void lowerAll(int[] owners) {
    for (int i = 0; i < owners.length; i++) {
      if (owners[i] != RareBranches.NONE) {
        continue;
      }
      if (instructions.get(i) instanceof Instruction.Apply select
          && select.op() == Op.SELECT_RARELY) {
        int start = steps.size();
        for (int rare = 0; rare < i; rare++) {
          if (owners[rare] == i) {
            lower(rare);
          }
        }
        if (steps.size() > start) {
          steps.get(start).guarded = steps.size() - start;
          steps.get(start).guard = slotOf[select.arguments().get(0)];
        }
      }
      lower(i);
    }
  }

  private void lower(int number) {
    Instruction instruction = instructions.get(number);
    DType type = instruction.type();
    if (reads[number] == 0) {
      return;
    }
    if (instruction instanceof Instruction.Constant constant) {
      slotOf[number] = add(new Slot(Role.CONSTANT, type, 0, 0, constant.bits()));
    } else if (instruction instanceof Instruction.Parameter parameter) {
      slotOf[number] = add(new Slot(Role.PARAMETER, type, parameter.index(), 0, 0));
    } else if (instruction instanceof Instruction.Load load) {
      DType stored = program.operandTypes().get(load.operand());
      int slot = add(new Slot(Role.INPUT, stored, load.operand(), load.part(), 0));
      slotOf[number] = slot;
      if (type == DType.BOOL) {
        compute(number, ScalarLoop.converting(type, type), slot, slot, slot);
      }
    } else if (instruction instanceof Instruction.Position position) {
      int places = add(new Slot(Role.PLACES, type, 0, 0, 0));
      compute(number, ScalarLoop.positions(position.operand()), places, places, places);
    } else if (instruction instanceof Instruction.Gather gather) {
      DType stored = program.operandTypes().get(gather.operand());
      compute(
          number,
          ScalarLoop.gathering(stored, gather.operand(), gather.part()),
          slotOf[gather.distance()],
          add(new Slot(Role.TABLE, stored, gather.operand(), 0, 0)),
          add(new Slot(Role.PLACES, type, 0, 0, 0)));
    } else {
      List<Integer> arguments = arguments(number);
      int last = arguments.get(arguments.size() - 1);
      compute(
          number,
          loop(instruction, instructions.get(last).type()),
          slotOf[arguments.get(0)],
          slotOf[arguments.get(arguments.size() / 2)],
          slotOf[last]);
    }
  }

  private ScalarLoop loop(Instruction instruction, DType operandType) {
    long[] terms = polynomial(instruction);
    if (terms != null) {
      return operandType == DType.FLOAT32
          ? FloatScalarLoops.polynomial(terms)
          : DoubleScalarLoops.polynomial(terms);
    }
    return instruction instanceof Instruction.Apply apply
        ? ScalarLoop.of(apply.op(), operandType)
        : ScalarLoop.converting(operandType, instruction.type());
  }

  /** The values that an instruction's step reads: for a polynomial, only its variable. */
  private List<Integer> arguments(int number) {
    List<Integer> arguments = instructions.get(number).arguments();
    return polynomial(instructions.get(number)) == null ? arguments : arguments.subList(1, 2);
  }

  private long @Nullable [] polynomial(Instruction last) {
    return Lowering.polynomial(instructions, last, Integer.MAX_VALUE);
  }

  private void compute(int number, ScalarLoop loop, int a, int b, int c) {
    for (int argument : arguments(number)) {
      if (--reads[argument] == 0 && slots.get(slotOf[argument]).role() == Role.TEMPORARY) {
        spare.add(slotOf[argument]);
      }
    }
    int part = program.results().indexOf(number);
    slotOf[number] = part >= 0 ? part : temporary(instructions.get(number).type());
    emit(loop, slotOf[number], a, b, c);
  }

  private int temporary(DType type) {
    for (int i = spare.size() - 1; i >= 0; i--) {
      if (Register.kindOf(slots.get(spare.get(i)).type()) == Register.kindOf(type)) {
        return spare.remove(i);
      }
    }
    return add(new Slot(Role.TEMPORARY, type, 0, 0, 0));
  }

  private void emit(ScalarLoop loop, int target, int a, int b, int c) {
    loop.target = target;
    loop.a = a;
    loop.b = b;
    loop.c = c;
    steps.add(loop);
  }

  private int add(Slot slot) {
    slots.add(slot);
    return slots.size() - 1;
  }
}
