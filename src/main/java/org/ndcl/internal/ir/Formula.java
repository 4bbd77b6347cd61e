package org.ndcl.internal.ir;

/**
 * The definition of an element-wise function: it emits the instructions that compute one element.
 * It may be called any number of times.
 */
@FunctionalInterface
public interface Formula {
  Value apply(Value... arguments);

  /**
   * A hash code that tells formulas apart, and that a loop finds again although it makes its
   * lambdas anew. One that is no {@linkplain Closures value} is known by its class.
   */
  static int hash(Formula formula) {
    int hash = Closures.hash(formula);
    return hash != Closures.NO_VALUE
        ? hash
        : (formula instanceof TypedFormula typed ? typed.formula : formula).getClass().hashCode();
  }
}
