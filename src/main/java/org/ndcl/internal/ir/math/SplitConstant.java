package org.ndcl.internal.ir.math;

import org.ndcl.internal.ir.Term;

/**
 * A constant to twice the precision of a type: a head, which is {@code value} rounded to the type,
 * and a tail.
 *
 * @param lost what the constant has lost as a double
 */
record SplitConstant(double value, double lost) {
  static final SplitConstant LN_2 = new SplitConstant(0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56);
  static final SplitConstant LOG2_E = new SplitConstant(0x1.71547652b82fep0, 0x1.777d0ffda0d24p-56);
  static final SplitConstant HALF_PI =
      new SplitConstant(0x1.921fb54442d18p0, 0x1.1a62633145c07p-54);

  /** What the constant loses when it is rounded to the type of {@code like}. */
  double tail(Term like) {
    return PartMath.isSingle(like) ? value - (float) value + lost : lost;
  }

  /** {@code factor} times this, plus a small addend, which meets the tail first. */
  Term timesPlus(Term factor, Term addend) {
    return factor.fma(value, factor.fma(tail(factor), addend));
  }
}
