package org.ndcl.internal.grad;

/**
 * The arrays of a call that its pullback reads. Inputs of integers or booleans are always saved.
 */
public enum Saving {
  NOTHING,
  INPUTS,
  /** Each input if another is tracked, as for a product. */
  OTHER_INPUTS,
  RESULTS,
  INPUTS_AND_RESULTS
}
