package org.ndcl.internal.jvm.interpreter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.RareBranches;

/**
 * Turns a program's instructions into steps, and chooses the lanes that hold each value. Java 17
 * vectorises a loop only if all its arrays have one type. So floating-point numbers are compared
 * and chosen as their bits, and a boolean is a mask as wide as what was compared. A value changes
 * lanes only when a reader needs others, and then once. Loads and scalars wait for their first
 * reader, and start in the lanes that it needs. A polynomial waits too, since its reader may be the
 * next term. A product with a scalar that is only added to an array joins that loop.
 */
final class Lowering {
  /** The highest degree of polynomial that has a loop. */
  private static final int MAX_DEGREE = 6;

  final List<Step> steps = new ArrayList<>();
  final List<Step> states = new ArrayList<>();

  private final List<Instruction> instructions;
  private final List<Integer> results;
  private final Binding binding;

  /** The first step that holds each instruction's value. */
  private final @Nullable Step[] values;

  /** For each condition of a rare branch, the last step that tested it. */
  private final @Nullable Step[] tests;

  /** The condition of the rare branch that is being lowered, or -1. */
  private int condition = -1;

  Lowering(Program program, Binding binding) {
    this.binding = binding;
    this.instructions = program.instructions();
    this.results = program.results();
    this.values = new Step[instructions.size()];
    this.tests = new Step[instructions.size()];
    int[] owners = null;
    for (Instruction instruction : instructions) {
      if (owners == null && isRareSelect(instruction)) {
        owners = RareBranches.owners(program);
      }
    }
    for (int i = 0; i < values.length; i++) {
      if (owners == null || owners[i] == RareBranches.NONE) {
        if (owners != null && isRareSelect(instructions.get(i))) {
          values[i] = branch(i, owners);
        } else {
          lower(i);
        }
      }
    }
  }

  /**
   * A step that leaves a result in a register that may be spread, or that may be the output itself.
   * Unless the type must be exact, any lanes with the result's bits will do for the former.
   */
  Step result(int number) {
    DType type = instructions.get(number).type();
    boolean isOutput = binding.isInPlace(0);
    boolean isExact = binding.exactTypes();
    Step step = isExact || isOutput || type == DType.BOOL ? in(type, number) : inAnyLanes(number);
    boolean serves =
        isOutput
            ? step == steps.get(steps.size() - 1) && !step.ownsRegister
            : !(step.instruction instanceof Instruction.Constant)
                && step.operandInPlace < 0
                && (step.type == type || !isExact);
    return serves ? step : changeLanes(step, type, type);
  }

  /**
   * The coefficients of the chain {@code fma(fma(constant, x, constant), x, constant)} that ends in
   * an instruction, the constant term first. Null if there is none that has a loop.
   */
  private long @Nullable [] coefficients(Instruction last) {
    long[] terms = new long[1];
    Instruction link = last;
    while (terms.length <= MAX_DEGREE
        && link instanceof Instruction.Apply apply
        && apply.op() == Op.FMA
        && apply.arguments().get(1).equals(last.arguments().get(1))
        && instructions.get(apply.arguments().get(2)) instanceof Instruction.Constant term) {
      terms[terms.length - 1] = term.bits();
      terms = Arrays.copyOf(terms, terms.length + 1);
      link = instructions.get(apply.arguments().get(0));
      if (link instanceof Instruction.Constant highest) {
        terms[terms.length - 1] = highest.bits();
        return terms;
      }
    }
    return null;
  }

  private static boolean isRareSelect(Instruction instruction) {
    return instruction instanceof Instruction.Apply apply && apply.op() == Op.SELECT_RARELY;
  }

  private static boolean isScalar(Instruction instruction) {
    return instruction instanceof Instruction.Parameter
        || instruction instanceof Instruction.Constant;
  }

  private void lower(int number) {
    Instruction instruction = instructions.get(number);
    if (instruction instanceof Instruction.Apply apply) {
      values[number] = coefficients(apply) != null ? null : fuseOrApply(apply);
    } else if (instruction instanceof Instruction.Convert convert) {
      values[number] = convert(convert);
    } else if (instruction instanceof Instruction.Gather gather) {
      Step distance = in(DType.INT64, gather.distance());
      Step gathered = emit(gather, gather.type(), DType.INT64, distance, distance, distance);
      gathered.isLoop = false;
      values[number] = gathered;
    } else if (instruction instanceof Instruction.Position) {
      values[number] = emit(instruction, instruction.type());
    } else if (instruction instanceof Instruction.State) {
      Step state = emit(instruction, instruction.type());
      state.ownsRegister = true;
      values[number] = state;
      states.add(state);
    }
  }

