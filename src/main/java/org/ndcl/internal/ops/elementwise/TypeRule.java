package org.ndcl.internal.ops.elementwise;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;

/** The dtypes that a function takes, and the one that it then works in, as NumPy chooses it. */
enum TypeRule {
  ANY(DType.BOOL, Kind.COMPLEX),
  /** Refuses booleans, for which a logical function is meant. */
  NUMBERS(DType.BOOL, Kind.COMPLEX),
  /** Booleans count as INT8. */
  AS_NUMBERS(DType.INT8, Kind.COMPLEX),
  REALS(DType.BOOL, Kind.FLOAT),
  /** Booleans count as INT8. */
  AS_REAL_NUMBERS(DType.INT8, Kind.FLOAT),
  BITS(DType.BOOL, Kind.SIGNED),
  /** Booleans count as INT8. */
  AS_INTEGERS(DType.INT8, Kind.SIGNED),
  /** Integers become the smallest floating-point type that holds them. */
  AS_FLOATING(DType.FLOAT16, Kind.COMPLEX),
  /** Integers become the smallest floating-point type that holds them. */
  AS_REAL_FLOATING(DType.FLOAT16, Kind.FLOAT),
  /** As {@link #AS_REAL_FLOATING}, but integers become FLOAT32 at least, as in SciPy. */
  AS_REAL_SINGLE(DType.FLOAT32, Kind.FLOAT),
  /** Integers of any size become FLOAT64. */
  AS_FRACTIONS(DType.BOOL, Kind.COMPLEX),
  /** Anything but zero is true. */
  AS_TRUTHS(DType.BOOL, Kind.COMPLEX);

  private final DType least;
  private final Kind highest;

  TypeRule(DType least, Kind highest) {
    this.least = least;
    this.highest = highest;
  }

  DType resolve(Operands operands) {
    if (this == AS_TRUTHS) {
      return DType.BOOL;
    }
    DType common = operands.commonType();
    Kind kind = Kind.of(common);
    if (kind.compareTo(highest) > 0 || (this == NUMBERS && kind == Kind.BOOL)) {
      throw operands.error("not defined for " + operands.describe() + "; " + advice());
    }
    if (this == AS_FRACTIONS && kind.compareTo(Kind.FLOAT) < 0) {
      return DType.FLOAT64;
    }
    boolean rises = least == DType.INT8 ? kind == Kind.BOOL : Kind.of(least).compareTo(kind) > 0;
    return rises ? operands.commonType(0, least) : common;
  }

  private String advice() {
    return switch (highest) {
      case SIGNED -> "convert with astype, so that one integer type holds every operand";
      case FLOAT -> "it takes real numbers, such as those from real(), imag() or abs()";
      default -> "use logicalNot or logicalXor, or convert to integers with astype";
    };
  }
}
