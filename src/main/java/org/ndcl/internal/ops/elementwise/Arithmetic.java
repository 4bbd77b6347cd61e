package org.ndcl.internal.ops.elementwise;

import static org.ndcl.internal.ir.math.Formulas.binary;
import static org.ndcl.internal.ir.math.Formulas.isFloat;
import static org.ndcl.internal.ir.math.Formulas.isNegative;
import static org.ndcl.internal.ir.math.Formulas.unary;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.ComplexArithmetic;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Tensor;

/**
 * The arithmetic operators, and {@code abs}, {@code sign}, {@code conj}, {@code real} and {@code
 * imag}.
 */
public final class Arithmetic {
  public static final ElementFunction ADD =
      ElementFunction.of(
          "add", TypeRule.ANY, OpCost.CHEAP, binary(Arithmetic::sum, ComplexArithmetic::add));
  public static final ElementFunction SUBTRACT =
      ElementFunction.of(
          "subtract",
          TypeRule.NUMBERS,
          OpCost.CHEAP,
          binary(Op.SUBTRACT, ComplexArithmetic::subtract));
  public static final ElementFunction MULTIPLY =
      ElementFunction.of(
          "multiply",
          TypeRule.ANY,
          OpCost.CHEAP,
          binary(Arithmetic::product, ComplexArithmetic::multiply));
  public static final ElementFunction DIVIDE =
      ElementFunction.of(
          "divide",
          TypeRule.AS_FRACTIONS,
          OpCost.MODERATE,
          binary(Op.DIVIDE, ComplexArithmetic::divide));
  public static final ElementFunction NEGATIVE =
      ElementFunction.of(
          "negative",
          TypeRule.NUMBERS,
          OpCost.CHEAP,
          unary(Op.NEGATE, ComplexArithmetic::negative));
  public static final ElementFunction POSITIVE =
      ElementFunction.of("positive", TypeRule.NUMBERS, OpCost.CHEAP, x -> x[0]);
  public static final ElementFunction ABS =
      ElementFunction.of("abs", TypeRule.ANY, Kind::part, OpCost.CHEAP, x -> Value.of(abs(x[0])))
          .costlyIfComplex();
  public static final ElementFunction SIGN =
      ElementFunction.of(
              "sign",
              TypeRule.NUMBERS,
              OpCost.CHEAP,
              unary(Arithmetic::sign, ComplexArithmetic::sign))
          .costlyIfComplex();
  public static final ElementFunction CONJ =
      ElementFunction.of(
          "conj", TypeRule.AS_NUMBERS, OpCost.CHEAP, unary(x -> x, ComplexArithmetic::conj));
  private static final ElementFunction REAL =
      ElementFunction.of(
          "real", TypeRule.ANY, Kind::part, OpCost.CHEAP, x -> Value.of(x[0].real()));
  private static final ElementFunction IMAG =
      ElementFunction.of(
          "imag", TypeRule.ANY, Kind::part, OpCost.CHEAP, x -> Value.of(x[0].imag()));

  private Arithmetic() {}

  public static Tensor real(Tensor x) {
    return readOnly(REAL.apply(x));
  }

  public static Tensor imag(Tensor x) {
    return readOnly(IMAG.apply(x));
  }

  /**
   * Makes a real or imaginary part read-only. It is a view in NumPy but a copy here, so a write
   * would be lost.
   */
  private static Tensor readOnly(Tensor part) {
    try (part) {
      return part.readOnlyView(part.layout());
    }
  }

  public static Term abs(Value x) {
    return switch (Kind.of(x.type())) {
      case BOOL, UNSIGNED -> x.real();
      case SIGNED, FLOAT -> x.real().apply(Op.ABS);
      case COMPLEX -> ComplexArithmetic.abs(x);
    };
  }

  public static Term sum(Term a, Term b) {
    return a.type() == DType.BOOL ? a.or(b) : a.plus(b);
  }

  public static Term product(Term a, Term b) {
    return a.type() == DType.BOOL ? a.and(b) : a.times(b);
  }

  private static Term sign(Term x) {
    Term zero = x.constant(0);
    Term zeroOrNan = isFloat(x) ? x.plus(zero) : zero;
    Term notPositive = isNegative(x).select(x.constant(-1), zeroOrNan);
    return zero.isLess(x).select(x.constant(1), notPositive);
  }
}
