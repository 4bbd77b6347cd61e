package org.ndcl.internal.lazy;

import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;

/**
 * An argument of a {@link Call}. Once the call is deferred, a {@link PendingRead} replaces each
 * {@link Tensor}.
 */
public sealed interface Argument
    permits Tensor, PendingRead, Argument.Parameter, Argument.Positions {

  /** One value for all elements, which a kernel gets at its launch. */
  record Parameter(Scalar value) implements Argument {}

  /** The position of each element of a layout, as an INT64. No memory is read. */
  record Positions(Layout layout) implements Argument {}

  /** Each operand is an argument, a {@link Scalar} or a {@link Layout}. */
  static Argument[] allOf(Object... operands) {
    Argument[] arguments = new Argument[operands.length];
    for (int i = 0; i < arguments.length; i++) {
      Object operand = operands[i];
      if (operand instanceof Tensor tensor) {
        arguments[i] = tensor;
      } else if (operand instanceof Scalar scalar) {
        arguments[i] = new Parameter(scalar);
      } else if (operand instanceof Layout layout) {
        arguments[i] = new Positions(layout);
      } else {
        arguments[i] = (Argument) operand;
      }
    }
    return arguments;
  }
}
