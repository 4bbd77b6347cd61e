package org.ndcl.internal.ir;

/**
 * The partial derivatives of a function, as formulas. A function of complex numbers must be
 * holomorphic, so that one complex slope describes it.
 */
@FunctionalInterface
public interface Slopes {
  /** The derivative by one argument, given all arguments and the function's value there. */
  Value of(int argument, Value[] x, Value y);
}
