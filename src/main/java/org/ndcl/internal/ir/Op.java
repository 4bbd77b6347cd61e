package org.ndcl.internal.ir;

import static org.ndcl.internal.ir.OpForm.ALL;
import static org.ndcl.internal.ir.OpForm.FLOATS;
import static org.ndcl.internal.ir.OpForm.INTEGERS;
import static org.ndcl.internal.ir.OpForm.SIGNED;
import static org.ndcl.internal.ir.OpForm.UNSIGNED;
import static org.ndcl.internal.ir.OpForm.defined;
import static org.ndcl.internal.ir.OpForm.looped;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/**
 * The scalar operations that both backends implement. Operands are of one real type other than
 * FLOAT16, except for those of {@link #SELECT}. Every operation is defined for every value, because
 * the lanes past the end of an array hold arbitrary values. The macros are in {@code
 * kernels/common/library}. Each operation is exact, correctly rounded, or {@linkplain
 * OpForm.Defined defined} by those that are, so it gives the same bits on every backend.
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
      looped(SIGNED, "SIGNED_QUOTIENT($T, $a, $b)"),
      looped(UNSIGNED, "UNSIGNED_QUOTIENT($T, $a, $b)")),
  /** The remainder with the sign of the divisor. */
  REMAINDER(defined(2)),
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
  SHIFT_LEFT(looped(INTEGERS, "SHIFT_LEFT($T, $a, $b)")),
  /** A count that is negative, or the type's width or more, shifts every bit out. */
  SHIFT_RIGHT(
      looped(SIGNED, "SIGNED_SHIFT_RIGHT($T, $a, $b)"),
      looped(UNSIGNED, "UNSIGNED_SHIFT_RIGHT($T, $a, $b)")),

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
  /** Of two zeros, Mesa's built-in function returns the wrong one. */
  NEXTAFTER(looped(FLOATS, "PICK($T, $a == $b, $b, nextafter($a, $b))")),

  /** An integer exponent counts as unsigned. */
  POW(defined(2), looped(INTEGERS, "INTEGER_POWER($T, $a, $b)")),
  /** The greatest common divisor, which is 0 for two zeros. */
  GCD(looped(UNSIGNED, "COMMON_DIVISOR($T, $a, $b)")),
  CBRT(defined(1)),
  HYPOT(defined(2)),
  EXP(defined(1)),
  EXP2(defined(1)),
  EXPM1(defined(1)),
  LOG(defined(1)),
  LOG2(defined(1)),
  LOG10(defined(1)),
  LOG1P(defined(1)),
  ERF(defined(1)),

  LOGIT(defined(1)),
  ERFC(defined(1)),
  ERFINV(defined(1)),
  NDTR(defined(1)),
  NDTRI(defined(1)),
  GAMMA(defined(1)),
  GAMMALN(defined(1)),
  DIGAMMA(defined(1)),
  I0(defined(1)),

  SIN(defined(1)),
  COS(defined(1)),
  TAN(defined(1)),
  /**
   * The sine of a large positive angle plus 0 or 1 quarter turns. The three functions above share
   * it as their rare branch, so a kernel compiles it once.
   */
  FAR_SINE(defined(2)),
  ASIN(defined(1)),
  ACOS(defined(1)),
  ATAN(defined(1)),
  ATAN2(defined(2)),
  SINH(defined(1)),
  COSH(defined(1)),
  TANH(defined(1)),
  ASINH(defined(1)),
  ACOSH(defined(1)),
  ATANH(defined(1));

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

  /** The type of the result, given that of the last operand. */
  DType resultType(DType operandType) {
    return switch (this) {
      case TO_BITS -> operandType == DType.FLOAT32 ? DType.INT32 : DType.INT64;
      case FROM_BITS -> operandType == DType.INT32 ? DType.FLOAT32 : DType.FLOAT64;
      default -> isPredicate() ? DType.BOOL : operandType;
    };
  }

  /** Whether the operation is {@linkplain OpForm.Defined defined} by simpler ones for this type. */
  @SuppressWarnings("EnumOrdinal")
  public boolean isDefined(DType operandType) {
    OpForm form = forms[operandType.ordinal()];
    return form != null && form.java() instanceof OpForm.Defined;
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
