package org.ndcl.internal.backend;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.layout.Layout;

/**
 * Writes {@code values[o, i, k]} to the element of the target that lies {@code offsets[o] +
 * starts[i] + k * step} past its first. Only updates that differ in nothing but {@code i} can hit
 * the same element, and they take effect in that order. An update that would leave the target's
 * memory is dropped.
 *
 * @param offsets a contiguous INT64 vector
 * @param starts a contiguous INT64 vector
 * @param indexed the axes that the starts index: each start that is in range is the distance of one
 *     of their elements from their first
 * @param combine a program over the old element's parts and then the value's, or null to overwrite
 *     with a value of the target's type
 * @param regrouping not null if the updates combine, can repeat, and run without {@link
 *     Backend#usesCpuSchedule}
 * @param distinct whether the starts are known to differ
 */
public record ScatterPlan(
    Operand target,
    Operand offsets,
    Operand starts,
    Layout indexed,
    long step,
    Operand values,
    @Nullable Program combine,
    @Nullable Regrouping regrouping,
    boolean distinct) {
  /**
   * How a GPU may take many successive updates of one element as one. The values are not FLOAT16.
   *
   * @param operation what {@code combine} does to the element
   * @param merge a program over the parts of two successive values, whose result has the effect of
   *     both; or null for floating-point arithmetic, where that result could be out of range
   */
  public record Regrouping(Op operation, @Nullable Program merge) {}
}
