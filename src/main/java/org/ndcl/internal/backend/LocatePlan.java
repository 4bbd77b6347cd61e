package org.ndcl.internal.backend;

/**
 * Lists the indices of the true elements of a contiguous BOOL vector.
 *
 * @param indices a new INT64 vector with room for all of them
 * @param earlier a new INT64 vector: how many true elements come before each span of {@link #RUN}
 *     flags
 */
public record LocatePlan(Operand indices, Operand flags, Operand earlier) {
  public static final int RUN = 256;
}