  /** Lowers a rare select, so that a tile with no true lane runs nothing of its rare side. */
  private Step branch(int number, int[] owners) {
    Instruction.Apply select = (Instruction.Apply) instructions.get(number);
    Step earlier = tests[select.arguments().get(0)];
    Step mask = earlier != null ? earlier : inAnyLanes(select.arguments().get(0));
    Step usual = inAnyLanes(select.arguments().get(2));
    Step isSkipped = emit(select, DType.BOOL, DType.BOOL, mask, mask, mask);
    tests[select.arguments().get(0)] = isSkipped;
    isSkipped.isLoop = false;
    isSkipped.isTest = true;
    isSkipped.ownsRegister = true;
    isSkipped.isAlwaysUniform = true;
    int start = steps.size();
    condition = select.arguments().get(0);
    for (int i = 0; i < number; i++) {
      if (owners[i] == number) {
        lower(i);
      }
    }
    Step chosen = apply(select);
    if (Register.kindOf(chosen.type) != Register.kindOf(usual.type)) {
      chosen = changeLanes(chosen, select.type(), usual.type);
    }
    condition = -1;
    for (Step step : steps.subList(start, steps.size())) {
      isSkipped.skips += step.runs() ? 1 : 0;
    }
    return emit(select, usual.type, select.type(), isSkipped, usual, chosen);
  }

  private Step fuseOrApply(Instruction.Apply apply) {
    for (int side = 0; side < 2 && apply.op() == Op.ADD && Kind.isFloating(apply.type()); side++) {
      int product = apply.arguments().get(side);
      int addend = apply.arguments().get(1 - side);
      if (!isScalar(instructions.get(addend)) && isScaledOnce(product)) {
        return scaledSum(apply, product, addend);
      }
    }
    return apply(apply);
  }

  private Step apply(Instruction.Apply apply) {
    Op op = apply.op();
    List<Integer> arguments = apply.arguments();
    int first = arguments.get(0);
    int middle = arguments.get(arguments.size() / 2);
    int last = arguments.get(arguments.size() - 1);
    if (op == Op.TO_BITS || op == Op.FROM_BITS) {
      return inAnyLanesOr(apply.type(), last);
    }
    DType type = instructions.get(last).type();
    if (op == Op.LESS
        && Kind.isFloating(type)
        && !isScalar(instructions.get(first))
        && !isScalar(instructions.get(last))) {
      return lessByDifference(apply, type);
    }
    DType lanes = type;
    if (type == DType.BOOL) {
      lanes = maskLanes(first, last);
    } else if (op == Op.SELECT || op == Op.SELECT_RARELY || op == Op.COPYSIGN || op.isPredicate()) {
      lanes = Register.integerOfSize(type.itemSize());
    }
    DType result = apply.type() == DType.BOOL && lanes.itemSize() == 1 ? DType.BOOL : lanes;
    return emit(apply, result, type, in(lanes, first), in(lanes, middle), in(lanes, last));
  }

  /**
   * One number is less than another just if their difference is positive, and only that one array
   * has to change lanes.
   */
  private Step lessByDifference(Instruction.Apply less, DType type) {
    Step smaller = in(type, less.arguments().get(0));
    Step larger = in(type, less.arguments().get(1));
    Instruction subtract = new Instruction.Apply(type, Op.SUBTRACT, List.of());
    Step difference = emit(subtract, type, type, larger, smaller, smaller);
    DType lanes = Register.integerOfSize(type.itemSize());
    Loop isPositive = type == DType.FLOAT32 ? IntLoops.realsPositive() : LongLoops.realsPositive();
    return emit(less, lanes, isPositive, changeLanes(difference, type, lanes));
  }

  /** Whether an instruction multiplies by a scalar, has one reader, and is in no rare branch. */
  private boolean isScaledOnce(int number) {
    Step step = values[number];
    if (step == null
        || step.condition >= 0
        || condition >= 0
        || !(instructions.get(number) instanceof Instruction.Apply apply
            && apply.op() == Op.MULTIPLY)
        || step.first.isAlwaysUniform == step.last.isAlwaysUniform) {
      return false;
    }
    int readers = Collections.frequency(results, number);
    for (Instruction later : instructions.subList(number, instructions.size())) {
      readers += Collections.frequency(later.arguments(), number);
    }
    return readers == 1;
  }

  /** Replaces the step of a product with one that also adds, and still rounds twice. */
  private Step scaledSum(Instruction.Apply sum, int product, int addend) {
    DType type = sum.type();
    Step scaled = inAnyLanes(product);
    steps.remove(scaled);
    Step scalar = scaled.first.isAlwaysUniform ? scaled.first : scaled.last;
    Step array = scaled.first.isAlwaysUniform ? scaled.last : scaled.first;
    Step step = emit(sum, type, type, array, scalar, in(type, addend));
    Loop loop = type == DType.FLOAT32 ? FloatLoops.scaledSum() : DoubleLoops.scaledSum();
    Arrays.fill(step.loops, loop);
    step.loops[Loop.UNIFORM_B | Loop.UNIFORM_A] = Operations.filled(loop);
    step.loops[Loop.UNIFORM_B | Loop.UNIFORM_C] = Operations.filledLast(loop);
    return step;
  }

