package org.ndcl.internal.ir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.ndcl.core.DType;

/**
 * Collects the instructions, operands and parameters of one program. An instruction that repeats an
 * earlier one is that one (value numbering), and one that no result needs is left out.
 */
public sealed class ProgramBuilder permits Differentiator {
  private final List<DType> operandTypes = new ArrayList<>();
  private final List<Instruction> instructions = new ArrayList<>();
  private final Map<List<Object>, Term> terms = new HashMap<>();
  private int parameters;

  public ProgramBuilder(DType outputType) {
    operandTypes.add(outputType);
  }

  /** Adds the next operand and reads its element. */
  public Value load(DType type) {
    int operand = operandTypes.size();
    operandTypes.add(type);
    DType part = Kind.part(type);
    Term real = emit(new Instruction.Load(part, operand, 0));
    return part == type
        ? Value.of(real)
        : Value.complex(real, emit(new Instruction.Load(part, operand, 1)));
  }

  /**
   * Adds the next operand as a lookup table, and two parameters: the lowest and the highest offset
   * from its position that may be read.
   */
  public Table table(DType type) {
    int operand = operandTypes.size();
    operandTypes.add(type);
    Term low = realParameter(DType.INT64);
    Term high = realParameter(DType.INT64);
    return distance -> {
      int safe = distance.apply(Op.MAXIMUM, low).apply(Op.MINIMUM, high).number();
      List<Term> parts = new ArrayList<>(2);
      for (int part = 0; part < Kind.parts(type); part++) {
        parts.add(emit(new Instruction.Gather(Kind.part(type), operand, part, safe)));
      }
      return Value.ofParts(parts);
    };
  }

  /** Adds the next operand, which has no memory, and yields the position of its element. */
  public Value position() {
    operandTypes.add(DType.INT64);
    return Value.of(emit(new Instruction.Position(operandTypes.size() - 1)));
  }

  /** Adds the next parameter, or two for a complex type. */
  public Value parameter(DType type) {
    DType part = Kind.part(type);
    Term real = realParameter(part);
    return part == type ? Value.of(real) : Value.complex(real, realParameter(part));
  }

  public Term state(DType type, int index) {
    return emit(new Instruction.State(type, index));
  }

  /**
   * Any parameters get their values from {@link Program#with}. States stay even if they are unused,
   * since backends find them by their place.
   */
  public Program build(List<Term> results) {
    boolean[] isLive = new boolean[instructions.size()];
    for (Term result : results) {
      isLive[result.number()] = true;
    }
    for (int i = isLive.length - 1; i >= 0; i--) {
      if (isLive[i]) {
        for (int argument : instructions.get(i).arguments()) {
          isLive[argument] = true;
        }
      }
    }
    List<Instruction> kept = new ArrayList<>(isLive.length);
    int[] numbers = new int[isLive.length];
    for (int i = 0; i < isLive.length; i++) {
      Instruction instruction = instructions.get(i);
      if (isLive[i] || instruction instanceof Instruction.State) {
        numbers[i] = kept.size();
        kept.add(i == kept.size() ? instruction : instruction.renumbered(numbers));
      }
    }
    List<Integer> resultNumbers = new ArrayList<>(results.size());
    for (Term result : results) {
      resultNumbers.add(numbers[result.number()]);
    }
    return new Program(operandTypes, kept, resultNumbers, new long[0]);
  }

  /**
   * A copy of a program, in which a function writes each operation anew from its arguments.
   * Operands, parameters and states keep their indices.
   */
  public static Program rewrite(Program program, BiFunction<Op, List<Term>, Term> operation) {
    ProgramBuilder builder = new ProgramBuilder(program.outputType());
    builder.operandTypes.addAll(program.operandTypes().subList(1, program.operandTypes().size()));
    Term[] terms = new Term[program.instructions().size()];
    int[] numbers = new int[terms.length];
    for (int i = 0; i < terms.length; i++) {
      Instruction instruction = program.instructions().get(i);
      terms[i] =
          instruction instanceof Instruction.Apply apply
              ? operation.apply(apply.op(), pick(terms, apply.arguments()))
              : builder.emit(instruction.renumbered(numbers));
      numbers[i] = terms[i].number();
    }
    return builder.build(pick(terms, program.results())).with(program.parameters());
  }

  Instruction instruction(Term term) {
    return instructions.get(term.number());
  }

  Term constant(Scalar scalar) {
    return emit(new Instruction.Constant(scalar.type(), scalar.real()));
  }

  Term emit(Instruction instruction) {
    Term term = new Term(this, instruction.type(), instructions.size());
    Term known = terms.putIfAbsent(key(instruction), term);
    if (known != null) {
      return known;
    }
    instructions.add(instruction);
    return term;
  }

  /**
   * What tells an instruction from all others. A record's own {@code equals} and {@code hashCode}
   * are linked at their first call, which would delay a program's first result.
   */
  private static List<Object> key(Instruction instruction) {
    Object detail = 0;
    if (instruction instanceof Instruction.Apply apply) {
      detail = apply.op();
    } else if (instruction instanceof Instruction.Constant constant) {
      detail = constant.bits();
    } else if (instruction instanceof Instruction.Load load) {
      detail = List.of(load.operand(), load.part());
    } else if (instruction instanceof Instruction.Gather gather) {
      detail = List.of(gather.operand(), gather.part());
    } else if (instruction instanceof Instruction.Position position) {
      detail = position.operand();
    } else if (instruction instanceof Instruction.Parameter parameter) {
      detail = parameter.index();
    } else if (instruction instanceof Instruction.State state) {
      detail = state.index();
    }
    return List.of(instruction.getClass(), instruction.type(), instruction.arguments(), detail);
  }

  private static List<Term> pick(Term[] terms, List<Integer> numbers) {
    List<Term> picked = new ArrayList<>(numbers.size());
    for (int number : numbers) {
      picked.add(terms[number]);
    }
    return picked;
  }

  private Term realParameter(DType type) {
    return emit(new Instruction.Parameter(type, parameters++));
  }
}
