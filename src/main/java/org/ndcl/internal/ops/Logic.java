package org.ndcl.internal.ops;

import static org.ndcl.internal.ops.Formulas.binary;
import static org.ndcl.internal.ops.Formulas.unary;

import org.ndcl.internal.backend.Op;
import org.ndcl.internal.backend.Scalar;
import org.ndcl.internal.backend.Term;
import org.ndcl.internal.lazy.Cost;

/** Functions of truth values and of bits. */
public final class Logic {
  public static final ElementFunction AND = of("logicalAnd", Domain.AS_TRUTHS, Op.BITWISE_AND);
  public static final ElementFunction OR = of("logicalOr", Domain.AS_TRUTHS, Op.BITWISE_OR);
  public static final ElementFunction XOR = of("logicalXor", Domain.AS_TRUTHS, Op.BITWISE_XOR);
  public static final ElementFunction NOT =
      ElementFunction.predicate("logicalNot", Domain.AS_TRUTHS, unary(Term::not));
  public static final ElementFunction BITWISE_AND = of("bitwiseAnd", Domain.BITS, Op.BITWISE_AND);
  public static final ElementFunction BITWISE_OR = of("bitwiseOr", Domain.BITS, Op.BITWISE_OR);
  public static final ElementFunction BITWISE_XOR = of("bitwiseXor", Domain.BITS, Op.BITWISE_XOR);
  public static final ElementFunction BITWISE_INVERT =
      ElementFunction.of("bitwiseInvert", Domain.BITS, Cost.CHEAP, unary(Logic::invert));
  public static final ElementFunction LEFT_SHIFT =
      of("bitwiseLeftShift", Domain.AS_INTEGERS, Op.SHIFT_LEFT);
  public static final ElementFunction RIGHT_SHIFT =
      of("bitwiseRightShift", Domain.AS_INTEGERS, Op.SHIFT_RIGHT);

  private Logic() {}

  private static ElementFunction of(String name, Domain domain, Op op) {
    return ElementFunction.of(name, domain, Cost.CHEAP, binary(op));
  }

  private static Term invert(Term x) {
    return x.apply(Op.BITWISE_XOR, x.constant(Scalar.ofInteger(-1, false, x.type())));
  }
}