  private Step polynomial(Instruction.Apply last) {
    long[] terms = Objects.requireNonNull(coefficients(last));
    DType type = last.type();
    Loop loop =
        type == DType.FLOAT32 ? FloatLoops.polynomial(terms) : DoubleLoops.polynomial(terms);
    return emit(last, type, loop, in(type, last.arguments().get(1)));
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
      return nonzero(in(Register.integerOfSize(from.itemSize()), convert.source()), from);
    }
    Step source = from == DType.BOOL ? inAnyLanes(convert.source()) : in(from, convert.source());
    return Register.kindOf(source.type) == Register.kindOf(to)
        ? source
        : emit(convert, to, Conversions.of(from, Register.kindOf(source.type), to), source);
  }

  /** Compares a value of a type, in integer lanes, with zero. */
  private Step nonzero(Step source, DType type) {
    DType lanes = Register.integerOfSize(type.itemSize());
    Step zero = emit(new Instruction.Constant(type, 0), lanes);
    Instruction isNonzero = new Instruction.Apply(DType.BOOL, Op.NOT_EQUAL, List.of());
    return emit(isNonzero, lanes == DType.INT8 ? DType.BOOL : lanes, type, source, zero, zero);
  }

  /** Any operand but one in place is loaded straight into the lanes that its reader needs. */
  private Step load(Instruction.Load load, DType lanes) {
    boolean isInPlace = binding.isInPlace(load.operand());
    boolean isMask = load.type() == DType.BOOL;
    // In memory, any byte but 0 is true. A copy into BOOL lanes sees to that, and so does widening.
    boolean widens = isMask && lanes.itemSize() > 1;
    Step step = emit(load, widens ? DType.UINT8 : isInPlace || isMask ? load.type() : lanes);
    step.ownsRegister = isInPlace || binding.isBroadcast(load.operand());
    step.operandInPlace = isInPlace ? load.operand() : -1;
    if (widens) {
      Loop loop = Conversions.wideningMask(lanes.itemSize());
      return emit(
          new Instruction.Convert(DType.BOOL, 0),
          Register.integerOfSize(lanes.itemSize()),
          loop,
          step);
    }
    return isInPlace && isMask ? nonzero(step, DType.BOOL) : step;
  }

  private Step inAnyLanes(int number) {
    return inAnyLanesOr(instructions.get(number).type(), number);
  }

  /** The first step that holds a value, or a new one with the given lanes if it still waits. */
  private Step inAnyLanesOr(DType lanes, int number) {
    Step step = values[number];
    if (step == null || !hasRun(step)) {
      Instruction instruction = instructions.get(number);
      if (instruction instanceof Instruction.Apply apply) {
        step = polynomial(apply);
      } else {
        step =
            instruction instanceof Instruction.Load load
                ? load(load, lanes)
                : emit(instruction, lanes);
      }
      values[number] = step;
    }
    return step;
  }

  private boolean hasRun(Step step) {
    return step.condition < 0 || step.condition == condition;
  }

  /** A step that holds an instruction's value in the kind of lanes that the given type has. */
  private Step in(DType lanes, int number) {
    Instruction instruction = instructions.get(number);
    Step known = inAnyLanesOr(lanes, number);
    for (Step step = known; step != null; step = step.alternative) {
      if (Register.kindOf(step.type) == Register.kindOf(lanes) && hasRun(step)) {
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
    int kind = Register.kindOf(source.type);
    Loop loop =
        type == DType.BOOL || kind == Register.kindOf(lanes)
            ? Conversions.of(type, kind, lanes)
            : Conversions.reinterpreting(kind);
    return emit(new Instruction.Convert(type, 0), lanes, loop, source);
  }

  /** A step with one argument, and so one loop for all forms. */
  private Step emit(Instruction instruction, DType lanes, Loop loop, Step source) {
    Step step = emit(instruction, lanes, instruction.type(), source, source, source);
    Arrays.fill(step.loops, loop);
    return step;
  }

  private Step emit(
      Instruction instruction, DType lanes, DType operandType, Step first, Step middle, Step last) {
    Step step = emit(instruction, lanes);
    step.isLoop = true;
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
    step.condition = isScalar(instruction) ? -1 : condition;
    step.ownsRegister = isScalar(instruction);
    step.isAlwaysUniform = isScalar(instruction);
    steps.add(step);
    return step;
  }
}
