package org.ndcl.internal.ir;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;

/**
 * A real value in a program that is being built. Each method appends instructions, so a formula
 * reads like arithmetic and is written once for all backends.
 */
public final class Term {
  private final ProgramBuilder builder;
  private final DType type;
  private final int number;

  Term(ProgramBuilder builder, DType type, int number) {
    this.builder = builder;
    this.type = type;
    this.number = number;
  }

  public DType type() {
    return type;
  }

  /** A constant of this term's type. */
  public Term constant(double value) {
    return builder.constant(Scalar.ofComplex(value, 0, type));
  }

  /** A constant of any real type. */
  public Term constant(Scalar value) {
    return builder.constant(value);
  }

  /** Applies an operation to this term and the others, which have its type. */
  public Term apply(Op op, Term... others) {
    DType operandType = op == Op.SELECT ? others[0].type : type;
    List<Integer> arguments = new ArrayList<>(others.length + 1);
    arguments.add(number);
    for (Term other : others) {
      if (other.type != operandType) {
        throw new AssertionError(op + " mixes " + operandType + " and " + other.type);
      }
      arguments.add(other.number);
    }
    DType result = op.isPredicate() ? DType.BOOL : operandType;
    return builder.emit(new Instruction.Apply(result, op, arguments));
  }

  /** Converts to a real type as {@code astype} does. */
  public Term to(DType target) {
    if (type == target) {
      return this;
    }
    // The detour is exact: FLOAT32 holds every half, and every integer that has a finite half.
    boolean viaFloat =
        type == DType.FLOAT16
            ? target != DType.FLOAT32
            : target == DType.FLOAT16 && Kind.of(type) != Kind.FLOAT;
    Term source = viaFloat ? to(DType.FLOAT32) : this;
    return builder.emit(new Instruction.Convert(target, source.number));
  }

  public Term plus(Term other) {
    return apply(Op.ADD, other);
  }

  public Term minus(Term other) {
    return apply(Op.SUBTRACT, other);
  }

  public Term times(Term other) {
    return apply(Op.MULTIPLY, other);
  }

  public Term over(Term other) {
    return apply(Op.DIVIDE, other);
  }

  public Term isEqual(Term other) {
    return apply(Op.EQUAL, other);
  }

  public Term isLess(Term other) {
    return apply(Op.LESS, other);
  }

  public Term isNan() {
    return apply(Op.NOT_EQUAL, this);
  }

  public Term and(Term other) {
    return apply(Op.BITWISE_AND, other);
  }

  public Term or(Term other) {
    return apply(Op.BITWISE_OR, other);
  }

  /** The negation of a boolean. */
  public Term not() {
    return apply(Op.BITWISE_XOR, constant(1));
  }

  /** Picks one of two terms of one type by this boolean. Both are computed. */
  public Term select(Term ifTrue, Term ifFalse) {
    return apply(Op.SELECT, ifTrue, ifFalse);
  }

  int number() {
    return number;
  }
}
