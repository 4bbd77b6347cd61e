package org.ndcl.internal.backend;

import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.ir.Kind;

/**
 * Moves the elements of a line that have a true flag to a list without gaps, or back.
 *
 * @param line a vector with any stride, of a type that is its own {@link Kind#bitsType}
 * @param packed a vector without gaps, as long as there are true flags
 * @param flags and {@code earlier}: as in a {@link LocatePlan}
 * @param unpacks whether the line is written, and not the list
 */
public record PackPlan(
    Operand line, Operand packed, Operand flags, Operand earlier, boolean unpacks) {
  public long runs() {
    return Integers.ceilDiv(flags.layout().size(), LocatePlan.RUN);
  }
}
