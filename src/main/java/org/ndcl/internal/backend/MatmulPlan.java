package org.ndcl.internal.backend;

/** Not yet written. */
public record MatmulPlan(Operand output) {}
