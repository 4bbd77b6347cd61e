package org.ndcl.internal.jvm.interpreter;

import java.util.function.LongBinaryOperator;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.OpForm;

/**
 * Applies one operation to the lanes of registers, which all have one kind of lanes. The target may
 * be one of the arguments, and no other argument is written. An operation with fewer than three
 * arguments repeats its last.
 */
final class Operations {
  private Operations() {}

  /** Computes an operation whose arguments and result all have the target's type. */
  static void run(
      Op op,
      Register target,
      Register first,
      Register middle,
      Register last,
      int count,
      Scratch scratch) {
    run(op, target.type, target, first, middle, last, count, scratch);
  }

  /** Computes an operation on values of the given type, held as {@link Lowering} holds them. */
  static void run(
      Op op,
      DType type,
      Register target,
      Register first,
      Register middle,
      Register last,
      int count,
      Scratch scratch) {
    if (op == Op.SELECT || op == Op.SELECT_RARELY) {
      select(target, first, middle, last, count);
      return;
    }
    boolean uniform = first.isUniform() && middle.isUniform() && last.isUniform();
    int lanes = uniform ? 1 : count;
    if (op == Op.FMA) {
      fma(target, first, middle, last, lanes, scratch);
    } else if (!tryLoop(op, type, target, first, last, lanes)) {
      runWithoutLoop(op, type, target, first, last, lanes, scratch);
    }
    target.markUniform(uniform);
  }

  private static boolean tryLoop(
      Op op, DType type, Register target, Register a, Register b, int count) {
    return switch (target.kind) {
      case Register.BYTES -> ByteLoops.tryCompute(op, type, target, a, b, count);
      case Register.SHORTS -> ShortLoops.tryCompute(op, type, target, a, b, count);
      case Register.INTS -> IntLoops.tryCompute(op, type, target, a, b, count);
      case Register.LONGS -> LongLoops.tryCompute(op, type, target, a, b, count);
      case Register.FLOATS -> FloatLoops.tryCompute(op, target, a, b, count);
      default -> DoubleLoops.tryCompute(op, target, a, b, count);
    };
  }

  private static void fma(
      Register target, Register a, Register b, Register addend, int count, Scratch scratch) {
    Register x = a.isUniform() ? scratch.filled(b, count) : a;
    Register y = a.isUniform() ? a : b;
    if (target.kind == Register.FLOATS) {
      FloatLoops.fma(target.floats, x.floats, y, addend, count);
    } else {
      DoubleLoops.fma(target.doubles, x.doubles, y, addend, count);
    }
  }

  private static void select(Register target, Register mask, Register yes, Register no, int count) {
    if (mask.isUniform()) {
      target.assign(mask.firstBits() != 0 ? yes : no, count);
      return;
    }
    switch (target.kind) {
      case Register.BYTES -> ByteLoops.select(target, mask, yes, no, count);
      case Register.SHORTS -> ShortLoops.select(target, mask, yes, no, count);
      case Register.INTS -> IntLoops.select(target, mask, yes, no, count);
      default -> LongLoops.select(target, mask, yes, no, count);
    }
    target.markUniform(false);
  }

  private static void runWithoutLoop(
      Op op, DType type, Register target, Register a, Register b, int count, Scratch scratch) {
    if (op == Op.MINIMUM || op == Op.MAXIMUM) {
      // For bytes and shorts, a comparison and a choice are vectorised only as separate loops.
      Register less = scratch.temporary(type);
      run(Op.LESS, type, less, a, b, b, count, scratch);
      select(target, less, op == Op.MINIMUM ? a : b, op == Op.MINIMUM ? b : a, count);
      return;
    }
    Register x = b.isUniform() ? a : scratch.filled(a, count);
    Register y = a.isUniform() ? b : scratch.filled(b, count);
    if (!(op.form(type).java() instanceof OpForm.Integral integral)) {
      throw new AssertionError(op + " has no loop for " + type);
    }
    map(integral.function(), type, target, x, y, count);
  }

  private static void map(
      LongBinaryOperator function, DType type, Register target, Register a, Register b, int count) {
    switch (target.kind) {
      case Register.BYTES -> ByteLoops.map(function, type, target, a, b, count);
      case Register.SHORTS -> ShortLoops.map(function, type, target, a, b, count);
      case Register.INTS -> IntLoops.map(function, type, target, a, b, count);
      default -> LongLoops.map(function, type, target, a, b, count);
    }
  }
}
