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
    DType operandType = op == Op.SELECT || op == Op.SELECT_RARELY ? others[0].type : type;
    List<Integer> arguments = new ArrayList<>(others.length + 1);
    arguments.add(number);
    for (Term other : others) {
      if (other.type != operandType) {
        throw new AssertionError(op + " mixes " + operandType + " and " + other.type);
      }
      arguments.add(other.number);
    }
    return builder.emit(new Instruction.Apply(op.resultType(operandType), op, arguments));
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

  public Term plus(double constant) {
    return plus(constant(constant));
  }

  public Term minus(double constant) {
    return minus(constant(constant));
  }

  public Term times(double constant) {
    return times(constant(constant));
  }

  /** This times the factor, plus the addend, rounded once. */
  public Term fma(Term factor, Term addend) {
    return apply(Op.FMA, factor, addend);
  }

  public Term fma(Term factor, double addend) {
    return fma(factor, constant(addend));
  }

  public Term fma(double factor, Term addend) {
    return fma(constant(factor), addend);
  }

  public Term fma(double factor, double addend) {
    return fma(constant(factor), constant(addend));
  }

  /** The bits of this floating-point number, as a signed integer. */
  public Term toBits() {
    return apply(Op.TO_BITS);
  }

  /** The floating-point number with the bits of this signed integer. */
  public Term fromBits() {
    return apply(Op.FROM_BITS);
  }

  public Term shiftLeft(int count) {
    return apply(Op.SHIFT_LEFT, constant(count));
  }

  public Term shiftRight(int count) {
    return apply(Op.SHIFT_RIGHT, constant(count));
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

  public Term xor(Term other) {
    return apply(Op.BITWISE_XOR, other);
  }

  /** The negation of a boolean. */
  public Term not() {
    return xor(constant(1));
  }

  /** Picks one of two terms of one type by this boolean. Both are computed. */
  public Term select(Term ifTrue, Term ifFalse) {
    return apply(Op.SELECT, ifTrue, ifFalse);
  }

  /** As {@link #select}, but what only {@code rare} needs may be skipped where this is false. */
  public Term selectRarely(Term rare, Term usual) {
    return apply(Op.SELECT_RARELY, rare, usual);
  }

  ProgramBuilder builder() {
    return builder;
  }

  int number() {
    return number;
  }
}
