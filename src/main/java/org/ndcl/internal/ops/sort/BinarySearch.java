package org.ndcl.internal.ops.sort;

import org.ndcl.core.SearchSide;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Table;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.elementwise.Comparisons;

/**
 * Searches a sorted vector inside a formula. The steps are written out and have no branch, so that
 * many searches run side by side and their loads overlap.
 *
 * <p>It is a record so that the formulas that hold one are cached.
 */
public record BinarySearch(int steps, SearchSide side) {
  /**
   * The number of steps is rounded up to a multiple of this, so that few kernels serve all lengths.
   */
  private static final int STEP_GRANULE = 4;

  /** A search of a vector of so many elements. */
  public static BinarySearch of(long length, SearchSide side) {
    int needed = Long.SIZE - Long.numberOfLeadingZeros(length);
    return new BinarySearch((needed + STEP_GRANULE - 1) / STEP_GRANULE * STEP_GRANULE, side);
  }

  /**
   * Checks that the device has the dtype of the comparison: wide integers compare with
   * floating-point values in FLOAT64.
   */
  static void requireComparable(Tensor table, Tensor values) {
    if (Kind.isFloating(table.dtype()) || Kind.isFloating(values.dtype())) {
      Tensor.requireSupport(table.backend(), Promotion.promote(table.dtype(), values.dtype()));
    }
  }

  /** How many elements of a contiguous table come before the value's place. */
  public Term place(Table sorted, Term length, Value value) {
    // The last element that is known to come before. A table gives its last for all past its end.
    Term last = length.constant(-1);
    for (int step = steps - 1; step >= 0; step--) {
      Term probe = last.plus(last.constant(Scalar.ofLong(1L << step)));
      Value element = sorted.at(probe);
      Term isBefore =
          side == SearchSide.LEFT ? precedes(element, value) : precedes(value, element).not();
      last = isBefore.select(probe, last);
    }
    return last.plus(last.constant(1)).apply(Op.MINIMUM, length);
  }

  /** The order of {@code sort}, for values of any two types. */
  private static Term precedes(Value one, Value other) {
    Value a = Comparisons.comparable(one, other);
    Value b = Comparisons.comparable(other, one);
    if (!a.isComplex()) {
      return precedes(a.real(), b.real());
    }

    Term rankOfA = Sorting.nanClass(a);
    Term rankOfB = Sorting.nanClass(b);
    Term byImag = b.real().isLess(a.real()).not().and(a.imag().isLess(b.imag()));
    Term withinRank = a.real().isLess(b.real()).or(byImag);
    return rankOfA.isLess(rankOfB).or(rankOfA.isEqual(rankOfB).and(withinRank));
  }

  private static Term precedes(Term a, Term b) {
    return Formulas.isFloat(a) ? a.isLess(b).or(b.isNan().and(a.isEqual(a))) : a.isLess(b);
  }
}
