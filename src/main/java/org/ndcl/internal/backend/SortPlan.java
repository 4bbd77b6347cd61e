package org.ndcl.internal.backend;

/** Not yet written. */
public record SortPlan(Operand output) {}
