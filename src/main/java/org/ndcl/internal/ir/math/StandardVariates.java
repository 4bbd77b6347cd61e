package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.bitsOf;
import static org.ndcl.internal.ir.math.FloatBits.either;
import static org.ndcl.internal.ir.math.FloatBits.flipSign;
import static org.ndcl.internal.ir.math.FloatBits.fractionBits;
import static org.ndcl.internal.ir.math.FloatBits.toReal;
import static org.ndcl.internal.ir.math.FloatBits.width;
import static org.ndcl.internal.ir.math.Formulas.isNegative;
import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.PartMath.squared;
import static org.ndcl.internal.ir.math.SplitConstant.HALF_PI;
import static org.ndcl.internal.ir.math.SplitConstant.LN_2;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;

/**
 * Turns unsigned random words into standard variates of their size, by the formulas of {@code
 * docs/random.md}. With no special case to meet, short series are faster than the general
 * functions.
 */
public final class StandardVariates {
  private StandardVariates() {}

  /** The top 24 or 53 bits as a fraction. */
  public static Term uniform(Term word) {
    int digits = fractionBits(word) + 1;
    Term top = signed(word.shiftRight(width(word) - digits));
    return real(top).times(Math.scalb(1.0, -digits));
  }

  /** -log(u), for u = (word + 1/2) / 2^width. */
  public static Term exponential(Term word) {
    Term u = real(word).plus(0.5).times(step(word));
    // Doubled this often, u is 1 + f, within a factor of √2 from 1.
    Term doublings = bitsOf(Math.sqrt(2), u).minus(u.toBits()).shiftRight(fractionBits(u));
    Term doubled = u.toBits().plus(doublings.shiftLeft(fractionBits(u))).fromBits();
    // Read as signed, the word is u - 1 with all the digits that u lost to rounding.
    Term belowOne = real(signed(word)).plus(0.5).times(step(word));
    Term f = isZero(doublings).select(belowOne, doubled.minus(1));
    // log(1 + f) = 2 atanh(s), and 2 s = f - f s.
    Term s = f.over(f.plus(2));
    Term z = squared(s);
    int terms = (int) either(word, 4, 10);
    Term series = z.times(2.0 / (2 * terms + 1));
    for (int n = terms - 1; n > 0; n--) {
      series = z.times(series.plus(2.0 / (2 * n + 1)));
    }
    return toReal(doublings, u).times(LN_2.value()).minus(f.minus(s.times(f.minus(series))));
  }

  /**
   * Two normals, by Box and Muller's transform of a word for the radius and one for the angle. An
   * angle's quadrant is its top bits, so the range reduction is exact.
   */
  public static List<Term> normals(Term radiusWord, Term angleWord) {
    Term radius = exponential(radiusWord).times(2).apply(Op.SQRT);
    Term turn = signed(angleWord);
    double quarter = Math.scalb(1.0, width(turn) - 2);
    Term quadrant = turn.plus(quarter / 2);
    Term sine = shortSine(real(turn.shiftLeft(2)).plus(2).times(HALF_PI.value() * step(turn)));
    Term cosine = sine.constant(1).minus(squared(sine)).apply(Op.SQRT);
    Term isOdd = isNegative(quadrant.shiftLeft(1));
    Term sign = bitsOf(-0.0, radius);
    return List.of(
        flipSign(radius.times(isOdd.select(sine, cosine)), quadrant.plus(quarter).and(sign)),
        flipSign(radius.times(isOdd.select(cosine, sine)), quadrant.and(sign)));
  }

  /** Taylor's series, for angles up to π/4. */
  private static Term shortSine(Term angle) {
    Term z = squared(angle);
    int terms = (int) either(angle, 4, 8);
    Term series = z.times(1.0 / (2 * terms * (2 * terms + 1)));
    for (int n = terms - 1; n > 0; n--) {
      series = z.times(1.0 / (2 * n * (2 * n + 1))).times(z.constant(1).minus(series));
    }
    return angle.minus(angle.times(series));
  }

  /** The distance between two words, as a fraction of their range. */
  private static double step(Term word) {
    return Math.scalb(1.0, -width(word));
  }

  private static Term signed(Term word) {
    return word.to(width(word) == Integer.SIZE ? DType.INT32 : DType.INT64);
  }

  private static Term real(Term integer) {
    return integer.to(width(integer) == Float.SIZE ? DType.FLOAT32 : DType.FLOAT64);
  }
}
