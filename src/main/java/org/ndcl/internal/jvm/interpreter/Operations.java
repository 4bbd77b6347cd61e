package org.ndcl.internal.jvm.interpreter;

import static org.ndcl.internal.jvm.interpreter.Loop.ALL_UNIFORM;
import static org.ndcl.internal.jvm.interpreter.Loop.UNIFORM_A;
import static org.ndcl.internal.jvm.interpreter.Loop.UNIFORM_B;
import static org.ndcl.internal.jvm.interpreter.Loop.UNIFORM_C;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Op;

/** Finds the {@link Loop} of an operation, and runs it. */
final class Operations {
  private Operations() {}

  /** Computes an operation whose arguments and result all have the target's type. */
  static void run(
      Op op, Register target, Register a, Register b, Register c, int count, Scratch scratch) {
    run(loop(op, target.type, target.kind, form(a, b, c)), target, a, b, c, 0, count, scratch);
  }

  /** Runs a loop, on one lane if all its arguments are uniform. */
  static void run(
      Loop loop,
      Register target,
      Register a,
      Register b,
      Register c,
      int from,
      int to,
      Scratch scratch) {
    if (form(a, b, c) != ALL_UNIFORM) {
      loop.run(target, a, b, c, from, to, scratch);
      target.markUniform(false);
      return;
    }
    Register single = target.isOperand ? scratch.temporary(target.type, 1) : target;
    loop.run(single, a, b, c, 0, 1, scratch);
    single.markUniform(true);
    if (single != target) {
      target.assign(single, from, to);
    }
  }

  static int form(Register a, Register b, Register c) {
    return a.uniformBit() * UNIFORM_A | b.uniformBit() * UNIFORM_B | c.uniformBit() * UNIFORM_C;
  }

  /** The loop for values of a type, in the kind of lanes that {@link Lowering} chose for them. */
  static Loop loop(Op op, DType type, int kind, int form) {
    if ((op == Op.SELECT || op == Op.SELECT_RARELY) && (form & UNIFORM_A) != 0) {
      return uniformChoice();
    }
    int scalars = form == ALL_UNIFORM ? 0 : form;
    return switch (kind) {
      case Register.BYTES -> ByteLoops.of(op, type, scalars);
      case Register.SHORTS -> ShortLoops.of(op, type, scalars);
      case Register.INTS -> IntLoops.of(op, type, scalars);
      case Register.LONGS -> LongLoops.of(op, type, scalars);
      case Register.FLOATS -> FloatLoops.of(op, scalars);
      default -> DoubleLoops.of(op, scalars);
    };
  }

  /** Runs a loop with its first two arguments exchanged. */
  static Loop swapped(Loop loop) {
    return new Loop() {
      @Override
      void run(Register target, Register a, Register b, Register c, int from, int to, Scratch s) {
        loop.run(target, b, a, c, from, to, s);
      }
    };
  }

  /** Runs a loop that has no form for a uniform first argument, on a register filled with it. */
  static Loop filled(Loop loop) {
    return new Loop() {
      @Override
      void run(Register target, Register a, Register b, Register c, int from, int to, Scratch s) {
        loop.run(target, s.filled(a, from, to), b, c, from, to, s);
      }
    };
  }

  /** The same for the last argument. */
  static Loop filledLast(Loop loop) {
    return new Loop() {
      @Override
      void run(Register target, Register a, Register b, Register c, int from, int to, Scratch s) {
        loop.run(target, a, b, s.filled(c, from, to), from, to, s);
      }
    };
  }

  /** A select by a uniform mask, for lanes of any kind. */
  private static Loop uniformChoice() {
    return new Loop() {
      @Override
      void run(Register target, Register a, Register b, Register c, int from, int to, Scratch s) {
        target.assign(a.firstBits() != 0 ? b : c, from, to);
      }
    };
  }
}
