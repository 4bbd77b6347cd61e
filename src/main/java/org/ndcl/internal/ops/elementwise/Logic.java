package org.ndcl.internal.ops.elementwise;

import static org.ndcl.internal.ir.math.Formulas.unary;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.OpCost;

/** The logical and bitwise functions. */
public final class Logic {
  public static final ElementFunction AND = of("logicalAnd", TypeRule.AS_TRUTHS, Op.BITWISE_AND);
  public static final ElementFunction OR = of("logicalOr", TypeRule.AS_TRUTHS, Op.BITWISE_OR);
  public static final ElementFunction XOR = of("logicalXor", TypeRule.AS_TRUTHS, Op.BITWISE_XOR);
  public static final ElementFunction NOT =
      ElementFunction.predicate("logicalNot", TypeRule.AS_TRUTHS, unary(Term::not));
  public static final ElementFunction BITWISE_AND = of("bitwiseAnd", TypeRule.BITS, Op.BITWISE_AND);
  public static final ElementFunction BITWISE_OR = of("bitwiseOr", TypeRule.BITS, Op.BITWISE_OR);
  public static final ElementFunction BITWISE_XOR = of("bitwiseXor", TypeRule.BITS, Op.BITWISE_XOR);
  public static final ElementFunction BITWISE_INVERT =
      ElementFunction.of("bitwiseInvert", TypeRule.BITS, OpCost.CHEAP, unary(Logic::invert));
  public static final ElementFunction LEFT_SHIFT =
      of("bitwiseLeftShift", TypeRule.AS_INTEGERS, Op.SHIFT_LEFT);
  public static final ElementFunction RIGHT_SHIFT =
      of("bitwiseRightShift", TypeRule.AS_INTEGERS, Op.SHIFT_RIGHT);

  private Logic() {}

  private static ElementFunction of(String name, TypeRule typeRule, Op op) {
    return ElementFunction.of(name, typeRule, OpCost.CHEAP, Formulas.of(op));
  }

  private static Term invert(Term x) {
    return x.apply(Op.BITWISE_XOR, x.constant(Scalar.ofInteger(-1, false, x.type())));
  }
}
