package org.ndcl.internal.backend;

/** Not yet written. */
public record ScanPlan(Operand output) {}
