package org.ndcl.internal.backend;

/**
 * The scalar operations that both backends implement. Operands are of one real type other than
 * FLOAT16, except for the BOOL condition of {@link #SELECT}.
 */
public enum Op {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  SQRT,
  MINIMUM,
  MAXIMUM,
  BITWISE_AND,
  BITWISE_OR,
  BITWISE_XOR,
  EQUAL,
  NOT_EQUAL,
  LESS,
  LESS_EQUAL,
  SELECT;

  /** Whether the result is BOOL, and not of the operands' type. */
  public boolean isPredicate() {
    return this == EQUAL || this == NOT_EQUAL || this == LESS || this == LESS_EQUAL;
  }
}
