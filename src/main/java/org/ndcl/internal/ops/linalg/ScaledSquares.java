package org.ndcl.internal.ops.linalg;

import static org.ndcl.internal.ir.math.PartMath.choose;
import static org.ndcl.internal.ir.math.PartMath.isAbove;
import static org.ndcl.internal.ir.math.PartMath.isBelow;
import static org.ndcl.internal.ir.math.PartMath.isSingle;
import static org.ndcl.internal.ir.math.PartMath.magnitude;
import static org.ndcl.internal.ir.math.PartMath.scale;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.ir.math.PartMath;

/**
 * Blue's algorithm for the Euclidean norm, which neither overflows nor underflows and takes one
 * pass. Tiny, medium and huge elements have a sum of squares each, and the outer two are scaled
 * towards the middle.
 */
final class ScaledSquares {
  private ScaledSquares() {}

  /** What an element adds to the three sums. NaN counts as medium. */
  static List<Term> of(Value element) {
    Term size = magnitude(element.real());
    if (element.isComplex()) {
      size = size.plus(magnitude(element.imag()));
    }
    // The squares of 2^40 medium elements still have a finite sum.
    double limit = isSingle(size) ? 0x1p43 : 0x1p480;
    Term isTiny = isBelow(size, 1 / limit);
    Term isHuge = isAbove(size, limit);
    Term factor = choose(isTiny, growth(size), choose(isHuge, 1 / growth(size), size.constant(1)));
    Term square =
        element.parts().stream()
            .map(part -> PartMath.squared(part.times(factor)))
            .reduce(Term::plus)
            .orElseThrow();
    Term zero = size.constant(0);
    return List.of(
        isTiny.select(square, zero),
        isTiny.select(zero, isHuge.select(zero, square)),
        isHuge.select(square, zero));
  }

  /** The length, from the largest sum that is not zero and the one below it. */
  static Term root(Term tiny, Term medium, Term huge) {
    double growth = growth(tiny);
    Term hasHuge = isAbove(huge, 0);
    Term onlyTiny = Formulas.isZero(medium);
    Term sum =
        hasHuge.select(huge.plus(shrunk(medium)), onlyTiny.select(tiny, medium.plus(shrunk(tiny))));
    Term factor = choose(hasHuge, growth, choose(onlyTiny, 1 / growth, sum.constant(1)));
    return sum.apply(Op.SQRT).times(factor);
  }

  /** Whether a plain sum of squares did not overflow, and dwarfs all that may have underflowed. */
  static Term isAccurateWithoutScaling(Term sum) {
    return isAbove(sum, leastAccurateSum(isSingle(sum))).and(PartMath.isFinite(sum));
  }

  static boolean isAccurateWithoutScaling(double sum, DType type) {
    return sum > leastAccurateSum(type == DType.FLOAT32) && Double.isFinite(sum);
  }

  private static double leastAccurateSum(boolean isSingle) {
    return isSingle ? 0x1p-80 : 0x1p-900;
  }

  /** A sum in the units of the next larger one. */
  private static Term shrunk(Term sum) {
    return scale(scale(sum, 1 / growth(sum)), 1 / growth(sum));
  }

  /** The scale factor, which gives the smallest subnormal number a normal square. */
  private static double growth(Term x) {
    return isSingle(x) ? 0x1p86 : 0x1p600;
  }
}
