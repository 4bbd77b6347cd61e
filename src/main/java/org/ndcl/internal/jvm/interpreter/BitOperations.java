package org.ndcl.internal.jvm.interpreter;

import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Instruction;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;

/**
 * Scalar shortcuts for the commonest combining programs, such as a scatter's addition. They take
 * two elements as raw bits, and bypass the interpreter.
 */
public final class BitOperations {
  private BitOperations() {}

  /** Null unless the program is one arithmetic operation on its states, in their own type. */
  public static @Nullable LongBinaryOperator of(Program combine) {
    if (combine.instructions().size() != 3
        || !(combine.instructions().get(2) instanceof Instruction.Apply apply)
        || !apply.arguments().equals(List.of(0, 1))) {
      return null;
    }
    if (Kind.of(apply.type()) == Kind.SIGNED) {
      return onIntegers(apply.op());
    }
    DoubleBinaryOperator real = Kind.of(apply.type()) == Kind.FLOAT ? onReals(apply.op()) : null;
    if (real == null) {
      return null;
    }
    if (apply.type() == DType.FLOAT64) {
      return (a, b) ->
          Double.doubleToRawLongBits(
              real.applyAsDouble(Double.longBitsToDouble(a), Double.longBitsToDouble(b)));
    }
    // A double has so many more digits that rounding twice gives what rounding once would.
    return (a, b) ->
        Float.floatToRawIntBits(
            (float)
                real.applyAsDouble(Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b)));
  }

  private static @Nullable LongBinaryOperator onIntegers(Op op) {
    return switch (op) {
      case ADD -> Long::sum;
      case SUBTRACT -> (a, b) -> a - b;
      case MULTIPLY -> (a, b) -> a * b;
      case MINIMUM -> Math::min;
      case MAXIMUM -> Math::max;
      default -> null;
    };
  }

  private static @Nullable DoubleBinaryOperator onReals(Op op) {
    return switch (op) {
      case ADD -> Double::sum;
      case SUBTRACT -> (a, b) -> a - b;
      case MULTIPLY -> (a, b) -> a * b;
      case DIVIDE -> (a, b) -> a / b;
      case MINIMUM -> Math::min;
      case MAXIMUM -> Math::max;
      default -> null;
    };
  }
}
