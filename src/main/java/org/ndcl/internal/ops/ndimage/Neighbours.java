package org.ndcl.internal.ops.ndimage;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.PadMode;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;

/**
 * The two elements of an axis between which a coordinate lies, as terms of a formula.
 *
 * @param lower the INT64 index of the element at or before the coordinate
 * @param upper that of the next
 * @param nearest whichever of them is nearer
 * @param fraction how far the coordinate is past the lower one
 * @param hasValue false where the result is 0
 */
record Neighbours(Term lower, Term upper, Term nearest, Term fraction, Term hasValue) {
  /** Coordinates are clamped to this, so that their indices fit INT64. */
  private static final double FARTHEST = 0x1p62;

  static Neighbours of(Term coordinate, Term length, PadMode mode) {
    Term limit = coordinate.constant(FARTHEST);
    Term clamped = coordinate.apply(Op.MINIMUM, limit).apply(Op.MAXIMUM, limit.apply(Op.NEGATE));
    Term floor = clamped.apply(Op.FLOOR);
    Term fraction = clamped.minus(floor);
    Term position = floor.to(DType.INT64);
    Term last = length.minus(1);
    Term lower = indexAt(position, length, mode);
    Term upper = indexAt(position.plus(1), length, mode);
    Term hasValue =
        switch (mode) {
          case CONSTANT ->
              coordinate
                  .constant(0)
                  .apply(Op.LESS_EQUAL, coordinate)
                  .and(clamped.apply(Op.CEIL).to(DType.INT64).isLess(length));
          case EDGE -> coordinate.isNan().not();
          default -> coordinate.apply(Op.ABS).isLess(limit);
        };
    // SciPy mirrors a coordinate and then rounds it up, but not within one step past the end.
    Term tied = mode == PadMode.WRAP ? upper : lower.apply(Op.MAXIMUM, upper);
    if (mode == PadMode.REFLECT) {
      tied = lower.isEqual(last).and(Formulas.isNegative(position).not()).select(upper, tied);
    }
    Term half = fraction.constant(0.5);
    Term nearest = fraction.isLess(half).select(lower, half.isLess(fraction).select(upper, tied));
    return new Neighbours(lower, upper, nearest, fraction, hasValue);
  }

  /**
   * The point at a fraction of the way from one value to another. Between equal values it is
   * exactly theirs, and at 0 it is the first even if the other is NaN or infinite.
   */
  static Value between(Value from, Value to, Term fraction) {
    List<Term> parts = new ArrayList<>(2);
    for (int i = 0; i < from.parts().size(); i++) {
      Term a = from.parts().get(i);
      Term b = to.parts().get(i);
      Term share = fraction.to(a.type());
      Term difference = b.minus(a);
      Term isFinite = difference.apply(Op.ABS).isLess(a.constant(Double.POSITIVE_INFINITY));
      Term weighted = a.times(share.constant(1).minus(share)).plus(b.times(share));
      Term rare = a.isEqual(b).or(Formulas.isZero(share)).select(a, weighted);
      parts.add(isFinite.not().selectRarely(rare, a.plus(share.times(difference))));
    }
    return Value.ofParts(parts);
  }

  /** As {@code StencilPlan.indexAt}, but a constant border counts as the edge. */
  private static Term indexAt(Term position, Term length, PadMode mode) {
    Term clamped =
        position.apply(Op.MAXIMUM, length.constant(0)).apply(Op.MINIMUM, length.minus(1));
    if (mode == PadMode.CONSTANT || mode == PadMode.EDGE) {
      return clamped;
    }
    Term period =
        switch (mode) {
          case WRAP -> length;
          case SYMMETRIC -> length.times(2);
          default -> length.times(2).minus(2).apply(Op.MAXIMUM, length.constant(1));
        };
    Term remainder = position.minus(position.over(period).times(period));
    Term index = Formulas.isNegative(remainder).select(remainder.plus(period), remainder);
    Term mirrored = period.minus(index).minus(mode == PadMode.SYMMETRIC ? 1 : 0);
    return position
        .apply(Op.NOT_EQUAL, clamped)
        .selectRarely(index.isLess(length).select(index, mirrored), position);
  }
}
