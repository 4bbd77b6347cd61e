package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.isSingle;
import static org.ndcl.internal.ir.math.PartMath.scale;
import static org.ndcl.internal.ir.math.PartMath.squared;

import java.util.List;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/** The natural logarithm of a complex number: log(z) and log(1 + z). */
final class ComplexLogarithms {
  private ComplexLogarithms() {}

  static Value log(Value z) {
    return log(z, sumWithSquares(z.real().constant(-1), z));
  }

  static Value log1p(Value z) {
    Term x = z.real();
    return log(Value.complex(x.plus(x.constant(1)), z.imag()), sumWithSquares(x.plus(x), z));
  }

  /**
   * log(z), given {@code excess} = |z|² - 1. Near the unit circle it uses that, because rounding
   * |z| would lose the result.
   */
  private static Value log(Value z, Term excess) {
    ComplexScaling scaling = ComplexScaling.of(z);
    Term modulus = ComplexArithmetic.abs(scale(z, scaling.factor()));
    Term far = modulus.apply(Op.LOG).minus(scaling.ofFactor(StrictMath::log));
    Term near = scale(excess.apply(Op.LOG1P), 0.5);
    Term isNear = isAbove(modulus, 0.625).and(isBelow(modulus, 2));
    return Value.complex(isNear.select(near, far), z.imag().apply(Op.ATAN2, z.real()));
  }

  /** Adds |z|² to a term and rounds only the total, as the two may all but cancel. */
  private static Term sumWithSquares(Term start, Value z) {
    Rounded realSquare = Rounded.square(z.real());
    Rounded imagSquare = Rounded.square(z.imag());
    Rounded partial = Rounded.sum(start, realSquare.value());
    Rounded total = Rounded.sum(partial.value(), imagSquare.value());
    // The rounding errors can cancel too, so they are also added with two-sum.
    Term sum = total.value();
    Term lost = total.error();
    for (Rounded step : List.of(partial, realSquare, imagSquare)) {
      Rounded corrected = Rounded.sum(sum, step.error());
      sum = corrected.value();
      lost = lost.plus(corrected.error());
    }
    return sum.plus(lost);
  }

  /** The rounded result of one operation, and its exact rounding error. */
  private record Rounded(Term value, Term error) {
    /** Knuth's two-sum. */
    static Rounded sum(Term a, Term b) {
      Term sum = a.plus(b);
      Term shareOfB = sum.minus(a);
      return new Rounded(sum, a.minus(sum.minus(shareOfB)).plus(b.minus(shareOfB)));
    }

    /** Dekker's product: halves of the significand multiply without rounding. */
    static Rounded square(Term x) {
      Term spread = scale(x, isSingle(x) ? 0x1p12 + 1 : 0x1p27 + 1);
      Term high = spread.minus(spread.minus(x));
      Term low = x.minus(high);
      Term square = squared(x);
      return new Rounded(
          square, squared(high).minus(square).plus(high.plus(high).times(low)).plus(squared(low)));
    }
  }
}
