package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.either;
import static org.ndcl.internal.ir.math.FloatBits.exponentBias;
import static org.ndcl.internal.ir.math.FloatBits.fractionBits;
import static org.ndcl.internal.ir.math.FloatBits.rounder;
import static org.ndcl.internal.ir.math.FloatBits.width;
import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.squared;
import static org.ndcl.internal.ir.math.SplitConstant.HALF_PI;

import java.math.BigInteger;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;

/**
 * An angle that is not negative, as some quarter turns and a rest of about π/4 at most.
 *
 * @param quadrant an integer whose lowest two bits count the quarter turns
 */
record ReducedAngle(Term quadrant, Term rest) {
  /** The first 1216 bits of 1 / (2π). */
  private static final String TURNS_PER_RADIAN =
      "28be60db9391054a7f09d5f47d4d377036d8a5664f10e4107f9458eaf7aef1586dc91b8e909374b8"
          + "01924bba827464873f877ac72c4a69cfba208d7d4baed1213a671c09ad17df904e64758e60d4ce7d"
          + "272117e2ef7e4a0ec7fe25fff7816603fbcbc462d6829b47db4d9fb3c9f2c26dd3d18fd9a797fa8b"
          + "5d49eeb1faf97c5ecf41ce7de294a4ba9afed7ec47e357421580cc11bf1edaea";

  /** The words of that constant that one angle needs, and one more to shift bits in from. */
  private static final int WINDOW = 4;

  /** Whether an angle is beyond {@link #near}. NaN is not. */
  static Term isFar(Term size) {
    return isAbove(size, Math.scalb(1.0, farExponent(size)));
  }

  /** Subtracts a multiple of π/2 in three pieces (Cody and Waite). */
  static ReducedAngle near(Term size) {
    Term sum = size.fma(1 / HALF_PI.value(), rounder(size));
    Term n = size.constant(rounder(size)).minus(sum);
    Term rest = n.fma(HALF_PI.tail(size), n.fma(HALF_PI.value(), size));
    double lastPiece = either(size, -0x1.ee59dap-50, -0x1.f1976b7ed8fbcp-110);
    return new ReducedAngle(sum.toBits(), n.fma(lastPiece, rest));
  }

  /**
   * Multiplies the angle's digits by those bits of 1 / (2π) that give neither whole turns nor
   * negligible parts of one (Payne and Hanek). The turns come out as a fraction of two words. No
   * number is so near a multiple of π/2 that those leave too few digits.
   */
  static ReducedAngle far(Term size) {
    int width = width(size);
    Term bits = size.toBits().to(Kind.bitsType(size.type()));
    double unit = Math.scalb(1.0, fractionBits(size));
    Term digits = bits.and(bits.constant(unit - 1)).or(bits.constant(unit));
    Term[] words =
        window(bits.shiftRight(fractionBits(size)).minus(exponentBias(size) + farExponent(size)));
    Term middle = digits.times(words[1]);
    Term low = middle.plus(multiplyHigh(digits, words[2]));
    Term carry = low.isLess(middle).to(bits.type());
    Term high = digits.times(words[0]).plus(multiplyHigh(digits, words[1])).plus(carry);
    DType signed = size.toBits().type();
    Term quadrant = high.shiftRight(width - 3).plus(1).shiftRight(1).to(signed);
    Term rest = radians(high.shiftLeft(2).to(signed), low.shiftRight(1).to(signed), size.type());
    // An infinite angle gives NaN.
    return new ReducedAngle(quadrant, rest.plus(size.minus(size)));
  }

  Term sineOfRest() {
    return rest.times(squared(rest)).fma(Series.SIN.at(squared(rest)), rest);
  }

  Term cosineOfRest() {
    return squared(rest).fma(Series.COS.at(squared(rest)), 1);
  }

  private static int farExponent(Term like) {
    return (int) either(like, 16, 30);
  }

  /** The angle of (head + 8 low / 2^width) / 2^width quarter turns. */
  private static Term radians(Term head, Term low, DType type) {
    int half = width(head) / 2;
    Term upper = head.shiftRight(half).to(type).times(Math.scalb(1.0, -half));
    Term lower = lowHalf(head).to(type).times(Math.scalb(1.0, -2 * half));
    Term turns = upper.plus(lower);
    Term tail = low.to(type).fma(Math.scalb(8.0, -4 * half), lower.minus(turns.minus(upper)));
    return HALF_PI.timesPlus(turns, tail.times(HALF_PI.value()));
  }

  /**
   * Three words of the constant, from the bit that an angle needs whose exponent is {@code place}
   * above the least far one. Each bit of the first word's number halves the candidates, so no table
   * in memory is needed.
   */
  private static Term[] window(Term place) {
    int width = width(place);
    int candidates = (int) either(place, 4, 16);
    Term[] words = constantWords(place, candidates + WINDOW - 1);
    for (int step = candidates / 2; step > 0; step /= 2) {
      Term stays = isZero(place.and(place.constant(step * width)));
      for (int i = 0; i < step + WINDOW - 1; i++) {
        words[i] = stays.select(words[i], words[i + step]);
      }
    }
    Term left = place.and(place.constant(width - 1));
    Term right = place.constant(width).minus(left);
    Term[] window = new Term[WINDOW - 1];
    for (int i = 0; i < window.length; i++) {
      // With an or, the compiler would make this a funnel shift, which Oclgrind lacks.
      window[i] =
          words[i].apply(Op.SHIFT_LEFT, left).plus(words[i + 1].apply(Op.SHIFT_RIGHT, right));
    }
    return window;
  }

  /** The turns that the last digit of the least far angle stands for, as words of a fraction. */
  private static Term[] constantWords(Term like, int count) {
    BigInteger turns =
        new BigInteger(TURNS_PER_RADIAN, 16).shiftRight(fractionBits(like) - farExponent(like));
    Term[] words = new Term[count];
    for (int i = 0; i < count; i++) {
      long word =
          turns.shiftRight(4 * TURNS_PER_RADIAN.length() - (i + 1) * width(like)).longValue();
      words[i] = like.constant(Scalar.ofInteger(word, true, like.type()));
    }
    return words;
  }

  /** The high word of the product of two unsigned words. */
  private static Term multiplyHigh(Term a, Term b) {
    int half = width(a) / 2;
    Term first =
        a.shiftRight(half).times(lowHalf(b)).plus(lowHalf(a).times(lowHalf(b)).shiftRight(half));
    Term second = lowHalf(a).times(b.shiftRight(half)).plus(lowHalf(first));
    return a.shiftRight(half)
        .times(b.shiftRight(half))
        .plus(first.shiftRight(half))
        .plus(second.shiftRight(half));
  }

  private static Term lowHalf(Term word) {
    return word.and(word.constant(Math.scalb(1.0, width(word) / 2) - 1));
  }
}
