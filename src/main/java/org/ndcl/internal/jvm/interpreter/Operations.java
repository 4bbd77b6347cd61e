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
    int form = form(a, b, c);
    run(loop(op, target.type, target.kind, form), form, target, a, b, c, count, scratch);
  }

  /** Runs a loop, on one lane if all its arguments are uniform. */
  static void run(
      Loop loop,
      int form,
      Register target,
      Register a,
      Register b,
      Register c,
      int count,
      Scratch scratch) {
    loop.run(target, a, b, c, form == ALL_UNIFORM ? 1 : count, scratch);
    target.markUniform(form == ALL_UNIFORM);
  }

  static int form(Register a, Register b, Register c) {
    return a.uniformBit() * UNIFORM_A | b.uniformBit() * UNIFORM_B | c.uniformBit() * UNIFORM_C;
  }

  /** The loop for values of a type, in the kind of lanes that {@link Lowering} chose for them. */
  static Loop loop(Op op, DType type, int kind, int form) {
    if ((op == Op.SELECT || op == Op.SELECT_RARELY) && (form & UNIFORM_A) != 0) {
      return new UniformChoice();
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
  record Swapped(Loop loop) implements Loop {
    @Override
    public void run(Register target, Register a, Register b, Register c, int count, Scratch s) {
      loop.run(target, b, a, c, count, s);
    }
  }

  /** Runs a loop that has no form for a uniform first argument, on a register filled with it. */
  record Filled(Loop loop) implements Loop {
    @Override
    public void run(Register target, Register a, Register b, Register c, int count, Scratch s) {
      loop.run(target, s.filled(a, count), b, c, count, s);
    }
  }

  /** A select by a uniform mask, for lanes of any kind. */
  private static final class UniformChoice implements Loop {
    @Override
    public void run(Register target, Register a, Register b, Register c, int count, Scratch s) {
      target.assign(a.firstBits() != 0 ? b : c, count);
      target.spread(count);
    }
  }
}
