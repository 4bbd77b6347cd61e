package org.ndcl.internal.ops.sort;

import java.util.List;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.IndexRules;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Planner.Lookup;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.tracking.Tracking;

/**
 * Puts elements into the bins of a histogram. An element's bin is estimated or searched for, and
 * always settled by comparing it with the edges.
 */
final class Binning {
  /** With more bins, arithmetic in single precision could miss by more than one. */
  private static final int MAX_ESTIMATED_BINS = 1 << 20;

  /** Each element's bin number, which is -1 or the number of bins outside the edges. */
  record Binned(Tensor numbers, Tensor edges) {
    long bins() {
      return edges.size() - 1;
    }
  }

  private final String function;
  private final Temporaries owner;

  Binning(String function, Temporaries owner) {
    this.function = function;
    this.owner = owner;
  }

  /** Equal bins from the smallest element to the largest. */
  Binned even(Tensor x, int bins) {
    Searching.requireReal(function, "the elements", x);
    if (x.size() == 0) {
      return even(x, bins, 0, 1);
    }
    Tensor low = owner.own(Extremes.MIN.value(Planner.materialize(x), Axes.ALL));
    Tensor high = owner.own(Extremes.MAX.value(x, Axes.ALL));
    double first = ElementReads.getDouble(low);
    double last = ElementReads.getDouble(high);
    if (!Double.isFinite(first) || !Double.isFinite(last)) {
      throw new IllegalArgumentException(
          function + ": the elements include NaN or an infinity, so they give no range; pass one");
    }
    Binned binned = even(x, bins, first, last, edgeType(x));
    return Tracking.sees(x)
        ? new Binned(
            binned.numbers, owner.own(IndexRules.edges(Temporaries.keep(binned.edges), low, high)))
        : binned;
  }

  Binned even(Tensor x, int bins, double low, double high) {
    Searching.requireReal(function, "the elements", x);
    return even(x, bins, low, high, DType.FLOAT64);
  }

  Binned between(Tensor x, Tensor edges) {
    Searching.requireReal(function, "the elements", x);
    Searching.requireReal(function, "the edges", edges);
    Searching.requireVector(function, "the edges", edges);
    Devices.requireSame(function, x, edges);
    if (edges.size() == 0 || !Searching.allNeighbours(edges, Comparisons.LESS_EQUAL)) {
      throw new IllegalArgumentException(
          function + ": there must be edges, with no NaN and none below the one before it");
    }
    Tensor copy = owner.own(Copying.dense(edges, edges.dtype()));
    return new Binned(owner.own(bySearch(x, copy)), copy);
  }

  /** As in NumPy, the edges are computed in the type of the range's ends, and then rounded. */
  private Binned even(Tensor x, int bins, double low, double high, DType working) {
    if (bins < 1 || !Double.isFinite(low) || !Double.isFinite(high) || low > high) {
      throw new IllegalArgumentException(
          function
              + ": "
              + bins
              + " bins from "
              + low
              + " to "
              + high
              + "; give at least one bin and a finite range, low end first");
    }
    double widening = low == high ? 0.5 : 0;
    double first = rounded(low - widening, working);
    double last = rounded(high + widening, working);
    Tensor edges = owner.own(evenEdges(x, bins, first, last, working));
    if (!Searching.allNeighbours(edges, Comparisons.LESS)) {
      throw new IllegalArgumentException(
          function
              + ": "
              + edges.dtype()
              + " cannot divide "
              + first
              + " to "
              + last
              + " into "
              + bins
              + " bins; ask for fewer, or convert to FLOAT64");
    }
    double scale = rounded(bins / rounded(last - first, edges.dtype()), edges.dtype());
    boolean isEstimable =
        bins <= MAX_ESTIMATED_BINS
            && edges.dtype() != DType.FLOAT16
            && scale >= Float.MIN_NORMAL
            && Double.isFinite(scale);
    return new Binned(
        owner.own(isEstimable ? byEstimate(x, edges, scale) : bySearch(x, edges)), edges);
  }

  private Tensor evenEdges(Tensor x, int bins, double first, double last, DType working) {
    DType exact = Formulas.arithmeticType(working);
    double step = rounded(rounded(last - first, working) / rounded(bins, working), working);
    Formula edge =
        in -> {
          Term index = in[0].real();
          Term offset = index.to(working).to(exact).times(in[1].real()).to(working).to(exact);
          return Value.of(
              index.isEqual(in[4].real()).select(in[3].real(), offset.plus(in[2].real())));
        };
    try (Temporaries temporaries = new Temporaries()) {
      Tensor edges =
          temporaries.own(
              Elementwise.generate(
                  function,
                  Devices.orJvm(x.backend(), working),
                  x.usmType(),
                  edgeType(x),
                  Shape.of(bins + 1L),
                  edge,
                  Scalar.ofComplex(step, 0, exact),
                  Scalar.ofComplex(first, 0, exact),
                  Scalar.ofComplex(last, 0, exact),
                  Scalar.ofLong(bins)));
      return Temporaries.keep(temporaries.on(edges, x.backend()));
    }
  }

  /** Each element's bin number, which is out of range for an element outside the edges. */
  private Tensor byEstimate(Tensor x, Tensor edges, double scale) {
    DType type = edges.dtype();
    Lookup number =
        (tables, in) -> {
          Term value = in[0].real().to(type);
          Term lastBin = in[2].real();
          Term one = lastBin.constant(1);
          Term distance = value.minus(in[3].real()).times(in[1].real());
          Term guess = distance.to(DType.INT32).to(DType.INT64).apply(Op.MINIMUM, lastBin);
          Term next = guess.plus(one);
          Term isTooLow =
              tables[0].at(next).real().apply(Op.LESS_EQUAL, value).and(guess.isLess(lastBin));
          Term bin =
              value
                  .isLess(tables[0].at(guess).real())
                  .select(guess.minus(one), isTooLow.select(next, guess));
          Term isInside =
              in[3]
                  .real()
                  .apply(Op.LESS_EQUAL, value)
                  .and(value.apply(Op.LESS_EQUAL, in[4].real()));
          return Value.of(isInside.select(bin, one.constant(-1)));
        };
    long bins = edges.size() - 1;
    try (Temporaries temporaries = new Temporaries()) {
      return Elementwise.lookUp(
          function,
          DType.INT64,
          List.of(edges),
          number,
          x,
          Scalar.ofComplex(scale, 0, type),
          Scalar.ofLong(bins - 1),
          temporaries.element(edges, 0),
          temporaries.element(edges, bins));
    }
  }

  /** As {@link #byEstimate}, for any edges. */
  private Tensor bySearch(Tensor x, Tensor edges) {
    BinarySearch.requireComparable(edges, x);
    BinarySearch search = BinarySearch.of(edges.size(), SearchSide.RIGHT);
    Lookup number =
        (tables, in) -> {
          Term count = in[1].real();
          Value lastEdge = tables[0].at(count);
          Term isOnLastEdge = Comparisons.equalAcrossTypes(in[0], lastEdge);
          Term place = search.place(tables[0], count, in[0]);
          return Value.of(place.minus(isOnLastEdge.select(count.constant(2), count.constant(1))));
        };
    return Elementwise.lookUp(
        function, DType.INT64, List.of(edges), number, x, Scalar.ofLong(edges.size()));
  }

  private static DType edgeType(Tensor x) {
    return Kind.isFloating(x.dtype()) ? x.dtype() : DType.FLOAT64;
  }

  private static double rounded(double value, DType type) {
    return Scalar.ofComplex(value, 0, type).realValue();
  }
}
