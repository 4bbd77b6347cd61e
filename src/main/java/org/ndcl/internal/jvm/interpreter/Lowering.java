package org.ndcl.internal.jvm.interpreter;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;

/**
 * Turns a program's instructions into steps, and chooses the lanes that hold each value. Java 17
 * vectorises a loop only if all its arrays have one type. So floating-point numbers are compared
 * and chosen as their bits, and a boolean is a mask as wide as what was compared. A value changes
 * lanes only when a reader needs others, and then once. Loads and scalars wait for their first
 * reader, and start in the lanes that it needs.
 */
final class Lowering {
  final List<Step> steps = new ArrayList<>();

  private final List<Instruction> instructions;

  /** The first step that holds each instruction's value. */
  private final @Nullable Step[] values;

  Lowering(Program program) {
    this.instructions = program.instructions();
    this.values = new Step[instructions.size()];
    for (int i = 0; i < values.length; i++) {
      if (!waitsForReader(instructions.get(i))) {
        values[i] = lower(instructions.get(i));
      }
    }
  }

  /** The step of a {@code State} instruction; null for any other. */
  @Nullable Step state(int number) {
    return instructions.get(number) instanceof Instruction.State ? values[number] : null;
  }

  /**
   * A step that leaves a result in a register that may be spread. Unless the type must be exact,
   * any lanes with the result's bits will do.
   */
  Step result(int number, boolean exactType) {
    Instruction instruction = instructions.get(number);
    DType type = instruction.type();
    Step step = exactType || type == DType.BOOL ? in(type, number) : inAnyLanes(number);
    boolean serves =
        !(step.instruction instanceof Instruction.Constant) && (step.type == type || !exactType);
    return serves ? step : changeLanes(step, type, type);
  }

  private static boolean waitsForReader(Instruction instruction) {
    return instruction instanceof Instruction.Load || isScalar(instruction);
  }

  private static boolean isScalar(Instruction instruction) {
    return instruction instanceof Instruction.Parameter
        || instruction instanceof Instruction.Constant;
  }

  private Step lower(Instruction instruction) {
    if (instruction instanceof Instruction.Apply apply) {
      return apply(apply);
    }
    if (instruction instanceof Instruction.Convert convert) {
      return convert(convert);
    }
    if (instruction instanceof Instruction.Gather gather) {
      Step distance = in(DType.INT64, gather.distance());
      return emit(gather, gather.type(), DType.INT64, distance, distance, distance);
    }
    return emit(instruction, instruction.type());
  }

  private Step apply(Instruction.Apply apply) {
    List<Integer> arguments = apply.arguments();
    int first = arguments.get(0);
    int middle = arguments.get(arguments.size() / 2);
    int last = arguments.get(arguments.size() - 1);
    DType type = instructions.get(last).type();
    DType lanes = type;
    if (type == DType.BOOL) {
      lanes = maskLanes(first, last);
    } else if (apply.op() == Op.SELECT || apply.op() == Op.COPYSIGN || apply.op().isPredicate()) {
      lanes = Register.integerOfSize(type.itemSize());
    }
    DType result = apply.type() == DType.BOOL && lanes.itemSize() == 1 ? DType.BOOL : lanes;
    return emit(apply, result, type, in(lanes, first), in(lanes, middle), in(lanes, last));
  }

  /** The lanes for an operation on masks: those of the narrower one, but for a scalar. */
  private DType maskLanes(int a, int b) {
    DType left = inAnyLanes(isScalar(instructions.get(a)) ? b : a).type;
    DType right = inAnyLanes(isScalar(instructions.get(b)) ? a : b).type;
    return left.itemSize() <= right.itemSize() ? left : right;
  }

  private Step convert(Instruction.Convert convert) {
    DType from = instructions.get(convert.source()).type();
    DType to = convert.type();
    if (to == DType.BOOL) {
      DType lanes = Register.integerOfSize(from.itemSize());
      Step source = in(lanes, convert.source());
      Step zero = emit(new Instruction.Constant(from, 0), lanes);
      Instruction isNonzero = new Instruction.Apply(to, Op.NOT_EQUAL, List.of());
      return emit(isNonzero, lanes == DType.INT8 ? to : lanes, from, source, zero, zero);
    }
    Step source = from == DType.BOOL ? inAnyLanes(convert.source()) : in(from, convert.source());
    return Register.kindOf(source.type) == Register.kindOf(to)
        ? source
        : emit(convert, to, from, source, source, source);
  }

  private Step inAnyLanes(int number) {
    Step step = values[number];
    return step != null ? step : in(instructions.get(number).type(), number);
  }

  /** A step that holds an instruction's value in the kind of lanes that the given type has. */
  private Step in(DType lanes, int number) {
    Instruction instruction = instructions.get(number);
    Step known = values[number];
    if (known == null) {
      boolean loadsMask = instruction.type() == DType.BOOL && !isScalar(instruction);
      known = emit(instruction, loadsMask ? DType.BOOL : lanes);
      values[number] = known;
    }
    for (Step step = known; step != null; step = step.alternative) {
      if (Register.kindOf(step.type) == Register.kindOf(lanes)) {
        return step;
      }
    }
    Step changed =
        isScalar(instruction)
            ? emit(instruction, lanes)
            : changeLanes(known, instruction.type(), lanes);
    changed.alternative = known.alternative;
    known.alternative = changed;
    return changed;
  }

  private Step changeLanes(Step source, DType type, DType lanes) {
    return emit(new Instruction.Convert(type, 0), lanes, type, source, source, source);
  }

  private Step emit(
      Instruction instruction, DType lanes, DType operandType, Step first, Step middle, Step last) {
    Step step = emit(instruction, lanes);
    step.operandType = operandType;
    step.first = first;
    step.middle = middle;
    step.last = last;
    first.lastReader = step;
    middle.lastReader = step;
    last.lastReader = step;
    return step;
  }

  private Step emit(Instruction instruction, DType lanes) {
    Step step = new Step(instruction, lanes);
    steps.add(step);
    return step;
  }
}
