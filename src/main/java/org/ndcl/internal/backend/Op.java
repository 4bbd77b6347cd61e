package org.ndcl.internal.backend;

/** The scalar operations that both backends implement, all on real types. */
public enum Op {
  /** Part {@code second} of operand {@code first}. Any byte but 0 is a true boolean. */
  LOAD,
  /** The plan's parameter number {@code first}. */
  PARAMETER,
  ZERO,
  /** Converts as {@code astype} does. FLOAT16 goes only to FLOAT32, and comes only from floats. */
  CONVERT,
  BITWISE_OR
}
