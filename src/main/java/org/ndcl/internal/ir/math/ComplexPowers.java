package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.PartMath.choose;
import static org.ndcl.internal.ir.math.PartMath.constant;
import static org.ndcl.internal.ir.math.PartMath.copySign;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.isInfinite;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.scale;
import static org.ndcl.internal.ir.math.PartMath.swap;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/** The square root and the powers of a complex number. */
final class ComplexPowers {
  /** NumPy multiplies out whole exponents below this magnitude, so (1+i)² is exactly 2i. */
  private static final int WHOLE_EXPONENT_LIMIT = 100;

  private ComplexPowers() {}

  static Value sqrt(Value z) {
    Value root = sqrtOfUpperHalf(z.real(), magnitude(z.imag()));
    return Value.complex(root.real(), copySign(root.imag(), z.imag()));
  }

  /** The root of x + iy for y ≥ 0. Its larger part comes from a sum that cannot cancel. */
  static Value sqrtOfUpperHalf(Term x, Term y) {
    Value z = Value.complex(magnitude(x), y);
    ComplexScaling scaling = ComplexScaling.of(z);
    Value scaled = scale(z, scaling.factor());
    Term larger =
        scale(scaled.real().plus(ComplexArithmetic.abs(scaled)), 0.5)
            .apply(Op.SQRT)
            .times(scaling.ofFactor(factor -> 1 / Math.sqrt(factor)));
    Term smaller = choose(isZero(larger), 0, y.over(larger.plus(larger)));
    Value root = Value.complex(larger, smaller);
    return choose(isInfinite(y), Value.complex(y, y), choose(isBelow(x, 0), swap(root), root));
  }

  static Value pow(Value base, Value exponent) {
    Term n = exponent.real();
    Term isSmallWhole =
        isZero(exponent.imag())
            .and(n.apply(Op.FLOOR).isEqual(n))
            .and(isBelow(magnitude(n), WHOLE_EXPONENT_LIMIT));
    Value product = repeatedProduct(base, magnitude(n));
    Value whole = choose(isBelow(n, 0), ComplexArithmetic.reciprocal(product), product);
    Term overflowed = ComplexArithmetic.isnan(whole).and(ComplexArithmetic.isfinite(base));
    Value general =
        ComplexExponentials.exp(ComplexArithmetic.multiply(exponent, ComplexLogarithms.log(base)));
    Value power = choose(isSmallWhole.and(overflowed.not()), whole, general);

    Term ofZero = choose(isAbove(n, 0), 0, n.constant(Double.NaN));
    return choose(
        ComplexArithmetic.equalsZero(exponent),
        constant(base, 1, 0),
        choose(ComplexArithmetic.equalsZero(base), Value.complex(ofZero, ofZero), power));
  }

  /** The products that {@link #pow} takes for a positive whole exponent, and no others. */
  static Value wholePower(Value base, int exponent) {
    int lowest = Integer.lowestOneBit(exponent);
    Value square = base;
    Value product = base;
    for (int weight = 2; weight <= exponent; weight *= 2) {
      square = ComplexArithmetic.square(square);
      if ((exponent & weight) != 0) {
        product = weight == lowest ? square : ComplexArithmetic.multiply(product, square);
      }
    }
    return choose(ComplexArithmetic.equalsZero(base), constant(base, 0, 0), product);
  }

  /** Squares and multiplies, for a whole count from 1 up to the limit. */
  private static Value repeatedProduct(Value base, Term count) {
    Term remaining = scale(count, 0.5).apply(Op.FLOOR);
    // The first factor is taken as it is, since multiplying an infinity by 1 + 0i would give NaN.
    Term started = remaining.plus(remaining).isLess(count);
    Value product = base;
    Value square = base;
    for (int weight = 2; weight < WHOLE_EXPONENT_LIMIT; weight *= 2) {
      Term half = scale(remaining, 0.5);
      remaining = half.apply(Op.FLOOR);
      Term bit = remaining.isLess(half);
      square = ComplexArithmetic.square(square);
      Value extended = choose(started, ComplexArithmetic.multiply(product, square), square);
      product = choose(bit, extended, product);
      started = started.or(bit);
    }
    return product;
  }
}
