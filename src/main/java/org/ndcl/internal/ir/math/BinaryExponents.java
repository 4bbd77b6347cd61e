package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.exponentBias;
import static org.ndcl.internal.ir.math.FloatBits.fractionBits;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Differentiator;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/** The formulas of {@code frexp} and {@code ldexp}, for FLOAT32 and FLOAT64. */
public final class BinaryExponents {
  /** A larger power of two takes every number to infinity, and its reciprocal takes it to zero. */
  private static final int MAX_EXPONENT = 4096;

  private BinaryExponents() {}

  /** A number times 2 to an integer of any type, rounded once. */
  public static Term ldexp(Term x, Term exponent) {
    Term wide = exponent.type() == DType.UINT64 ? exponent : exponent.to(DType.INT64);
    Term bounded =
        FloatBits.clamp(
            FloatBits.atMost(wide, MAX_EXPONENT).to(DType.INT64), -MAX_EXPONENT, MAX_EXPONENT);
    Term rest = bounded.to(PartMath.isSingle(x) ? DType.INT32 : DType.INT64);
    int highest = exponentBias(x);
    int lowest = 1 - highest;
    Term scaled = x;
    for (int i = 0; i < 2; i++) {
      // A step down that rounds leaves so much to go that the result is zero anyway.
      Term down =
          PartMath.choose(
              PartMath.isBelow(rest, lowest), lowest + fractionBits(x) + 1, rest.constant(0));
      Term step = PartMath.choose(PartMath.isAbove(rest, highest), highest, down);
      scaled = scaled.times(FloatBits.twoTo(step));
      rest = rest.minus(step);
    }
    return scaled.times(FloatBits.twoTo(FloatBits.clamp(rest, lowest, highest)));
  }

  /** From 1/2 up to 1 in size. Zero, infinity and NaN stay as they are. */
  public static Term mantissa(Term x) {
    return ldexp(x, exponent(x).apply(Op.NEGATE));
  }

  /** The INT32 exponent that goes with {@link #mantissa}. */
  public static Term exponent(Term x) {
    Formula ofBits = Formulas.unary(BinaryExponents::exponentAsReal);
    return Differentiator.apply(ofBits, OpSlopes.ZERO, Value.of(x)).real().to(DType.INT32);
  }

  private static Term exponentAsReal(Term x) {
    Term size = PartMath.magnitude(x);
    SplitExponent split = SplitExponent.of(size);
    Term exponent = split.exponent().plus(Formulas.isNegative(split.fraction()).not().to(x.type()));
    return PartMath.isAbove(size, 0).and(PartMath.isFinite(size)).select(exponent, x.constant(0));
  }
}
