package org.ndcl.internal.backend;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.ir.Program;

/**
 * Writes {@code values[o, i, k]} to the element of the target that lies {@code offsets[o] +
 * starts[i] + k * step} past its first. Only updates that differ in nothing but {@code i} can hit
 * the same element, and they take effect in that order. An update that would leave the target's
 * memory is dropped.
 *
 * @param offsets a contiguous INT64 vector
 * @param starts a contiguous INT64 vector, whose equal elements are neighbours unless {@link
 *     Backend#usesCpuSchedule}
 * @param combine a program over the old element's parts and then the value's, or null to overwrite
 *     with a value of the target's type
 * @param distinct whether the starts are known to differ
 */
public record ScatterPlan(
    Operand target,
    Operand offsets,
    Operand starts,
    long step,
    Operand values,
    @Nullable Program combine,
    boolean distinct) {}
