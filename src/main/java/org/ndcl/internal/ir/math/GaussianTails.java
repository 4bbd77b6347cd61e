package org.ndcl.internal.ir.math;

import static org.ndcl.internal.ir.math.FloatBits.atMost;
import static org.ndcl.internal.ir.math.FloatBits.either;
import static org.ndcl.internal.ir.math.FloatBits.oddAt;
import static org.ndcl.internal.ir.math.Formulas.isNegative;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.negate;

import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;

/** The area under a tail of the Gaussian curve, and its inverse, in the scales of erf and ndtr. */
final class GaussianTails {
  private static final double ROOT_2 = Math.sqrt(2);

  private GaussianTails() {}

  static Term erfc(Term x) {
    Term size = atMost(magnitude(x), reach(x));
    Term tail = erfc(size, negate(size), size);
    return isNegative(x).select(x.constant(2).minus(tail), tail);
  }

  static Term ndtr(Term x) {
    Term size = atMost(magnitude(x), ROOT_2 * reach(x));
    Term tail = erfc(size.times(Math.sqrt(0.5)), size.times(-0.5), size).times(0.5);
    return isNegative(x).select(tail, x.constant(1).minus(tail));
  }

  static Term erfinv(Term y) {
    return erfinv(y, negate(y).fma(y, 1));
  }

  static Term ndtri(Term p) {
    Term quadruple = p.times(4);
    return erfinv(p.fma(2, -1), negate(p).fma(quadruple, quadruple)).times(ROOT_2);
  }

  /**
   * erfc(a) for an a that is not negative. Rounding -a^2 would cost hundreds of ulps in the far
   * tail, so it comes as the exact product of two factors.
   */
  private static Term erfc(Term a, Term factor, Term cofactor) {
    Term exponent = factor.times(cofactor);
    Term decay = RealExponentials.expOfSum(exponent, factor.fma(cofactor, negate(exponent)));
    Term u = a.over(a.plus(4));
    return u.times(SpecialSeries.ERFC.at(u)).fma(decay, decay).over(a.fma(2, 1));
  }

  /**
   * Takes 1 - y^2 too, which keeps its digits where y has rounded to ±1. The result is nearly
   * linear in the logarithm of that, and further out in the logarithm's root.
   */
  private static Term erfinv(Term y, Term complement) {
    Term w = negate(complement.apply(Op.LOG));
    Term v = atMost(w, either(y, 104, 745)).apply(Op.LOG);
    Term ratio =
        isAbove(v, 3.5)
            .select(SpecialSeries.ERFINV_FAR_TAIL.at(v), SpecialSeries.ERFINV_TAIL.at(v));
    Term tail = oddAt(y, w.apply(Op.SQRT).times(ratio));
    return isAbove(w, 6).selectRarely(tail, y.times(SpecialSeries.ERFINV.at(w)));
  }

  /** Beyond this, erfc has vanished. */
  private static double reach(Term like) {
    return either(like, 10.5, 28);
  }
}
