package org.ndcl.internal.ir;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;

/** Collects the instructions, operands and parameters of one program. */
public final class ProgramBuilder {
  private final List<DType> operandTypes = new ArrayList<>();
  private final List<Instruction> instructions = new ArrayList<>();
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

  /** Any parameters get their values from {@link Program#with}. */
  public Program build(List<Term> results) {
    List<Integer> numbers = new ArrayList<>(results.size());
    for (Term result : results) {
      numbers.add(result.number());
    }
    return new Program(operandTypes, instructions, numbers, List.of());
  }

  Term constant(Scalar scalar) {
    return emit(new Instruction.Constant(scalar.type(), scalar.real()));
  }

  Term emit(Instruction instruction) {
    instructions.add(instruction);
    return new Term(this, instruction.type(), instructions.size() - 1);
  }

  private Term realParameter(DType type) {
    return emit(new Instruction.Parameter(type, parameters++));
  }
}
