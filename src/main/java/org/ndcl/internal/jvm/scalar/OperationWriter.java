package org.ndcl.internal.jvm.scalar;

import static org.ndcl.internal.jvm.scalar.Code.DOUBLE;
import static org.ndcl.internal.jvm.scalar.Code.FLOAT;
import static org.ndcl.internal.jvm.scalar.Code.LONG;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Half;
import org.ndcl.internal.ir.IntegerFunctions;
import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.jvm.scalar.Code.Local;
import org.ndcl.internal.util.Fma;

/**
 * Writes the bytecode of operations and conversions, each of which leaves its value on the stack.
 * An integer is a {@code long}, as {@link Integers} holds it.
 */
final class OperationWriter {
  private final Code code;

  OperationWriter(Code code) {
    this.code = code;
  }

  /** The type is that of the last argument. */
  void apply(Op op, DType type, List<Local> arguments) {
    boolean orders = op == Op.LESS || op == Op.LESS_EQUAL || op == Op.MINIMUM || op == Op.MAXIMUM;
    // With its top bit flipped, an unsigned number orders as a signed one.
    boolean flips = orders && type == DType.UINT64;
    for (Local argument : arguments) {
      code.load(argument);
      if (flips) {
        code.push(LONG, Long.MIN_VALUE).op(Code.LXOR);
      }
    }
    int sort = Code.sortOf(type);
    onAnySort(op, type, sort);
    if (flips && !op.isPredicate()) {
      code.push(LONG, Long.MIN_VALUE).op(Code.LXOR);
    }
  }

  /** Converts the value on the stack as {@code astype} does. */
  void convert(DType from, DType to) {
    int sort = Code.sortOf(from);
    if (to == DType.BOOL) {
      code.push(sort, 0);
      onAnySort(Op.NOT_EQUAL, from, sort);
    } else if (from == DType.FLOAT16) {
      code.op(Code.L2I);
      call(Half.class, "toFloat", "(I)F", sort);
    } else if (sort != LONG) {
      fromReal(sort, to);
    } else if (Code.sortOf(to) == LONG) {
      wrap(to);
    } else if (from == DType.UINT64) {
      String name = to == DType.FLOAT32 ? "unsignedToFloat" : "unsignedToDouble";
      call(Integers.class, name, "(J)*", Code.sortOf(to));
    } else {
      code.op(to == DType.FLOAT32 ? Code.L2F : Code.L2D);
    }
  }

  /** Keeps the low bits of a {@code long} that an integer type, or a half, has room for. */
  void wrap(DType type) {
    int size = type.itemSize();
    if (size == Long.BYTES || Code.sortOf(type) != LONG) {
      return;
    }
    if (Kind.of(type) != Kind.SIGNED) {
      code.push(LONG, Integers.max(type)).op(Code.LAND);
    } else {
      narrow(size).op(Code.I2L);
    }
  }

  /** Turns a {@code long} into the {@code int} with its low bytes. */
  Code narrow(int size) {
    code.op(Code.L2I);
    return size == Integer.BYTES ? code : code.op(size == Short.BYTES ? Code.I2S : Code.I2B);
  }

  /** Calls a static method. A {@code *} in the descriptor stands for the sort. */
  void call(Class<?> owner, String name, String descriptor, int sort) {
    code.call(Code.INVOKESTATIC, owner, name, descriptor.replace('*', "IJFD".charAt(sort)));
  }

  private void onAnySort(Op op, DType type, int sort) {
    boolean isNarrow = sort == LONG && type.itemSize() < Long.BYTES;
    switch (op) {
      case EQUAL -> call(Scalars.class, "equal", "(**)J", sort);
      case NOT_EQUAL -> {
        call(Scalars.class, "equal", "(**)J", sort);
        code.push(LONG, 1).op(Code.LXOR);
      }
      case LESS -> call(Scalars.class, isNarrow ? "narrowLess" : "less", "(**)J", sort);
      case LESS_EQUAL ->
          call(Scalars.class, isNarrow ? "narrowLessEqual" : "lessEqual", "(**)J", sort);
      case SELECT -> call(Scalars.class, "select", "(J**)*", sort);
      case MINIMUM -> call(Math.class, "min", "(**)*", sort);
      case MAXIMUM -> call(Math.class, "max", "(**)*", sort);
      case BITWISE_AND -> code.op(Code.LAND);
      case BITWISE_OR -> code.op(Code.LOR);
      case BITWISE_XOR -> code.op(Code.LXOR);
      case TO_BITS -> toBits(sort);
      case FROM_BITS -> fromBits(type == DType.INT32 ? FLOAT : DOUBLE);
      default -> {
        arithmetic(op, type, sort);
        wrap(type);
      }
    }
  }

