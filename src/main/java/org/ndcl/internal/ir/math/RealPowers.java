package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.bitsOf;
import static org.ndcl.internal.ir.math.FloatBits.either;
import static org.ndcl.internal.ir.math.FloatBits.hasSignBit;
import static org.ndcl.internal.ir.math.FloatBits.isOutside;
import static org.ndcl.internal.ir.math.FloatBits.oddAt;
import static org.ndcl.internal.ir.math.FloatBits.rounder;
import static org.ndcl.internal.ir.math.FloatBits.twoTo;
import static org.ndcl.internal.ir.math.Formulas.isNegative;
import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.PartMath.choose;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.isInfinite;
import static org.ndcl.internal.ir.math.PartMath.isSingle;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.negate;
import static org.ndcl.internal.ir.math.PartMath.squared;
import static org.ndcl.internal.ir.math.SplitConstant.LN_2;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;

/** Powers, cube roots and the length of a vector of two. */
final class RealPowers {
  private static final SplitConstant TWO_THIRDS = new SplitConstant(2.0 / 3, 0x1.5555555555555p-55);
  private static final double THIRD = 1.0 / 3;
  private static final double CUBE_ROOT_OF_2 = 1.259921;

  /** A number, and what its rounding has lost. */
  record Sum(Term head, Term tail) {
    /** Keeps what this addition loses too (Knuth's two-sum). */
    Sum plus(Term addend) {
      Term sum = head.plus(addend);
      Term added = sum.minus(head);
      return new Sum(sum, tail.plus(head.minus(sum.minus(added)).plus(addend.minus(added))));
    }

    Sum times(Term factor) {
      Term product = factor.times(head);
      return new Sum(product, factor.fma(tail, factor.fma(head, negate(product))));
    }
  }

  private RealPowers() {}

  /** As in C: 1 to any power is 1, and so is any number to the power 0, and -1 to ±∞. */
  static Term pow(Term x, Term y) {
    Sum product = preciseLog(magnitude(x)).times(y);
    Term power = RealExponentials.expOfSum(product.head, product.tail);
    // A product of 0 and infinity or NaN comes only from the arguments that give 1.
    Term isSpecial = hasSignBit(x).or(product.head.isNan());
    Term isWhole = isWhole(y);
    Term signed = isWhole.and(isWhole(y.times(0.5)).not()).select(oddAt(x, power), power);
    Term isComplex = isNegative(x).and(isAbove(x, Double.NEGATIVE_INFINITY)).and(isWhole.not());
    Term isOne =
        isZero(y).or(x.isEqual(x.constant(1))).or(x.isEqual(x.constant(-1)).and(isInfinite(y)));
    return isSpecial.selectRarely(choose(isOne, 1, choose(isComplex, Double.NaN, signed)), power);
  }

  /** Newton's method, first for the reciprocal of the root, which takes no division. */
  static Term cbrt(Term x) {
    Term size = magnitude(x);
    SplitExponent split = SplitExponent.of(size);
    Term sum = split.exponent().fma(THIRD, rounder(x));
    Term left = sum.minus(rounder(x)).fma(-3, split.exponent());
    Term m = split.fraction().plus(1).times(toThe(left, 2));
    Term r = Series.CBRT.at(split.fraction()).times(toThe(left, 1 / CUBE_ROOT_OF_2));
    if (!isSingle(x)) {
      r = r.times(THIRD).fma(m.times(r).fma(negate(squared(r)), 1), r);
    }
    Term rough = m.times(r).times(r);
    Term square = squared(rough);
    Term residue =
        rough.fma(rough, negate(square)).fma(negate(rough), negate(square).fma(rough, m));
    Term scale = twoTo(sum.toBits().minus(bitsOf(rounder(x), x)));
    Term root = oddAt(x, residue.fma(squared(r).times(THIRD), rough).times(scale));
    Term hasRoot = isAbove(size, 0).and(isBelow(size, Double.POSITIVE_INFINITY));
    return SplitExponent.isAbnormal(size).selectRarely(hasRoot.select(root, x), root);
  }

  /** Scaling by a power of two keeps the squares in range, and loses nothing that would count. */
  static Term hypot(Term x, Term y) {
    double limit = either(x, 0x1p50, 0x1p400);
    double up = either(x, 0x1p100, 0x1p700);
    Term sum = magnitude(x).plus(magnitude(y));
    Term isExtreme = isOutside(sum, 1 / limit, limit);
    Term isSmall = isBelow(sum, 1);
    Term scale = isExtreme.selectRarely(choose(isSmall, up, x.constant(1 / up)), x.constant(1));
    Term back = isExtreme.selectRarely(choose(isSmall, 1 / up, x.constant(up)), x.constant(1));
    Term length = squared(x.times(scale)).plus(squared(y.times(scale))).apply(Op.SQRT).times(back);
    return isExtreme.selectRarely(
        choose(isInfinite(x).or(isInfinite(y)), Double.POSITIVE_INFINITY, length), length);
  }

  /**
   * The logarithm to more than the type's precision, since pow multiplies its error by up to 750.
   * Each name that ends in Tail holds what the rounding of the name before it has lost.
   */
  static Sum preciseLog(Term x) {
    SplitExponent split = SplitExponent.of(x);
    Term e = split.exponent();
    Term f = split.fraction();
    Term inverse = x.constant(1).over(f.plus(2));
    Term s = f.times(inverse);
    Term ratioTail = negate(s).fma(f, s.fma(-2, f)).times(inverse);
    Term z = squared(s);
    Term cube = z.times(s);
    Term cubeTail = s.fma(s, negate(z)).fma(s, z.fma(s, negate(cube)));
    Term near = cube.fma(TWO_THIRDS.value(), s.times(2));
    Term nearTail = cube.fma(TWO_THIRDS.value(), s.times(2).minus(near));
    Term tails = cubeTail.fma(TWO_THIRDS.value(), z.fma(2, 2).fma(ratioTail, nearTail));
    Term rest = cube.fma(z.fma(Series.POW.at(z), TWO_THIRDS.tail(x)), tails);
    Term far = e.times(LN_2.value());
    Term farTail = e.fma(LN_2.tail(x), e.fma(LN_2.value(), negate(far)));
    Term sum = far.plus(near);
    Term sumTail = far.minus(sum).plus(near).plus(farTail).plus(rest);
    Term head = sum.plus(sumTail);
    return new Sum(RealLogarithms.orLimit(x, head), sum.minus(head).plus(sumTail));
  }

  static Term isWhole(Term x) {
    return x.apply(Op.TRUNC).isEqual(x);
  }

  /** The base to an exponent of -1, 0 or 1, by the parabola through those three powers. */
  private static Term toThe(Term exponent, double base) {
    return exponent.fma((base + 1 / base) / 2 - 1, (base - 1 / base) / 2).fma(exponent, 1);
  }
}
