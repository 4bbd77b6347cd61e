package org.ndcl.internal.jvm.interpreter;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Op;

/**
 * One step of a {@link ScalarProgram}: an operation over slots. Slot {@code i} is the array {@code
 * arrays[i]}, from the index {@code places[2 * i]} on, with the stride {@code places[2 * i + 1]}.
 * The target may be one of the arguments. As with {@link Loop}, each is a class of its own.
 */
abstract class ScalarLoop {
  // The slots. They are set once, before the program is complete.
  int target;
  int a;
  int b;
  int c;

  /** How many steps, from this one on, are skipped if the mask in {@link #guard} is all false. */
  int guarded;

  int guard;

  abstract void run(Object[] arrays, int[] places, int count);

  /** An operation whose last operand has the given type. */
  static ScalarLoop of(Op op, DType type) {
    return switch (Register.kindOf(type)) {
      case Register.BYTES -> ByteScalarLoops.of(op, type);
      case Register.SHORTS -> ShortScalarLoops.of(op, type);
      case Register.INTS -> IntScalarLoops.of(op, type);
      case Register.LONGS -> LongScalarLoops.of(op, type);
      case Register.FLOATS -> FloatScalarLoops.of(op, type);
      default -> DoubleScalarLoops.of(op, type);
    };
  }

  /** Converts as {@code astype} does. From BOOL to BOOL, it makes each byte 0 or 1. */
  static ScalarLoop converting(DType from, DType to) {
    return switch (Register.kindOf(from)) {
      case Register.BYTES -> ByteScalarLoops.converting(from, to);
      case Register.SHORTS -> ShortScalarLoops.converting(from, to);
      case Register.INTS -> IntScalarLoops.converting(from, to);
      case Register.LONGS -> LongScalarLoops.converting(from, to);
      case Register.FLOATS -> FloatScalarLoops.converting(from, to);
      default -> DoubleScalarLoops.converting(from, to);
    };
  }

  /**
   * Reads a table at the distances in slot a. Slot b holds its {@code HostBytes}, and slot c the
   * places of the operands.
   */
  static ScalarLoop gathering(DType type, int operand, int part) {
    return switch (Register.kindOf(type)) {
      case Register.BYTES -> ByteScalarLoops.gather(type, operand, part);
      case Register.SHORTS -> ShortScalarLoops.gather(type, operand, part);
      case Register.INTS -> IntScalarLoops.gather(type, operand, part);
      case Register.LONGS -> LongScalarLoops.gather(type, operand, part);
      case Register.FLOATS -> FloatScalarLoops.gather(type, operand, part);
      default -> DoubleScalarLoops.gather(type, operand, part);
    };
  }

  /** The positions of an operand's elements. Slot a holds the places of the operands. */
  static ScalarLoop positions(int operand) {
    return new ScalarLoop() {
      @Override
      void run(Object[] arrays, int[] places, int count) {
        long[] out = (long[]) arrays[target];
        long[] operands = (long[]) arrays[a];
        for (int i = 0; i < count; i++) {
          out[places[2 * target] + i * places[2 * target + 1]] =
              operands[2 * operand] + i * operands[2 * operand + 1];
        }
      }
    };
  }
}
