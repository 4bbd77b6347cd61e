package org.ndcl.internal.opencl.source;

import java.util.List;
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
    for (int i = 0; i < arguments.size(); i++) {
      text = text.replace(PLACEHOLDERS.get(i), arguments.get(i));
    }
    return text;
  }
}
