package org.ndcl.internal.ops;

import static org.ndcl.internal.ops.Formulas.binary;
import static org.ndcl.internal.ops.Formulas.isFloat;
import static org.ndcl.internal.ops.Formulas.isNegative;
import static org.ndcl.internal.ops.Formulas.unary;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.Kind;
import org.ndcl.internal.backend.Op;
import org.ndcl.internal.backend.Term;
import org.ndcl.internal.backend.Value;
import org.ndcl.internal.lazy.Cost;
import org.ndcl.internal.lazy.Tensor;

/** The arithmetic operators, and the functions of a number's size and sign. */
public final class Arithmetic {
  public static final ElementFunction ADD =
      ElementFunction.of(
          "add", Domain.ANY, Cost.CHEAP, binary(Arithmetic::sum, ComplexArithmetic::add));
  public static final ElementFunction SUBTRACT =
      ElementFunction.of(
          "subtract", Domain.NUMBERS, Cost.CHEAP, binary(Op.SUBTRACT, ComplexArithmetic::subtract));
  public static final ElementFunction MULTIPLY =
      ElementFunction.of(
          "multiply",
          Domain.ANY,
          Cost.CHEAP,
          binary(Arithmetic::product, ComplexArithmetic::multiply));
  public static final ElementFunction DIVIDE =
      ElementFunction.of(
          "divide",
          Domain.AS_FRACTIONS,
          Cost.MODERATE,
          binary(Op.DIVIDE, ComplexArithmetic::divide));
  public static final ElementFunction NEGATIVE =
      ElementFunction.of(
          "negative", Domain.NUMBERS, Cost.CHEAP, unary(Op.NEGATE, ComplexArithmetic::negative));
  public static final ElementFunction POSITIVE =
      ElementFunction.of("positive", Domain.NUMBERS, Cost.CHEAP, x -> x[0]);
  public static final ElementFunction ABS =
      ElementFunction.of("abs", Domain.ANY, Kind::part, Cost.CHEAP, x -> Value.of(abs(x[0])))
          .costlyIfComplex();
  public static final ElementFunction SIGN =
      ElementFunction.of(
              "sign", Domain.NUMBERS, Cost.CHEAP, unary(Arithmetic::sign, ComplexArithmetic::sign))
          .costlyIfComplex();
  public static final ElementFunction CONJ =
      ElementFunction.of(
          "conj", Domain.AS_NUMBERS, Cost.CHEAP, unary(x -> x, ComplexArithmetic::conj));
  private static final ElementFunction REAL =
      ElementFunction.of("real", Domain.ANY, Kind::part, Cost.CHEAP, x -> Value.of(x[0].real()));
  private static final ElementFunction IMAG =
      ElementFunction.of("imag", Domain.ANY, Kind::part, Cost.CHEAP, x -> Value.of(x[0].imag()));

  private Arithmetic() {}

  public static Tensor real(Tensor x) {
    return readOnly(REAL.apply(x));
  }

  public static Tensor imag(Tensor x) {
    return readOnly(IMAG.apply(x));
  }

  /** NumPy's are views. A write to these copies would be lost, so it is refused. */
  private static Tensor readOnly(Tensor part) {
    try (part) {
      return part.readOnlyView(part.layout());
    }
  }

  static Term abs(Value x) {
    return switch (Kind.of(x.type())) {
      case BOOL, UNSIGNED -> x.real();
      case SIGNED, FLOAT -> x.real().apply(Op.ABS);
      case COMPLEX -> ComplexArithmetic.abs(x);
    };
  }

  static Term sum(Term a, Term b) {
    return a.type() == DType.BOOL ? a.or(b) : a.plus(b);
  }

  static Term product(Term a, Term b) {
    return a.type() == DType.BOOL ? a.and(b) : a.times(b);
  }

  private static Term sign(Term x) {
    Term zero = x.constant(0);
    Term zeroOrNan = isFloat(x) ? x.plus(zero) : zero;
    Term notPositive = isNegative(x).select(x.constant(-1), zeroOrNan);
    return zero.isLess(x).select(x.constant(1), notPositive);
  }
}
