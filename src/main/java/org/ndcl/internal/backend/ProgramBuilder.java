package org.ndcl.internal.backend;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;

/** Writes a program, and reduces all 196 conversions to the few that a backend implements. */
public final class ProgramBuilder {
  private static final int UNUSED = -1;

  private final List<DType> operandTypes = new ArrayList<>();
  private final List<Instruction> instructions = new ArrayList<>();
  private final List<Long> parameters = new ArrayList<>();

  public ProgramBuilder(DType outputType) {
    operandTypes.add(outputType);
  }

  /** Adds the next operand and reads its element. */
  public Value load(DType type) {
    int operand = operandTypes.size();
    operandTypes.add(type);
    DType part = Kind.part(type);
    int real = emit(Op.LOAD, part, operand, 0);
    return new Value(type, real, part == type ? UNUSED : emit(Op.LOAD, part, operand, 1));
  }

  /** A scalar that is passed at the launch, so that another value builds no other kernel. */
  public Value parameter(Scalar scalar) {
    DType part = Kind.part(scalar.type());
    int real = parameter(part, scalar.real());
    int imag = part == scalar.type() ? UNUSED : parameter(part, scalar.imag());
    return new Value(scalar.type(), real, imag);
  }

  public Value cast(Value value, DType type) {
    DType part = Kind.part(type);
    int real = convert(value.real(), part);
    boolean hasImag = Kind.isComplex(value.type());
    if (part != type) {
      int imag = hasImag ? convert(value.imag(), part) : emit(Op.ZERO, part, UNUSED, UNUSED);
      return new Value(type, real, imag);
    }
    if (hasImag && type == DType.BOOL) {
      real = emit(Op.BITWISE_OR, type, real, convert(value.imag(), type));
    }
    return new Value(type, real, UNUSED);
  }

  public Program build(Value result) {
    return new Program(operandTypes, instructions, result);
  }

  public List<Long> parameters() {
    return parameters;
  }

  private int parameter(DType type, long bits) {
    parameters.add(bits);
    return emit(Op.PARAMETER, type, parameters.size() - 1, UNUSED);
  }

  private int convert(int instruction, DType to) {
    DType from = instructions.get(instruction).type();
    if (from == to) {
      return instruction;
    }
    // The detour is exact: FLOAT32 holds every half, and every integer that has a finite half.
    boolean viaFloat =
        from == DType.FLOAT16
            ? to != DType.FLOAT32
            : to == DType.FLOAT16 && Kind.of(from) != Kind.FLOAT;
    int source = viaFloat ? convert(instruction, DType.FLOAT32) : instruction;
    return emit(Op.CONVERT, to, source, UNUSED);
  }

  private int emit(Op op, DType type, int first, int second) {
    instructions.add(new Instruction(op, type, first, second));
    return instructions.size() - 1;
  }
}
