package org.ndcl.internal.ops.elementwise;

import static org.ndcl.internal.ir.math.Formulas.binary;
import static org.ndcl.internal.ir.math.Formulas.isFloat;
import static org.ndcl.internal.ir.math.Formulas.isNegative;
import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.Formulas.unary;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.ComplexArithmetic;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.ir.math.OpSlopes;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.elementwise.ElementFunction.Binding;

/** Functions of the floating-point format itself: its signs, its neighbours, NaN and infinity. */
public final class FloatingPoint {
  public static final ElementFunction ISNAN =
      ElementFunction.predicate("isnan", TypeRule.ANY, x -> Value.of(isnan(x[0])));
  public static final ElementFunction ISINF =
      ElementFunction.predicate("isinf", TypeRule.ANY, x -> Value.of(isinf(x[0])));
  public static final ElementFunction ISFINITE =
      ElementFunction.predicate("isfinite", TypeRule.ANY, x -> Value.of(isfinite(x[0])));
  public static final ElementFunction SIGNBIT =
      ElementFunction.predicate("signbit", TypeRule.REALS, unary(FloatingPoint::signbit));
  public static final ElementFunction COPYSIGN =
      ElementFunction.of(
          "copysign", TypeRule.AS_REAL_FLOATING, OpCost.CHEAP, Formulas.of(Op.COPYSIGN));
  public static final ElementFunction NEXTAFTER =
      new ElementFunction("nextafter", FloatingPoint::bindNextafter);

  public static final ElementFunction HEAVISIDE =
      ElementFunction.of(
          "heaviside", TypeRule.AS_REAL_FLOATING, OpCost.CHEAP, binary(FloatingPoint::step));

  private FloatingPoint() {}

  /** Replaces the infinities by the largest finite numbers. */
  public static ElementFunction nanToNum(DType type, double nan) {
    DType part = Kind.part(type);
    double largest = Kind.of(part) == Kind.FLOAT ? DataTypes.finfo(part).max() : 0;
    return nanToNum(nan, largest, -largest);
  }

  public static ElementFunction nanToNum(double nan, double posinf, double neginf) {
    return new ElementFunction(
        "nanToNum",
        operands -> {
          DType type = operands.commonType();
          DType part = Kind.part(type);
          if (Kind.of(part) != Kind.FLOAT) {
            return new Binding(type, OpCost.CHEAP, x -> x[0], operands.get(0));
          }
          return new Binding(
              type,
              OpCost.CHEAP,
              FloatingPoint::replaceNonFinite,
              operands.get(0),
              Scalar.ofComplex(nan, 0, part),
              Scalar.ofComplex(posinf, 0, part),
              Scalar.ofComplex(neginf, 0, part));
        });
  }

  public static Term isnan(Value x) {
    return x.isComplex()
        ? ComplexArithmetic.isnan(x)
        : x.real().to(Formulas.arithmeticType(x.type())).isNan();
  }

  static Term isfinite(Value x) {
    return x.isComplex() ? ComplexArithmetic.isfinite(x) : sizeIs(x.real(), Op.LESS);
  }

  private static Term isinf(Value x) {
    return x.isComplex() ? ComplexArithmetic.isinf(x) : sizeIs(x.real(), Op.EQUAL);
  }

  /** Compares the magnitude with infinity. */
  private static Term sizeIs(Term x, Op comparison) {
    return isFloat(x)
        ? x.apply(Op.ABS).apply(comparison, x.constant(Double.POSITIVE_INFINITY))
        : Formulas.truth(x, comparison == Op.LESS);
  }

  private static Term step(Term x, Term atZero) {
    Term side = isNegative(x).select(x.constant(0), x.constant(1));
    return x.isNan().select(x, isZero(x).select(atZero, side));
  }

  private static Term signbit(Term x) {
    return isNegative(isFloat(x) ? x.constant(1).apply(Op.COPYSIGN, x) : x);
  }

  private static Value replaceNonFinite(Value... arguments) {
    List<Term> parts = new ArrayList<>(2);
    for (Term part : arguments[0].parts()) {
      Term x = part.to(Formulas.arithmeticType(part.type()));
      Term extreme = isNegative(x).select(arguments[3].real(), arguments[2].real());
      Term substitute = x.isNan().select(arguments[1].real(), extreme);
      parts.add(sizeIs(x, Op.LESS).select(part, substitute));
    }
    return Value.ofParts(parts);
  }

  private static Binding bindNextafter(Operands operands) {
    DType type = TypeRule.AS_REAL_FLOATING.resolve(operands);
    Formula step =
        type == DType.FLOAT16
            ? Formulas.withSlopes(binary(FloatingPoint::nextHalf), OpSlopes.of(Op.NEXTAFTER))
            : Formulas.of(Op.NEXTAFTER);
    return new Binding(type, OpCost.MODERATE, Formulas.in(type, step), operands.as(type));
  }

  /**
   * {@code nextafter} for FLOAT16. It moves by 0.625 to 1.25 of the gap between two FLOAT16 values,
   * so that rounding lands on the neighbour. Infinity moves as 2^16, where the next binade would
   * begin.
   */
  private static Term nextHalf(Term from, Term towards) {
    Term size = from.apply(Op.ABS).apply(Op.MINIMUM, from.constant(0x1p16));
    Term step = size.times(from.constant(0x1.4p-11)).apply(Op.MAXIMUM, from.constant(0x1p-24));
    Term direction = towards.minus(from);
    Term moved = size.apply(Op.COPYSIGN, from).plus(step.apply(Op.COPYSIGN, direction));
    Term signed = moved.apply(Op.COPYSIGN, isZero(from).select(direction, from));
    return from.isEqual(towards).or(towards.isNan()).select(towards, signed);
  }
}
