package org.ndcl.internal.ops.index;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.ScatterPlan.Regrouping;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramBuilder;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.elementwise.Operands;

/** The programs by which a scatter updates an element, and joins two updates into one. */
final class UpdatePrograms {
  private UpdatePrograms() {}

  /** The formula gets an element and a value, which is complex exactly if the element is. */
  static Program of(DType element, DType value, Formula formula) {
    ProgramBuilder builder = new ProgramBuilder(element);
    int parts = Kind.parts(element);
    List<Term> states = new ArrayList<>();
    for (int i = 0; i < 2 * parts; i++) {
      DType part = Kind.part(i < parts ? element : value);
      // Any byte but 0 is true, so booleans arrive as bytes.
      states.add(builder.state(part == DType.BOOL ? DType.UINT8 : part, i));
    }
    Value old = Value.ofParts(states.subList(0, parts)).to(element);
    Value given = Value.ofParts(states.subList(parts, 2 * parts)).to(value);
    return builder.build(formula.apply(old, given).to(element).parts());
  }

  static Formula formula(Update update, Tensor elements, Tensor values) {
    try (Operands operands = Operands.of(update.functionName(), elements, values)) {
      return update.function().bind(operands).formula;
    }
  }

  static Regrouping regrouping(Update update, DType element, Tensor values) {
    DType type = values.dtype();
    Op operation = update.operation();
    if (Kind.isFloating(type) && update != Update.MINIMUM && update != Update.MAXIMUM) {
      return new Regrouping(operation, null);
    }
    boolean wraps =
        (update == Update.MINIMUM || update == Update.MAXIMUM)
            && Kind.isInteger(element)
            && element != type;
    Formula merge =
        wraps
            ? in -> Value.of(wrappingExtreme(operation, element, in[0].real(), in[1].real()))
            : formula(update == Update.SUBTRACT ? Update.ADD : update, values, values);
    return new Regrouping(operation, of(type, type, merge));
  }

  /**
   * Joins two minima or maxima with integers that are wider than the element. A value beyond the
   * element's range replaces any element, and wraps. The joined value must then be beyond it too.
   */
  private static Term wrappingExtreme(Op extreme, DType element, Term first, Term second) {
    long period = 1L << (Byte.SIZE * element.itemSize());
    Term outwards =
        first.constant(new Scalar(DType.INT64, extreme == Op.MINIMUM ? -period : period, 0));
    Term replacing = wrapped(first, element).apply(extreme, second).plus(outwards.to(first.type()));
    return replaces(extreme, element, second)
        .select(
            second,
            replaces(extreme, element, first).select(replacing, first.apply(extreme, second)));
  }

  private static Term replaces(Op extreme, DType element, Term value) {
    Term wrapped = wrapped(value, element);
    return value.apply(extreme, wrapped).isEqual(wrapped).not();
  }

  private static Term wrapped(Term value, DType element) {
    return value.to(element).to(value.type());
  }
}
