package org.ndcl.internal.ir;

import static org.ndcl.internal.ir.OpForm.ALL;
import static org.ndcl.internal.ir.OpForm.FLOATS;
import static org.ndcl.internal.ir.OpForm.INTEGERS;
import static org.ndcl.internal.ir.OpForm.SIGNED;
import static org.ndcl.internal.ir.OpForm.UNSIGNED;
import static org.ndcl.internal.ir.OpForm.binary;
import static org.ndcl.internal.ir.OpForm.integral;
import static org.ndcl.internal.ir.OpForm.looped;
import static org.ndcl.internal.ir.OpForm.unary;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/**
 * The scalar operations that both backends implement. Operands are of one real type other than
 * FLOAT16, except for those of {@link #SELECT}. Every operation is defined for every value, because
 * the lanes past the end of an array hold arbitrary values. The macros and functions are in {@code
 * kernels/common/library}.
 */
public enum Op {
  ADD(looped(FLOATS, "$a + $b"), looped(INTEGERS, "WRAPPING($T, $a, +, $b)")),
  SUBTRACT(looped(FLOATS, "$a - $b"), looped(INTEGERS, "WRAPPING($T, $a, -, $b)")),
  MULTIPLY(looped(FLOATS, "$a * $b"), looped(INTEGERS, "WRAPPING($T, $a, *, $b)")),
  /** {@code a * b + c}, rounded once. */
  FMA(looped(FLOATS, "fma($a, $b, $c)")),
  /** Integers truncate and wrap, and give 0 for a divisor of 0. */
  DIVIDE(
      looped(FLOATS, "$a / $b"),
      integral(SIGNED, "SIGNED_QUOTIENT($T, $a, $b)", (a, b) -> b == 0 ? 0 : a / b),
      integral(UNSIGNED, "UNSIGNED_QUOTIENT($T, $a, $b)", IntegerFunctions::unsignedQuotient)),
  /** The remainder with the sign of the dividend. */
  FMOD(binary("fmod_$T($a, $b)", (a, b) -> a % b)),
  NEGATE(looped(FLOATS, "-$a"), looped(INTEGERS, "NEGATED($T, $a)")),
  /**
   * Integers use {@code max}: the compiler would turn a comparison with 0 into an intrinsic that
   * Oclgrind lacks.
   */
  ABS(looped(FLOATS, "fabs($a)"), looped(SIGNED, "max($a, NEGATED($T, $a))")),
  SQRT(looped(FLOATS, "sqrt($a)")),
  /** Propagates NaN, and puts -0 below +0. */
  MINIMUM(looped(FLOATS, "EXTREME($T, $a, <, |, $b)"), looped(INTEGERS, "min($a, $b)")),
  /** Propagates NaN, and puts +0 above -0. */
  MAXIMUM(looped(FLOATS, "EXTREME($T, $a, >, &, $b)"), looped(INTEGERS, "max($a, $b)")),

  BITWISE_AND(looped(INTEGERS, "$a & $b")),
  BITWISE_OR(looped(INTEGERS, "$a | $b")),
  BITWISE_XOR(looped(INTEGERS, "$a ^ $b")),
  /** A count that is negative, or the type's width or more, shifts every bit out. */
  SHIFT_LEFT(integral(INTEGERS, "SHIFT_LEFT($T, $a, $b)", IntegerFunctions::shiftLeft)),
  /** A count that is negative, or the type's width or more, shifts every bit out. */
  SHIFT_RIGHT(
      integral(SIGNED, "SIGNED_SHIFT_RIGHT($T, $a, $b)", IntegerFunctions::signedShiftRight),
      integral(UNSIGNED, "UNSIGNED_SHIFT_RIGHT($T, $a, $b)", IntegerFunctions::unsignedShiftRight)),

