package org.ndcl.internal.ops.random;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Distribution.Continuous;
import org.ndcl.internal.backend.Distribution.Discrete;
import org.ndcl.internal.backend.Distribution.Law;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Reducer;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.reduce.ReductionCall;
import org.ndcl.internal.ops.reduce.Scans;
import org.ndcl.internal.ops.sort.Searching;
import org.ndcl.internal.ops.sort.Sorting;

/**
 * A checked vector of probabilities, and the indices that are drawn by it.
 *
 * @param values FLOAT32 or FLOAT64
 * @param possible how many are not 0
 */
record Probabilities(Tensor values, long possible) {
  private static final String FUNCTION = "choice";

  /** A probability of 1 as an integer, with room for a sum that is a little more. */
  private static final double CERTAIN = 0x1p62;

  /**
   * Scales the exponential times, so that dividing one by the least positive probability stays
   * finite.
   */
  private static final double TIME_SCALE = 0x1p-64;

  /** As in NumPy, the sum may be off by the root of the dtype's epsilon. */
  static Probabilities of(Tensor p, long items, Temporaries owner) {
    if (Kind.isComplex(p.dtype()) || !p.shape().equals(Shape.of(items))) {
      throw error(
          "p is %s %s; it must be a real vector, with one probability for each of the %s items"
              .formatted(p.dtype(), p.shape(), items));
    }
    DType given = Kind.isFloating(p.dtype()) ? p.dtype() : DType.FLOAT32;
    Tensor values = owner.dense(p, Formulas.arithmeticType(given));
    try (ReductionCall reduction = new ReductionCall(FUNCTION, values, Axes.ALL)) {
      List<Tensor> summary = reduction.fold(summary(values.dtype()), in -> entry(in[0].real()));
      double least = ElementReads.getDouble(summary.get(0));
      if (least < 0 || Double.isNaN(least)) {
        throw error("p holds " + least + "; a probability must be 0 or more");
      }
      double sum = ElementReads.getDouble(summary.get(1));
      if (Math.abs(sum - 1) > Math.sqrt(DataTypes.finfo(given).eps())) {
        throw error("p adds up to " + sum + ", not 1; divide it by its sum");
      }
      return new Probabilities(values, ElementReads.getLong(summary.get(2)));
    }
  }

  /**
   * A vector of independent draws. The running sums are of integers, so they are the same on every
   * device, and an item of probability 0 has an empty interval among them.
   */
  Tensor draw(Philox source, long count, Temporaries owner) {
    Tensor weights =
        owner.derive(
            FUNCTION,
            DType.INT64,
            in -> in[0].times(in[0].constant(CERTAIN)).to(DType.INT64),
            values);
    Tensor ends = owner.own(Scans.cumulativeSum(weights, Axes.of(0), null, Initial.EXCLUDED));
    Discrete range = new Discrete(0, ElementReads.getLong(ends, ends.size() - 1));
    Tensor points = Variates.drawLike(values, source, range, DType.INT64, Shape.of(count), owner);
    return owner.own(Searching.searchsorted(ends, points, SearchSide.RIGHT));
  }

  /**
   * A vector of different indices. Each item arrives after an exponential time, at the rate of its
   * probability, which orders them as successive draws would (Efraimidis and Spirakis, 2006).
   */
  Tensor drawDistinct(Philox source, long count, Temporaries owner) {
    if (count > possible) {
      throw error(
          "p gives a chance to %s items, too few for %s different ones; draw fewer, or with replacement"
              .formatted(possible, count));
    }
    Continuous waits = new Continuous(Law.EXPONENTIAL, 0, TIME_SCALE);
    Tensor arrivals =
        owner.derive(
            FUNCTION,
            values.dtype(),
            // An item whose probability is -0 must come last too.
            in -> in[0].over(in[1].apply(Op.ABS)),
            Variates.drawLike(values, source, waits, values.dtype(), values.shape(), owner),
            values);
    return owner.slice(Sorting.orderOf(arrivals, owner), 0, 0, count);
  }

  /** The least of 0 and the values, their sum, and the number of positive ones. */
  private static Reducer summary(DType type) {
    Scalar zero = Scalar.ofComplex(0, 0, type);
    return Reducer.of(
        List.of(zero, zero, Scalar.ofLong(0)),
        (a, b) ->
            List.of(
                a.get(0).apply(Op.MINIMUM, b.get(0)),
                a.get(1).plus(b.get(1)),
                a.get(2).plus(b.get(2))));
  }

  private static List<Term> entry(Term value) {
    return List.of(value, value, value.constant(0).isLess(value).to(DType.INT64));
  }

  private static IllegalArgumentException error(String problem) {
    return new IllegalArgumentException(FUNCTION + ": " + problem);
  }
}