  private void arithmetic(Op op, DType type, int sort) {
    switch (op) {
      case ADD -> code.op(Code.ADD + sort);
      case SUBTRACT -> code.op(Code.SUB + sort);
      case MULTIPLY -> code.op(Code.MUL + sort);
      case NEGATE -> code.op(Code.NEG + sort);
      case ABS -> call(Math.class, "abs", "(*)*", sort);
      default -> {
        if (sort == LONG) {
          call(IntegerFunctions.class, integerFunction(op, type == DType.UINT64), "(JJ)J", sort);
        } else {
          onReals(op, sort);
        }
      }
    }
  }

  private static String integerFunction(Op op, boolean usesTopBit) {
    return switch (op) {
      case DIVIDE -> usesTopBit ? "unsignedQuotient" : "quotient";
      case SHIFT_LEFT -> "shiftLeft";
      case SHIFT_RIGHT -> usesTopBit ? "unsignedShiftRight" : "signedShiftRight";
      case POW -> "power";
      case GCD -> "commonDivisor";
      default -> throw new AssertionError(op + " has no bytecode for integers");
    };
  }

  private void onReals(Op op, int sort) {
    switch (op) {
      case DIVIDE -> code.op(Code.DIV + sort);
      case FMA -> call(Fma.class, "of", "(***)*", sort);
      case COPYSIGN -> call(Math.class, "copySign", "(**)*", sort);
      case NEXTAFTER -> {
        widen(sort);
        call(Math.class, "nextAfter", "(*D)*", sort);
      }
      case SQRT -> inDoubles(Math.class, "sqrt", sort);
      case FLOOR -> inDoubles(Math.class, "floor", sort);
      case CEIL -> inDoubles(Math.class, "ceil", sort);
      case RINT -> inDoubles(Math.class, "rint", sort);
      case TRUNC -> inDoubles(Scalars.class, "trunc", sort);
      default -> throw new AssertionError(op + " has no bytecode for reals");
    }
  }

  private void inDoubles(Class<?> owner, String name, int sort) {
    widen(sort);
    call(owner, name, "(D)D", sort);
    if (sort == FLOAT) {
      code.op(Code.D2F);
    }
  }

  private void fromReal(int sort, DType to) {
    if (to == DType.FLOAT16) {
      call(Half.class, sort == FLOAT ? "fromFloat" : "fromDouble", "(*)I", sort);
      code.op(Code.I2L);
      wrap(to);
      return;
    }
    widen(sort);
    if (to == DType.FLOAT32) {
      code.op(Code.D2F);
    } else if (to == DType.INT64) {
      code.op(Code.D2L);
    } else if (to == DType.UINT64) {
      call(Scalars.class, "toUnsigned", "(D)J", sort);
    } else if (to != DType.FLOAT64) {
      code.push(LONG, Integers.min(to)).push(LONG, Integers.max(to));
      call(Scalars.class, "saturate", "(DJJ)J", sort);
    }
  }

  private void widen(int sort) {
    if (sort == FLOAT) {
      code.op(Code.F2D);
    }
  }

  private void toBits(int sort) {
    if (sort == FLOAT) {
      call(Float.class, "floatToRawIntBits", "(F)I", sort);
      code.op(Code.I2L);
    } else {
      call(Double.class, "doubleToRawLongBits", "(D)J", sort);
    }
  }

  /** Turns a {@code long} into the number of a sort that has its bits. */
  void fromBits(int sort) {
    if (sort == FLOAT) {
      code.op(Code.L2I);
      call(Float.class, "intBitsToFloat", "(I)F", sort);
    } else if (sort == DOUBLE) {
      call(Double.class, "longBitsToDouble", "(J)D", sort);
    }
  }
}
