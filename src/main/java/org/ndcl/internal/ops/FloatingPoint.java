package org.ndcl.internal.ops;

import static org.ndcl.internal.ops.Formulas.binary;
import static org.ndcl.internal.ops.Formulas.isFloat;
import static org.ndcl.internal.ops.Formulas.isNegative;
import static org.ndcl.internal.ops.Formulas.isZero;
import static org.ndcl.internal.ops.Formulas.unary;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Formula;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.backend.Op;
import org.ndcl.internal.backend.Scalar;
import org.ndcl.internal.backend.Term;
import org.ndcl.internal.backend.Value;
import org.ndcl.internal.lazy.Cost;
import org.ndcl.internal.ops.ElementFunction.Binding;

/** Functions of the floating-point format itself: its signs, its neighbours, NaN and infinity. */
public final class FloatingPoint {
  public static final ElementFunction ISNAN =
      ElementFunction.predicate("isnan", Domain.ANY, x -> Value.of(isnan(x[0])));
  public static final ElementFunction ISINF =
      ElementFunction.predicate("isinf", Domain.ANY, x -> Value.of(isinf(x[0])));
  public static final ElementFunction ISFINITE =
      ElementFunction.predicate("isfinite", Domain.ANY, x -> Value.of(isfinite(x[0])));
  public static final ElementFunction SIGNBIT =
      ElementFunction.predicate("signbit", Domain.REALS, unary(FloatingPoint::signbit));
  public static final ElementFunction COPYSIGN =
      ElementFunction.of("copysign", Domain.AS_REAL_FLOATING, Cost.CHEAP, binary(Op.COPYSIGN));
  public static final ElementFunction NEXTAFTER =
      new ElementFunction("nextafter", FloatingPoint::bindNextafter);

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
            return new Binding(type, Cost.CHEAP, x -> x[0], operands.get(0));
          }
          return new Binding(
              type,
              Cost.CHEAP,
              FloatingPoint::replaceNonFinite,
              operands.get(0),
              Scalar.ofComplex(nan, 0, part),
              Scalar.ofComplex(posinf, 0, part),
              Scalar.ofComplex(neginf, 0, part));
        });
  }

  static Term isnan(Value x) {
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
    DType type = Domain.AS_REAL_FLOATING.resolve(operands);
    Formula step = type == DType.FLOAT16 ? binary(FloatingPoint::nextHalf) : binary(Op.NEXTAFTER);
    return new Binding(type, Cost.MODERATE, Formulas.in(type, step), operands.as(type));
  }

  /**
   * Moves by 0.625 to 1.25 of the gap between two halves, so that rounding to FLOAT16 lands on the
   * neighbour. Infinity moves as 2^16, where the next binade would begin.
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
