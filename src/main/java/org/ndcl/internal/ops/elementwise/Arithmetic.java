package org.ndcl.internal.ops.elementwise;

import static org.ndcl.internal.ir.math.Formulas.isFloat;
import static org.ndcl.internal.ir.math.Formulas.isNegative;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Differentiator;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.ComplexArithmetic;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.ir.math.OpSlopes;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Reinterpreting;

/**
 * The arithmetic operators, and {@code abs}, {@code sign}, {@code conj}, {@code real} and {@code
 * imag}.
 */
public final class Arithmetic {
  public static final ElementFunction ADD =
      ElementFunction.of("add", TypeRule.ANY, OpCost.CHEAP, Definition.ADD);
  public static final ElementFunction SUBTRACT =
      ElementFunction.of("subtract", TypeRule.NUMBERS, OpCost.CHEAP, Formulas.of(Op.SUBTRACT));
  public static final ElementFunction MULTIPLY =
      ElementFunction.of("multiply", TypeRule.ANY, OpCost.CHEAP, Definition.MULTIPLY);
  public static final ElementFunction DIVIDE =
      ElementFunction.of("divide", TypeRule.AS_FRACTIONS, OpCost.MODERATE, Formulas.of(Op.DIVIDE));
  public static final ElementFunction NEGATIVE =
      ElementFunction.of("negative", TypeRule.NUMBERS, OpCost.CHEAP, Formulas.of(Op.NEGATE));
  public static final ElementFunction POSITIVE =
      ElementFunction.of("positive", TypeRule.NUMBERS, OpCost.CHEAP, Planner.IDENTITY);
  public static final ElementFunction ABS =
      ElementFunction.realValued("abs", Definition.ABS).costlyIfComplex();
  public static final ElementFunction SIGN =
      ElementFunction.of("sign", TypeRule.NUMBERS, OpCost.CHEAP, Definition.SIGN).costlyIfComplex();
  public static final ElementFunction CONJ =
      ElementFunction.of("conj", TypeRule.AS_NUMBERS, OpCost.CHEAP, Definition.CONJ);
  private static final ElementFunction IMAG = ElementFunction.realValued("imag", Definition.IMAG);

  /** Formulas without lambdas, which every program would link before its first result. */
  private enum Definition implements Formula {
    ADD,
    MULTIPLY,
    ABS,
    SIGN,
    CONJ,
    IMAG;

    @Override
    public Value apply(Value... x) {
      Value a = x[0];
      return switch (this) {
        case ADD -> Formulas.of(a.type() == DType.BOOL ? Op.BITWISE_OR : Op.ADD).apply(x);
        case MULTIPLY ->
            Formulas.of(a.type() == DType.BOOL ? Op.BITWISE_AND : Op.MULTIPLY).apply(x);
        case ABS -> Value.of(abs(a));
        case SIGN ->
            a.isComplex()
                ? ComplexArithmetic.sign(a)
                : Differentiator.apply(Formulas.unary(Arithmetic::sign), OpSlopes.ZERO, a);
        case CONJ -> a.isComplex() ? ComplexArithmetic.conj(a) : a;
        case IMAG -> Value.of(a.imag());
      };
    }
  }

  private Arithmetic() {}

  public static Tensor real(Tensor x) {
    return Kind.isComplex(x.dtype()) ? Reinterpreting.part(x, 0) : x.view(x.layout());
  }

  /** A view; or for real numbers zeros, which are read-only since a write to them would be lost. */
  public static Tensor imag(Tensor x) {
    if (Kind.isComplex(x.dtype())) {
      return Reinterpreting.part(x, 1);
    }
    try (Tensor zeros = IMAG.apply(x)) {
      return zeros.readOnlyView(zeros.layout());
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
