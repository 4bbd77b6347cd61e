package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.PartMath.negate;
import static org.ndcl.internal.ir.math.PartMath.scale;
import static org.ndcl.internal.ir.math.PartMath.swap;

import org.ndcl.internal.ir.Differentiator;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Value;

/**
 * The elementary functions of a complex number, each in terms of one of a few formulas.
 *
 * <p>Formulas have no branches, so every case is computed and one is chosen. To keep kernels small,
 * they choose the argument of a costly real function and call it once.
 */
public final class ComplexFunctions {
  private static final double LOG2_E = 1.4426950408889634;
  private static final double LOG10_E = 0.4342944819032518;

  private ComplexFunctions() {}

  /**
   * The complex counterpart of a real operation. Most formulas pick constants on the axes, and so
   * take their derivatives from the operation's rule.
   */
  static Value apply(Op op, Value... x) {
    return switch (op) {
      case ADD, SUBTRACT, MULTIPLY, MINIMUM, MAXIMUM, NEGATE -> valueOf(op, x);
      default -> Differentiator.apply(z -> valueOf(op, z), OpSlopes.of(op), x);
    };
  }

  private static Value valueOf(Op op, Value... x) {
    return switch (op) {
      case ADD -> ComplexArithmetic.add(x[0], x[1]);
      case SUBTRACT -> ComplexArithmetic.subtract(x[0], x[1]);
      case MULTIPLY -> ComplexArithmetic.multiply(x[0], x[1]);
      case DIVIDE -> ComplexArithmetic.divide(x[0], x[1]);
      case MINIMUM -> ComplexArithmetic.minimum(x[0], x[1]);
      case MAXIMUM -> ComplexArithmetic.maximum(x[0], x[1]);
      case NEGATE -> ComplexArithmetic.negative(x[0]);
      case POW -> pow(x[0], x[1]);
      case SQRT -> sqrt(x[0]);
      case EXP -> exp(x[0]);
      case EXP2 -> exp2(x[0]);
      case EXPM1 -> expm1(x[0]);
      case LOG -> log(x[0]);
      case LOG2 -> log2(x[0]);
      case LOG10 -> log10(x[0]);
      case LOG1P -> log1p(x[0]);
      case SIN -> sin(x[0]);
      case COS -> cos(x[0]);
      case TAN -> tan(x[0]);
      case ASIN -> asin(x[0]);
      case ACOS -> acos(x[0]);
      case ATAN -> atan(x[0]);
      case SINH -> sinh(x[0]);
      case COSH -> cosh(x[0]);
      case TANH -> tanh(x[0]);
      case ASINH -> asinh(x[0]);
      case ACOSH -> acosh(x[0]);
      case ATANH -> atanh(x[0]);
      default -> throw new AssertionError(op + " has no complex form");
    };
  }

  private static Value sqrt(Value z) {
    return ComplexPowers.sqrt(z);
  }

  private static Value pow(Value base, Value exponent) {
    return ComplexPowers.pow(base, exponent);
  }

  /** For a positive exponent. As in NumPy, a product that overflows may leave NaN. */
  public static Value wholePower(Value base, int exponent) {
    return exponent == 1
        ? base
        : Differentiator.apply(
            z -> ComplexPowers.wholePower(z[0], exponent),
            (i, z, power) -> scale(wholePower(z[0], exponent - 1), z[0].real().constant(exponent)),
            base);
  }

  private static Value exp(Value z) {
    return ComplexExponentials.exp(z);
  }

  private static Value exp2(Value z) {
    return ComplexExponentials.exp2(z);
  }

  private static Value expm1(Value z) {
    return ComplexExponentials.expm1(z);
  }

  private static Value log(Value z) {
    return ComplexLogarithms.log(z);
  }

  private static Value log1p(Value z) {
    return ComplexLogarithms.log1p(z);
  }

  private static Value log2(Value z) {
    return scale(log(z), z.real().constant(LOG2_E));
  }

  private static Value log10(Value z) {
    return scale(log(z), z.real().constant(LOG10_E));
  }

  private static Value sin(Value z) {
    return swap(sinh(swap(z)));
  }

  private static Value cos(Value z) {
    return cosh(Value.complex(negate(z.imag()), z.real()));
  }

  private static Value tan(Value z) {
    return swap(tanh(swap(z)));
  }

  private static Value sinh(Value z) {
    return ComplexExponentials.sinh(z);
  }

  private static Value cosh(Value z) {
    return ComplexExponentials.cosh(z);
  }

  private static Value tanh(Value z) {
    return ComplexExponentials.tanh(z);
  }

  private static Value asin(Value z) {
    return ComplexInverses.asin(z);
  }

  private static Value acos(Value z) {
    return ComplexInverses.acos(z);
  }

  private static Value atan(Value z) {
    return swap(atanh(swap(z)));
  }

  private static Value asinh(Value z) {
    return swap(asin(swap(z)));
  }

  private static Value acosh(Value z) {
    return ComplexInverses.acosh(z);
  }

  private static Value atanh(Value z) {
    return ComplexInverses.atanh(z);
  }
}
