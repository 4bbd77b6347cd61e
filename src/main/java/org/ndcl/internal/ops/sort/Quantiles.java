package org.ndcl.internal.ops.sort;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.QuantileMethod;
import org.ndcl.core.Shape;
import org.ndcl.core.SortDirection;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.AxisLists;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Rearranging;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.elementwise.FloatingPoint;
import org.ndcl.internal.ops.elementwise.Logic;
import org.ndcl.internal.ops.elementwise.WhereAndClip;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.ops.reduce.Moments;
import org.ndcl.internal.ops.reduce.Sums;

/**
 * Medians and quantiles, read from a partitioned copy if there is one to a row, else a sorted one.
 */
public final class Quantiles {
  /** Shorter rows, and smaller matrices, sort as quickly. */
  private static final long MIN_PARTITIONED_LENGTH = 1024;

  private static final long MIN_PARTITIONED_SIZE = 1 << 12;

  private final String function;
  private final Temporaries temporaries;

  /** A matrix with one row for each result, of the elements that go into it. */
  private final Tensor rows;

  /** Unless NaN counts as an element, how many others each row has. */
  private final @Nullable Tensor counts;

  private final long count;
  private final long[] resultLengths;

  private Quantiles(
      String function, Tensor x, Axes axes, boolean skipsNan, Temporaries temporaries) {
    int[] reduced = AxisLists.normalize(function, axes.toArray(x.ndim()), x.ndim());
    long reducedSet = AxisLists.toSet(reduced);
    Shape shape = x.shape();
    this.function = function;
    this.temporaries = temporaries;
    long length = Rearranging.select(x.layout(), reduced).size();
    this.resultLengths = new long[axes.isKept() ? x.ndim() : x.ndim() - reduced.length];
    // The reduced axes go last, and both groups keep their order.
    int[] order = new int[x.ndim()];
    for (int axis = 0, kept = 0, last = x.ndim() - reduced.length; axis < x.ndim(); axis++) {
      boolean isReduced = AxisLists.contains(reducedSet, axis);
      if (axes.isKept() || !isReduced) {
        resultLengths[axes.isKept() ? axis : kept] = isReduced ? 1 : shape.get(axis);
      }
      order[isReduced ? last++ : kept++] = axis;
    }
    Tensor moved = temporaries.view(x, Rearranging.select(x.layout(), order));
    long results = Shape.of(resultLengths).size();
    DType dtype = x.dtype();
    // No elements give what NaNs alone do.
    this.rows =
        skipsNan && length == 0
            ? temporaries.filled(
                x,
                Shape.of(results, 1),
                Scalar.ofComplex(Double.NaN, 0, Kind.isFloating(dtype) ? dtype : DType.FLOAT64))
            : temporaries.reshape(moved, results, length);
    this.count = rows.shape().get(1);
    this.counts =
        skipsNan && Kind.isFloating(rows.dtype()) ? countNumbers(rows, temporaries) : null;
  }

  private static Tensor countNumbers(Tensor rows, Temporaries owner) {
    Tensor isNumber = owner.own(Comparisons.EQUAL.apply(rows, rows));
    return owner.own(Sums.countNonzero(isNumber, Axes.of(1)));
  }

  public static Tensor median(Tensor x, Axes axes) {
    try (Temporaries temporaries = new Temporaries()) {
      return new Quantiles("median", x, axes, /* skipsNan= */ false, temporaries).median();
    }
  }

  public static Tensor nanmedian(Tensor x, Axes axes) {
    try (Temporaries temporaries = new Temporaries()) {
      Quantiles quantiles = new Quantiles("nanmedian", x, axes, /* skipsNan= */ true, temporaries);
      return quantiles.counts == null
          ? quantiles.median()
          : quantiles.medianOfFirst(quantiles.counts);
    }
  }

