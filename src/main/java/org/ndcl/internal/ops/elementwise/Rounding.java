package org.ndcl.internal.ops.elementwise;

import static org.ndcl.internal.ir.math.Formulas.binary;
import static org.ndcl.internal.ir.math.Formulas.isFloat;
import static org.ndcl.internal.ir.math.Formulas.isNegative;
import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.Formulas.unary;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.isSingle;
import static org.ndcl.internal.ir.math.PartMath.magnitude;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.ComplexArithmetic;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.ir.math.PartMath;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;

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

  public static final ElementFunction FMOD =
      ElementFunction.of("fmod", TypeRule.AS_REAL_NUMBERS, OpCost.COSTLY, binary(Rounding::fmod));

  private Rounding() {}

  /** Rounds to a number of decimal places, or if that is negative to tens, hundreds and so on. */
  public static Tensor round(Tensor x, int decimals) {
    DType type = x.dtype();
    if (decimals == 0 || (decimals > 0 && !Kind.isFloating(type))) {
      return ROUND.apply(x);
    }
    double unit = StrictMath.pow(10, Math.abs((double) decimals));
    if (Kind.isFloating(type)) {
      boolean isFraction = decimals > 0;
      Formula formula = in -> in[0].eachPart(part -> roundScaled(part, in[1].real(), isFraction));
      Scalar scale = Scalar.ofComplex(unit, 0, Formulas.arithmeticType(Kind.part(type)));
      return Elementwise.apply("round", type, OpCost.MODERATE, formula, x, scale);
    }
    Scalar whole =
        unit < 0x1p64 ? Scalar.ofComplex(unit, 0, DType.UINT64) : new Scalar(DType.UINT64, 0, 0);
    return Elementwise.apply(
        "round", type, OpCost.COSTLY, binary(Rounding::nearestMultiple), x, whole);
  }

  /** NumPy's steps, each rounded to the number's type. Where they overflow, no digit is to go. */
  private static Term roundScaled(Term number, Term scale, boolean isFraction) {
    Term x = number.to(scale.type());
    Term scaled = (isFraction ? x.times(scale) : x.over(scale)).to(number.type()).to(scale.type());
    Term whole = scaled.apply(Op.RINT);
    Term rounded = isZero(whole).select(whole, isFraction ? whole.over(scale) : whole.times(scale));
    return PartMath.isFinite(scaled).select(rounded, x);
  }

  /** Exact, with ties to the even multiple. The unit is a UINT64, and 0 stands for a larger one. */
  private static Term nearestMultiple(Term x, Term unit) {
    Term size = Arithmetic.abs(Value.of(x)).to(Kind.bitsType(x.type())).to(DType.UINT64);
    Term below = size.over(unit);
    Term rest = size.minus(below.times(unit));
    Term half = unit.shiftRight(1);
    Term count = below.plus(half.isLess(rest.plus(below.and(below.constant(1)))).to(DType.UINT64));
    Term multiple = count.times(unit);
    return Kind.of(x.type()) == Kind.SIGNED
        ? isNegative(x).select(multiple.apply(Op.NEGATE), multiple)
        : multiple;
  }

  private static Term fmod(Term a, Term b) {
    return isFloat(a)
        ? a.apply(Op.REMAINDER, b.apply(Op.COPYSIGN, a))
        : integerRest(a, b, a.over(b));
  }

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
    Term rest = fmod(a, b);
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