  EQUAL(looped(ALL, "TRUTH($a == $b)")),
  NOT_EQUAL(looped(ALL, "TRUTH($a != $b)")),
  LESS(looped(ALL, "TRUTH($a < $b)")),
  LESS_EQUAL(looped(ALL, "TRUTH($a <= $b)")),
  /** A BOOL condition, then two values of any one real type. */
  SELECT(looped(ALL, "PICK($T, $a != SPLAT(uchar, 0), $b, $c)")),
  /**
   * {@link #SELECT} with a condition that seldom holds. A backend may skip the {@linkplain
   * RareBranches instructions that only the first value needs}, where no lane picks it.
   */
  SELECT_RARELY(looped(ALL, "PICK($T, $a != SPLAT(uchar, 0), $b, $c)")),

  /** The bits of a FLOAT32 as an INT32, or of a FLOAT64 as an INT64. */
  TO_BITS(looped(FLOATS, "BITS_AS(SIGNED($T), $a)")),
  /** The reverse of {@link #TO_BITS}. */
  FROM_BITS(looped(SIGNED, "BITS_AS(REAL_OF($T), $a)")),

  FLOOR(looped(FLOATS, "floor($a)")),
  CEIL(looped(FLOATS, "ceil($a)")),
  TRUNC(looped(FLOATS, "trunc($a)")),
  RINT(looped(FLOATS, "rint($a)")),
  COPYSIGN(looped(FLOATS, "copysign($a, $b)")),
  NEXTAFTER(looped(FLOATS, "nextafter($a, $b)")),

  /** An integer exponent counts as unsigned. */
  POW(
      binary("pow_$T($a, $b)", RealFunctions::pow),
      integral(INTEGERS, "INTEGER_POWER($T, $a, $b)", IntegerFunctions::power)),
  CBRT(unary("cbrt_$T($a)", Math::cbrt)),
  HYPOT(binary("hypot_$T($a, $b)", Math::hypot)),
  EXP(unary("exp_$T($a)", Math::exp)),
  EXP2(unary("exp2_$T($a)", a -> Math.pow(2, a))),
  EXPM1(unary("expm1_$T($a)", Math::expm1)),
  LOG(unary("log_$T($a)", Math::log)),
  LOG2(unary("log2_$T($a)", RealFunctions::log2)),
  LOG10(unary("log10_$T($a)", Math::log10)),
  LOG1P(unary("log1p_$T($a)", Math::log1p)),
  ERF(unary("erf_$T($a)", RealFunctions::erf)),

  SIN(unary("sin_$T($a)", Math::sin)),
  COS(unary("cos_$T($a)", Math::cos)),
  TAN(unary("tan_$T($a)", Math::tan)),
  ASIN(unary("asin_$T($a)", Math::asin)),
  ACOS(unary("acos_$T($a)", Math::acos)),
  ATAN(unary("atan_$T($a)", Math::atan)),
  ATAN2(binary("atan2_$T($a, $b)", Math::atan2)),
  SINH(unary("sinh_$T($a)", Math::sinh)),
  COSH(unary("cosh_$T($a)", Math::cosh)),
  TANH(unary("tanh_$T($a)", Math::tanh)),
  ASINH(unary("asinh_$T($a)", RealFunctions::asinh)),
  ACOSH(unary("acosh_$T($a)", RealFunctions::acosh)),
  ATANH(unary("atanh_$T($a)", RealFunctions::atanh));

  @SuppressWarnings("ImmutableEnumChecker") // Stateless functions, set once.
  private final @Nullable OpForm[] forms = new OpForm[DType.values().length];

  @SuppressWarnings("EnumOrdinal") // The interpreter asks for a form at each step of each tile.
  Op(OpForm... distinct) {
    for (OpForm form : distinct) {
      for (DType type : DType.values()) {
        if (form.kinds().contains(Kind.of(type))) {
          forms[type.ordinal()] = form;
        }
      }
    }
  }

  /** Whether the result is BOOL, and not of the operands' type. */
  public boolean isPredicate() {
    return this == EQUAL || this == NOT_EQUAL || this == LESS || this == LESS_EQUAL;
  }

  /** The form for the type of the last operand. */
  @SuppressWarnings("EnumOrdinal")
  public OpForm form(DType operandType) {
    OpForm form = forms[operandType.ordinal()];
    if (form == null) {
      throw new AssertionError(this + " is not defined for " + operandType);
    }
    return form;
  }
}