  private Tensor medianOfFirst(Tensor lengths) {
    Tensor middles =
        temporaries.derive(
            function,
            DType.INT64,
            in -> in[0].plus(in[1]).minus(1).apply(Op.MAXIMUM, in[0].constant(0)).shiftRight(1),
            lengths,
            temporaries.reshape(temporaries.counting(rows, 2), 2, 1));
    Tensor pair = at(sorted(), 0, middles);
    // The sum of a huge element with itself would overflow.
    Tensor isOdd = temporaries.own(Logic.BITWISE_AND.apply(lengths, 1));
    Tensor mean = temporaries.own(Moments.mean(pair, Axes.of(0)));
    return result(temporaries.own(WhereAndClip.WHERE.apply(isOdd, row(pair, 0), mean)), Shape.of());
  }

  private Tensor median() {
    Tensor sorted = sortedFrom((count - 1) / 2);
    Tensor middle = temporaries.slice(sorted, 0, 0, Math.min(2 - count % 2, count));
    Tensor mean = temporaries.own(Moments.mean(middle, Axes.of(0)));
    return result(count == 0 ? mean : unlessNan(sorted, mean), Shape.of());
  }

  /** The functions that take a {@code q}. */
  public enum Form {
    QUANTILE("quantile", 1, false),
    PERCENTILE("percentile", 100, false),
    NAN_QUANTILE("nanquantile", 1, true),
    NAN_PERCENTILE("nanpercentile", 100, true);

    private final String function;

    /** The {@code q} of the largest element. */
    private final int whole;

    private final boolean skipsNan;

    Form(String function, int whole, boolean skipsNan) {
      this.function = function;
      this.whole = whole;
      this.skipsNan = skipsNan;
    }

    public Tensor of(Tensor x, Object q, Axes axes, QuantileMethod method) {
      try (Temporaries owner = new Temporaries()) {
        Object fractions = Ranks.fractions(function, x, q, whole, owner);
        return new Quantiles(function, x, axes, skipsNan, owner)
            .quantile(x.shape(), fractions, method);
      }
    }
  }

  private Tensor quantile(Shape shape, Object q, QuantileMethod method) {
    DType dtype = rows.dtype();
    Searching.requireReal(function, "the elements", rows);
    if (count == 0) {
      throw new IllegalArgumentException(
          function + ": an axis of length 0 in shape " + shape + " has no element to give");
    }
    Ranks ranks = Ranks.of(function, rows, counts, q, method, temporaries);
    Views.requireDimensions(function, ranks.shape().ndim() + resultLengths.length);
    Ranks.Blend blend = ranks.blend();
    if (blend != null && dtype == DType.BOOL) {
      throw new IllegalArgumentException(
          function + ": nothing lies between two BOOL values; use astype, or LOWER or HIGHER");
    }
    long first = ranks.lower() instanceof Scalar rank ? rank.real() : 0;
    Tensor sorted = ranks.lower() instanceof Scalar ? sortedFrom(first) : sorted();
    Tensor picked = at(sorted, first, ranks.lower());
    if (blend != null) {
      picked =
          derive(
              blend.dtype(),
              in -> Value.of(interpolate(in, blend.dtype())),
              picked,
              at(sorted, first, blend.upper()),
              blend.weight());
    }
    return result(counts == null ? unlessNan(sorted, picked) : picked, ranks.shape());
  }

  /** Interpolates with NumPy's formula and roundings, starting from the nearer of the two ends. */
  private static Term interpolate(Value[] in, DType dtype) {
    Term lower = in[0].real();
    Term upper = in[1].real();
    Term weight = in[2].real();
    // The sign bit, since a tiny weight may have been rounded to zero.
    Term fromUpper = Formulas.isNegative(weight.constant(1).apply(Op.COPYSIGN, weight));
    Term step = rounded(gap(lower, upper), dtype).times(rounded(weight, dtype));
    return rounded(fromUpper.select(upper, lower), dtype).plus(rounded(step, dtype));
  }

  /**
   * Subtracts integers as unsigned, because the gap between two signed ones can overflow their
   * type.
   */
  private static Term gap(Term lower, Term upper) {
    DType type = lower.type();
    DType gapType = Kind.isInteger(type) ? Kind.bitsType(type) : type;
    return rounded(upper, gapType).minus(rounded(lower, gapType)).to(gapType);
  }

