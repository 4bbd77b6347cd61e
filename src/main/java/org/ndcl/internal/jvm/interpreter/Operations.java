package org.ndcl.internal.jvm.interpreter;

import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.OpForm;

/** Applies one operation to the lanes of registers. */
final class Operations {
  private Operations() {}

  /**
   * Computes {@code op} into the target, which may be one of the arguments. An operation with fewer
   * than three arguments repeats its last.
   */
  static void run(
      Op op,
      Register target,
      Register first,
      Register middle,
      Register last,
      int count,
      Scratch scratch) {
    boolean uniform = first.isUniform() && middle.isUniform() && last.isUniform();
    if (uniform || !tryWithScalar(op, target, first, last, count)) {
      OpForm.Java java = op.form(last.type).java();
      int lanes = uniform ? 1 : count;
      first.spread(lanes);
      middle.spread(lanes);
      last.spread(lanes);
      if (java instanceof OpForm.Unary unary && SeriesLanes.computes(op)) {
        scratch.seriesLanes().compute(op, unary.function(), target, first, lanes);
      } else {
        runLoop(op, java, target, first, middle, last, lanes);
      }
    }
    target.markUniform(uniform);
  }

  /**
   * The fast path for arithmetic with one uniform argument, which avoids filling a register with
   * that scalar and reading it back.
   */
  private static boolean tryWithScalar(Op op, Register target, Register a, Register b, int count) {
    if (a.isUniform() == b.isUniform()) {
      return false;
    }
    boolean scalarFirst = a.isUniform();
    Register scalar = scalarFirst ? a : b;
    Register other = scalarFirst ? b : a;
    if (b.type == DType.FLOAT32) {
      return FloatLoops.tryCompute(op, target.floats, other.floats, scalar, scalarFirst, count);
    }
    return b.type == DType.FLOAT64
        && DoubleLoops.tryCompute(op, target.doubles, other.doubles, scalar, scalarFirst, count);
  }

  private static void runLoop(
      Op op,
      OpForm.Java java,
      Register target,
      Register first,
      Register middle,
      Register last,
      int count) {
    if (java instanceof OpForm.Unary unary) {
      map(unary.function(), target, first, count);
    } else if (java instanceof OpForm.Binary binary) {
      map(binary.function(), target, first, last, count);
    } else if (java instanceof OpForm.Integral integral) {
      map(integral.function(), target.longs, first.longs, last.longs, count);
      wrap(target, count);
    } else if (op == Op.SELECT) {
      select(target, first.longs, middle, last, count);
    } else if (op.isPredicate()) {
      compare(op, target.longs, first, last, count);
    } else {
      compute(op, target, first, last, count);
    }
  }

  private static void compute(Op op, Register target, Register a, Register b, int count) {
    switch (target.type) {
      case FLOAT32 -> FloatLoops.compute(op, target.floats, a.floats, b.floats, count);
      case FLOAT64 -> DoubleLoops.compute(op, target.doubles, a.doubles, b.doubles, count);
      default -> {
        LongLoops.compute(op, target.longs, a.longs, b.longs, bias(a), count);
        wrap(target, count);
      }
    }
  }

  private static void compare(Op op, long[] truths, Register a, Register b, int count) {
    switch (a.type) {
      case FLOAT32 -> FloatLoops.compare(op, truths, a.floats, b.floats, count);
      case FLOAT64 -> DoubleLoops.compare(op, truths, a.doubles, b.doubles, count);
      default -> LongLoops.compare(op, truths, a.longs, b.longs, bias(a), count);
    }
  }

  private static void select(Register target, long[] truths, Register yes, Register no, int count) {
    switch (target.type) {
      case FLOAT32 -> FloatLoops.select(target.floats, truths, yes.floats, no.floats, count);
      case FLOAT64 -> DoubleLoops.select(target.doubles, truths, yes.doubles, no.doubles, count);
      default -> LongLoops.select(target.longs, truths, yes.longs, no.longs, count);
    }
  }

  private static void map(DoubleUnaryOperator function, Register target, Register a, int count) {
    if (target.type == DType.FLOAT32) {
      for (int i = 0; i < count; i++) {
        target.floats[i] = (float) function.applyAsDouble(a.floats[i]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        target.doubles[i] = function.applyAsDouble(a.doubles[i]);
      }
    }
  }

  private static void map(
      DoubleBinaryOperator function, Register target, Register a, Register b, int count) {
    if (target.type == DType.FLOAT32) {
      for (int i = 0; i < count; i++) {
        target.floats[i] = (float) function.applyAsDouble(a.floats[i], b.floats[i]);
      }
    } else {
      for (int i = 0; i < count; i++) {
        target.doubles[i] = function.applyAsDouble(a.doubles[i], b.doubles[i]);
      }
    }
  }

  private static void map(LongBinaryOperator function, long[] out, long[] a, long[] b, int count) {
    for (int i = 0; i < count; i++) {
      out[i] = function.applyAsLong(a[i], b[i]);
    }
  }

  /** Wraps results to their integer type. Booleans stay 0 or 1, and 64-bit lanes wrap anyway. */
  private static void wrap(Register integers, int count) {
    if (integers.type != DType.BOOL && integers.type.itemSize() < Long.BYTES) {
      Conversions.wrap(integers.longs, integers, count);
    }
  }

  /** What to add to the lanes so that they order as signed numbers. */
  private static long bias(Register integers) {
    return integers.type == DType.UINT64 ? Long.MIN_VALUE : 0;
  }
}
