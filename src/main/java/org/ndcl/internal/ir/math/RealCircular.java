package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.atMost;
import static org.ndcl.internal.ir.math.FloatBits.flipSign;
import static org.ndcl.internal.ir.math.FloatBits.hasSignBit;
import static org.ndcl.internal.ir.math.FloatBits.oddAt;
import static org.ndcl.internal.ir.math.FloatBits.rounder;
import static org.ndcl.internal.ir.math.FloatBits.stepAt;
import static org.ndcl.internal.ir.math.FloatBits.width;
import static org.ndcl.internal.ir.math.Formulas.isZero;
import static org.ndcl.internal.ir.math.PartMath.choose;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.negate;
import static org.ndcl.internal.ir.math.PartMath.squared;
import static org.ndcl.internal.ir.math.SplitConstant.HALF_PI;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;

/** The circular functions and their inverses. */
final class RealCircular {
  private RealCircular() {}

  static Term sin(Term x) {
    Term size = magnitude(x);
    ReducedAngle near = ReducedAngle.near(size);
    Term far = size.apply(Op.FAR_SINE, x.constant(0));
    return oddAt(x, ReducedAngle.isFar(size).selectRarely(far, sine(near, near.quadrant())));
  }

  static Term cos(Term x) {
    Term size = magnitude(x);
    ReducedAngle near = ReducedAngle.near(size);
    Term far = size.apply(Op.FAR_SINE, x.constant(1));
    return ReducedAngle.isFar(size).selectRarely(far, sine(near, near.quadrant().plus(1)));
  }

  static Term tan(Term x) {
    Term size = magnitude(x);
    ReducedAngle near = ReducedAngle.near(size);
    Term isOdd = isOdd(near.quadrant());
    Term dividend = isOdd.select(negate(near.cosineOfRest()), near.sineOfRest());
    Term usual = dividend.over(isOdd.select(near.sineOfRest(), near.cosineOfRest()));
    Term far = size.apply(Op.FAR_SINE, x.constant(0)).over(size.apply(Op.FAR_SINE, x.constant(1)));
    return oddAt(x, ReducedAngle.isFar(size).selectRarely(far, usual));
  }

  static Term farSine(Term size, Term quarterTurns) {
    ReducedAngle far = ReducedAngle.far(size);
    return sine(far, far.quadrant().plus(quarterTurns.plus(rounder(size)).toBits()));
  }

  static Term asin(Term x) {
    Term isSteep = stepAt(magnitude(x), 0.5);
    return oddAt(x, turned(shortArcsine(magnitude(x)), isSteep.fma(-3, 1), isSteep));
  }

  static Term acos(Term x) {
    Term isSteep = stepAt(magnitude(x), 0.5);
    Term turns = x.constant(1).minus(oddAt(x, isSteep));
    return turned(shortArcsine(magnitude(x)), oddAt(x, isSteep.fma(3, -1)), turns);
  }

  static Term atan(Term x) {
    Term size = magnitude(x);
    Term isSteep = stepAt(size, 1);
    Term slope = atMost(size, 1).times(atMost(x.constant(1).over(size), 1));
    Term angle = turned(shortArctangent(slope), isSteep.fma(-2, 1), isSteep);
    Term isDiagonal = size.isEqual(x.constant(1));
    return oddAt(x, isDiagonal.selectRarely(x.constant(HALF_PI.value() / 2), angle));
  }

  static Term atan2(Term y, Term x) {
    Term rise = magnitude(y);
    Term run = magnitude(x);
    Term isSteep = run.isLess(rise);
    Term slope = isSteep.select(run, rise).over(isSteep.select(rise, run));
    Term onDiagonal = choose(isZero(rise), 0, x.constant(HALF_PI.value() / 2));
    Term arc = rise.isEqual(run).selectRarely(onDiagonal, shortArctangent(slope));
    Term turns = choose(isSteep, 1, choose(hasSignBit(x), 2, x.constant(0)));
    return oddAt(y, HALF_PI.timesPlus(turns, oddAt(x, isSteep.select(negate(arc), arc))));
  }

  /** The sine of an angle's rest plus some quarter turns. */
  private static Term sine(ReducedAngle angle, Term quadrant) {
    Term halfTurn = quadrant.and(quadrant.constant(2)).shiftLeft(width(quadrant) - 2);
    return flipSign(isOdd(quadrant).select(angle.cosineOfRest(), angle.sineOfRest()), halfTurn);
  }

  private static Term isOdd(Term integer) {
    return integer.and(integer.constant(1)).to(DType.BOOL);
  }

  /** A multiple of an arc, advanced by some quarter turns. */
  private static Term turned(Term arc, Term multiple, Term turns) {
    return turns.fma(HALF_PI.value(), arc.fma(multiple, turns.times(HALF_PI.tail(arc))));
  }

  /** Up to 1/2 the arcsine, and from there on half the arccosine. */
  private static Term shortArcsine(Term size) {
    Term low = atMost(size, 0.5);
    Term sine = low.times(atMost(size.fma(-2, 2).apply(Op.SQRT), 1));
    // The square of that sine, without waiting for the root.
    Term z = size.minus(low).fma(-0.5, squared(low));
    return sine.times(z).fma(Series.ASIN.at(z), sine);
  }

  /** The arctangent of a slope from 0 to 1. */
  private static Term shortArctangent(Term slope) {
    Term z = squared(slope);
    return slope.times(z).fma(Series.ATAN.at(z), slope);
  }
}