  private static Term rounded(Term value, DType dtype) {
    return value.to(dtype).to(Formulas.arithmeticType(dtype));
  }

  /** One column for each result, so that picking from the first axis puts q's axes in front. */
  private Tensor sorted() {
    Tensor sorted = temporaries.own(Sorting.sort(rows, Axes.of(1), SortDirection.ASCENDING));
    return temporaries.own(Views.matrixTranspose(sorted));
  }

  /**
   * The elements of a rank and the next, as in {@link #sorted}, and perhaps those that follow. The
   * last is NaN if any is.
   */
  private Tensor sortedFrom(long rank) {
    if (count < MIN_PARTITIONED_LENGTH
        || rows.size() < MIN_PARTITIONED_SIZE
        || Kind.isComplex(rows.dtype())
        || !Partitions.suitsJava(rows)) {
      return temporaries.slice(sorted(), 0, rank, count);
    }
    Tensor parted = temporaries.own(Partitions.partition(rows, rank, Axes.of(1)));
    Tensor rest = temporaries.slice(parted, 1, Math.min(rank + 1, count - 1), count);
    // Unlike min, this picks the very element that a sort would: a zero's sign and a gradient show
    // it.
    Tensor place = temporaries.own(Extremes.MIN.index(rest, Axes.of(1).keepdims()));
    List<Tensor> pair =
        List.of(
            temporaries.slice(parted, 1, rank, rank + 1),
            temporaries.own(Gathering.takeAlongAxisUnchecked(function, rest, place, 1)));
    return temporaries.own(
        Views.matrixTranspose(temporaries.own(Joining.along(function, pair, 1))));
  }

  /** The columns start at the rank {@code first}, which is 0 unless the rank is a scalar. */
  private Tensor at(Tensor sorted, long first, Object rank) {
    if (!(rank instanceof Tensor ranks)) {
      return row(sorted, ((Scalar) rank).real() - first);
    }
    if (counts == null) {
      return temporaries.own(Gathering.takeUnchecked(function, sorted, ranks, 0));
    }
    Tensor matrix = temporaries.reshape(ranks, ranks.shape().remove(-1).size(), counts.size());
    Tensor picked = temporaries.own(Gathering.takeAlongAxisUnchecked(function, sorted, matrix, 0));
    return temporaries.reshape(picked, ranks.shape().toArray());
  }

  private Tensor row(Tensor sorted, long rank) {
    Layout all = sorted.layout();
    return temporaries.view(
        sorted, Rearranging.drop(all, 1).movedTo(all.offset() + rank * all.stride(0)));
  }

  /**
   * The picked values, or NaN for a column that has one, which sorts last. The result is never a
   * view of the columns.
   */
  private Tensor unlessNan(Tensor sorted, Tensor picked) {
    DType dtype = picked.dtype();
    if (!Kind.isFloating(sorted.dtype())) {
      return derive(dtype, Planner.IDENTITY, picked);
    }
    return derive(
        dtype,
        Formulas.in(
            dtype,
            in -> {
              Term isNan = FloatingPoint.isnan(in[0]);
              List<Term> last = in[0].parts();
              List<Term> found = in[1].parts();
              return Value.ofParts(
                  IntStream.range(0, last.size())
                      .mapToObj(part -> isNan.select(last.get(part), found.get(part)))
                      .toList());
            }),
        row(sorted, sorted.shape().get(0) - 1),
        picked);
  }

  private Tensor derive(DType dtype, Formula formula, Object... operands) {
    return temporaries.own(Elementwise.apply(function, dtype, OpCost.CHEAP, formula, operands));
  }

  /** Materializes and reshapes the result. A pending one would keep the whole sorted copy alive. */
  private Tensor result(Tensor values, Shape front) {
    long[] lengths = Arrays.copyOf(front.toArray(), front.ndim() + resultLengths.length);
    System.arraycopy(resultLengths, 0, lengths, front.ndim(), resultLengths.length);
    return Views.reshape(Planner.materialize(values), lengths);
  }
}
