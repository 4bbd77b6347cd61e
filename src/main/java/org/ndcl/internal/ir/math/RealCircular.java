package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.flipSign;
import static org.ndcl.internal.ir.math.FloatBits.hasSignBit;
import static org.ndcl.internal.ir.math.FloatBits.oddAt;
import static org.ndcl.internal.ir.math.FloatBits.width;
import static org.ndcl.internal.ir.math.Formulas.isNegative;
import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.PartMath.choose;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.negate;
import static org.ndcl.internal.ir.math.PartMath.squared;
import static org.ndcl.internal.ir.math.SplitConstant.HALF_PI;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;

/** The circular functions and their inverses. */
final class RealCircular {
  private RealCircular() {}

  static Term sin(Term x) {
    return oddAt(x, ofAngle(Op.SIN, magnitude(x)));
  }

  static Term cos(Term x) {
    return ofAngle(Op.COS, magnitude(x));
  }

  static Term tan(Term x) {
    return oddAt(x, ofAngle(Op.TAN, magnitude(x)));
  }

  static Term asin(Term x) {
    Term arc = smallerArc(magnitude(x));
    Term rest = x.constant(HALF_PI.tail(x)).minus(arc).plus(HALF_PI.value());
    return oddAt(x, isAbove(magnitude(x), 0.5).select(rest, arc));
  }

  static Term acos(Term x) {
    Term isSteep = isAbove(magnitude(x), 0.5);
    Term arc = oddAt(x, smallerArc(magnitude(x)));
    Term turns = x.constant(1).minus(isSteep.select(oddAt(x, x.constant(1)), x.constant(0)));
    return HALF_PI.timesPlus(turns, isSteep.select(arc, negate(arc)));
  }

  static Term atan(Term x) {
    Term size = magnitude(x);
    Term isSteep = isAbove(size, 1);
    Term arc = shortArc(isSteep.select(x.constant(1).over(size), size));
    Term rest = x.constant(HALF_PI.tail(x)).minus(arc).plus(HALF_PI.value());
    Term isDiagonal = size.isEqual(x.constant(1));
    return oddAt(
        x, isDiagonal.selectRarely(x.constant(HALF_PI.value() / 2), isSteep.select(rest, arc)));
  }

  static Term atan2(Term y, Term x) {
    Term rise = magnitude(y);
    Term run = magnitude(x);
    Term isSteep = run.isLess(rise);
    Term slope = isSteep.select(run, rise).over(isSteep.select(rise, run));
    Term onDiagonal = choose(isZero(rise), 0, x.constant(HALF_PI.value() / 2));
    Term arc = rise.isEqual(run).selectRarely(onDiagonal, shortArc(slope));
    Term turns = choose(isSteep, 1, choose(hasSignBit(x), 2, x.constant(0)));
    return oddAt(y, HALF_PI.timesPlus(turns, oddAt(x, isSteep.select(negate(arc), arc))));
  }

  private static Term ofAngle(Op function, Term size) {
    return ReducedAngle.isFar(size)
        .selectRarely(
            ofReduced(function, ReducedAngle.far(size)),
            ofReduced(function, ReducedAngle.near(size)));
  }

  private static Term ofReduced(Op function, ReducedAngle angle) {
    Term r = angle.rest();
    Term z = squared(r);
    Term sine = r.times(z).fma(Series.SIN.at(z), r);
    Term cosine = z.fma(Series.COS.at(z), 1);
    Term quadrant = angle.quadrant();
    Term isOdd = isNegative(quadrant.shiftLeft(width(r) - 1));
    return switch (function) {
      case SIN -> flipSign(isOdd.select(cosine, sine), secondBit(quadrant));
      case COS -> flipSign(isOdd.select(sine, cosine), secondBit(quadrant.plus(1)));
      default -> isOdd.select(negate(cosine), sine).over(isOdd.select(sine, cosine));
    };
  }

  /** Moves the bit for a half turn to the place of the sign. */
  private static Term secondBit(Term quadrant) {
    return quadrant.and(quadrant.constant(2)).shiftLeft(width(quadrant) - 2);
  }

  /** Up to 1/2 the arcsine, and from there on the arccosine, by way of half the angle. */
  private static Term smallerArc(Term size) {
    Term isSteep = isAbove(size, 0.5);
    Term z = isSteep.select(size.fma(-0.5, 0.5), squared(size));
    Term t = isSteep.select(z.apply(Op.SQRT).times(2), size);
    return t.times(z).fma(Series.ASIN.at(z), t);
  }

  /** The arctangent of a slope from 0 to 1. */
  private static Term shortArc(Term slope) {
    Term z = squared(slope);
    return slope.times(z).fma(Series.ATAN.at(z), slope);
  }
}
