package org.ndcl.internal.ops.elementwise;

import static org.ndcl.internal.ir.math.Formulas.binary;
import static org.ndcl.internal.ir.math.Formulas.isFloat;
import static org.ndcl.internal.ir.math.Formulas.isNegative;
import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.Formulas.unary;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.isSingle;
import static org.ndcl.internal.ir.math.PartMath.magnitude;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.ComplexArithmetic;
import org.ndcl.internal.lazy.OpCost;

/** Rounding to whole numbers, and the division that rounds down. */
public final class Rounding {
  public static final ElementFunction FLOOR = whole("floor", Op.FLOOR);
  public static final ElementFunction CEIL = whole("ceil", Op.CEIL);
  public static final ElementFunction TRUNC = whole("trunc", Op.TRUNC);
  public static final ElementFunction ROUND =
      ElementFunction.of(
          "round",
          TypeRule.ANY,
          OpCost.CHEAP,
          unary(x -> round(x, Op.RINT), ComplexArithmetic::round));
  public static final ElementFunction FLOOR_DIVIDE =
      ElementFunction.of(
          "floorDivide", TypeRule.AS_REAL_NUMBERS, OpCost.COSTLY, binary(Rounding::floorQuotient));
  public static final ElementFunction REMAINDER =
      ElementFunction.of(
          "remainder", TypeRule.AS_REAL_NUMBERS, OpCost.COSTLY, binary(Rounding::remainder));

  private Rounding() {}

  private static ElementFunction whole(String name, Op op) {
    return ElementFunction.of(name, TypeRule.REALS, OpCost.CHEAP, unary(x -> round(x, op)));
  }

  private static Term round(Term x, Op op) {
    return isFloat(x) ? x.apply(op) : x;
  }

  private static Term floorQuotient(Term a, Term b) {
    if (isSingle(a)) {
      // Tiny operands can leave a subnormal remainder, which some GPUs would make zero.
      Term isTiny = isBelow(magnitude(a).plus(magnitude(b)), 0x1p-60);
      return floatFloorQuotient(
          isTiny.selectRarely(a.times(0x1p60), a), isTiny.selectRarely(b.times(0x1p60), b));
    }
    if (isFloat(a)) {
      return floatFloorQuotient(a, b);
    }
    Term truncated = a.over(b);
    Term roundedUp = opposes(integerRest(a, b, truncated), b);
    return truncated.minus(roundedUp.to(a.type()));
  }

  /**
   * Divides by way of the remainder, with which floor(a / b) would disagree: 1 / 0.1 rounds up to
   * 10, yet 0.1 fits 9 times.
   */
  private static Term floatFloorQuotient(Term a, Term b) {
    Term rest = a.apply(Op.REMAINDER, b.apply(Op.COPYSIGN, a));
    Term nearlyWhole = a.minus(rest).over(b).minus(opposes(rest, b).to(a.type()));
    Term below = nearlyWhole.apply(Op.FLOOR);
    Term whole = below.plus(a.constant(0.5).isLess(nearlyWhole.minus(below)).to(a.type()));
    Term quotient = a.over(b);
    // Mesa's llvmpipe miscompiles a choice between the quotient and a number with its sign.
    return isZero(b).select(quotient, whole).apply(Op.COPYSIGN, quotient);
  }

  private static Term remainder(Term a, Term b) {
    if (isFloat(a)) {
      return a.apply(Op.REMAINDER, b);
    }
    Term rest = integerRest(a, b, a.over(b));
    return opposes(rest, b).select(rest.plus(b), rest);
  }

  private static Term integerRest(Term a, Term b, Term truncatedQuotient) {
    return isZero(b).select(b, a.minus(truncatedQuotient.times(b)));
  }

  /** Whether a truncating division left a remainder whose sign is not the divisor's. */
  private static Term opposes(Term rest, Term divisor) {
    Term zero = rest.constant(0);
    return isNegative(divisor).select(zero.isLess(rest), rest.isLess(zero));
  }
}
