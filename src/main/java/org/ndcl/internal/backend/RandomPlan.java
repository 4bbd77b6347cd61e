package org.ndcl.internal.backend;

/** Not yet written. */
public record RandomPlan(Operand output) {}
