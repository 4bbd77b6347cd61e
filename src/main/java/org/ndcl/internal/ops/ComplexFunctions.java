package org.ndcl.internal.ops;

import static org.ndcl.internal.ops.PartMath.negate;
import static org.ndcl.internal.ops.PartMath.scale;
import static org.ndcl.internal.ops.PartMath.swap;

import org.ndcl.internal.backend.Value;

/**
 * The elementary functions of a complex number, each in terms of one of a few formulas.
 *
 * <p>Formulas have no branches, so every case is computed and one is chosen. To keep kernels small,
 * they choose the argument of a costly real function and call it once.
 */
final class ComplexFunctions {
  private static final double LOG2_E = 1.4426950408889634;
  private static final double LOG10_E = 0.4342944819032518;

  private ComplexFunctions() {}

  static Value sqrt(Value z) {
    return ComplexPowers.sqrt(z);
  }

  static Value pow(Value base, Value exponent) {
    return ComplexPowers.pow(base, exponent);
  }

  static Value exp(Value z) {
    return ComplexExponentials.exp(z);
  }

  static Value exp2(Value z) {
    return ComplexExponentials.exp2(z);
  }

  static Value expm1(Value z) {
    return ComplexExponentials.expm1(z);
  }

  static Value log(Value z) {
    return ComplexLogarithms.log(z);
  }

  static Value log1p(Value z) {
    return ComplexLogarithms.log1p(z);
  }

  static Value log2(Value z) {
    return scale(log(z), z.real().constant(LOG2_E));
  }

  static Value log10(Value z) {
    return scale(log(z), z.real().constant(LOG10_E));
  }

  static Value sin(Value z) {
    return swap(sinh(swap(z)));
  }

  static Value cos(Value z) {
    return cosh(Value.complex(negate(z.imag()), z.real()));
  }

  static Value tan(Value z) {
    return swap(tanh(swap(z)));
  }

  static Value sinh(Value z) {
    return ComplexExponentials.sinh(z);
  }

  static Value cosh(Value z) {
    return ComplexExponentials.cosh(z);
  }

  static Value tanh(Value z) {
    return ComplexExponentials.tanh(z);
  }

  static Value asin(Value z) {
    return ComplexInverses.asin(z);
  }

  static Value acos(Value z) {
    return ComplexInverses.acos(z);
  }

  static Value atan(Value z) {
    return swap(atanh(swap(z)));
  }

  static Value asinh(Value z) {
    return swap(asin(swap(z)));
  }

  static Value acosh(Value z) {
    return ComplexInverses.acosh(z);
  }

  static Value atanh(Value z) {
    return ComplexInverses.atanh(z);
  }
}
