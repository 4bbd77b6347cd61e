package org.ndcl.internal.backend;

/** Not yet written. */
public record PanelPlan(Operand output) {}
