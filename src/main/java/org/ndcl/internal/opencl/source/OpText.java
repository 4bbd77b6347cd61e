package org.ndcl.internal.opencl.source;

import java.util.List;
import java.util.Locale;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Op;

/** Writes one operation as an OpenCL expression. */
final class OpText {
  private static final List<String> PLACEHOLDERS = List.of("$a", "$b", "$c");

  private OpText() {}

  /**
   * The arguments must be variable names, since the text may repeat them. {@code operandType} is
   * the type of the last.
   */
  static String expression(Op op, DType operandType, List<String> arguments) {
    String text = op.form(operandType).openCl().replace("$T", TypeNames.of(operandType));
    if (op.isDefined(operandType)) {
      text = text.replace("$F", functionName(op, operandType));
    }
    for (int i = 0; i < arguments.size(); i++) {
      text = text.replace(PLACEHOLDERS.get(i), arguments.get(i));
    }
    return text;
  }

  /** The name of the function that is rendered from an operation's definition. */
  static String functionName(Op op, DType type) {
    return op.name().toLowerCase(Locale.ROOT) + "_" + TypeNames.of(type);
  }
}
