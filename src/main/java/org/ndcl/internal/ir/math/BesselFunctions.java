package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.atMost;
import static org.ndcl.internal.ir.math.PartMath.copySign;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.squared;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;

/** The modified Bessel functions of the first kind, of orders 0 and 1. */
final class BesselFunctions {
  /** Where the series in x^2 gives way to the one in 1 / x. */
  private static final double FAR = 8;

  /** Both functions have overflowed here. */
  private static final double REACH = 720;

  private BesselFunctions() {}

  static Term i0(Term x) {
    Term z = squared(x);
    return isAbove(magnitude(x), FAR)
        .selectRarely(far(x, SpecialSeries.I0_FAR), z.fma(SpecialSeries.I0.at(z), 1));
  }

  /** The slope of {@link #i0}. It uses no bits, so it can be differentiated in turn. */
  static Term i1(Term x) {
    return isAbove(magnitude(x), FAR)
        .selectRarely(
            copySign(far(x, SpecialSeries.I1_FAR), x), x.times(SpecialSeries.I1.at(squared(x))));
  }

  /** The exponential comes in two factors, since it overflows before the result does. */
  private static Term far(Term x, Polynomial series) {
    Term size = atMost(magnitude(x), REACH);
    Term root = size.times(0.5).apply(Op.EXP);
    return series.at(x.constant(1).over(size)).over(size.apply(Op.SQRT)).times(root).times(root);
  }
}
