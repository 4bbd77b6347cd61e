package org.ndcl.internal.backend;

/** Not yet written. */
public record FftPlan(Operand output) {}
