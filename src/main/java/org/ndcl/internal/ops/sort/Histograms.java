package org.ndcl.internal.ops.sort;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.grad.IndexRules;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Planner.Lookup;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.elementwise.ElementFunction;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.ops.reduce.HostPredicates;
import org.ndcl.internal.tracking.Tracking;

/**
 * Histograms. An element's bin is estimated or searched for, and always settled by comparing it
 * with the edges.
 */
public final class Histograms {
  private static final String NAME = "histogram";

  /** With more bins, arithmetic in single precision could miss by more than one. */
  private static final int MAX_ESTIMATED_BINS = 1 << 20;

  private Histograms() {}

  public static List<Tensor> even(Tensor x, int bins) {
    requireReal("x", x);
    if (x.size() == 0) {
      return even(x, bins, 0, 1, null);
    }
    try (Tensor low = Extremes.MIN.value(Planner.materialize(x), Axes.ALL);
        Tensor high = Extremes.MAX.value(x, Axes.ALL)) {
      double first = ElementReads.getDouble(low);
      double last = ElementReads.getDouble(high);
      if (!Double.isFinite(first) || !Double.isFinite(last)) {
        throw new IllegalArgumentException(
            NAME + ": the elements include NaN or an infinity, so they give no range; pass one");
      }
      List<Tensor> parts = even(x, bins, first, last, edgeType(x), null);
      return Tracking.sees(x)
          ? List.of(parts.get(0), IndexRules.edges(parts.get(1), low, high))
          : parts;
    }
  }

  public static List<Tensor> even(
      Tensor x, int bins, double low, double high, @Nullable Tensor weights) {
    requireReal("x", x);
    return even(x, bins, low, high, DType.FLOAT64, weights);
  }

  public static List<Tensor> between(Tensor x, Tensor edges, @Nullable Tensor weights) {
    requireReal("x", x);
    requireReal("the edges", edges);
    Searching.requireVector(NAME, "the edges", edges);
    Devices.requireSame(NAME, x, edges);
    Bins.requireWeights(NAME, x, weights);
    if (edges.size() == 0 || !allNeighbours(edges, Comparisons.LESS_EQUAL)) {
      throw new IllegalArgumentException(
          NAME + ": there must be edges, with no NaN and none below the one before it");
    }
    try (Tensor copy = Copying.dense(edges, edges.dtype());
        Tensor numbers = bySearch(x, copy)) {
      return results(numbers, copy, weights);
    }
  }

  /** As in NumPy, the edges are computed in the type of the range's ends, and then rounded. */
  private static List<Tensor> even(
      Tensor x, int bins, double low, double high, DType working, @Nullable Tensor weights) {
    Bins.requireWeights(NAME, x, weights);
    if (bins < 1 || !Double.isFinite(low) || !Double.isFinite(high) || low > high) {
      throw new IllegalArgumentException(
          NAME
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
    try (Tensor edges = evenEdges(x, bins, first, last, working)) {
      if (!allNeighbours(edges, Comparisons.LESS)) {
        throw new IllegalArgumentException(
            NAME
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
      try (Tensor numbers = isEstimable ? byEstimate(x, edges, scale) : bySearch(x, edges)) {
        return results(numbers, edges, weights);
      }
    }
  }

  private static Tensor evenEdges(Tensor x, int bins, double first, double last, DType working) {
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
                  NAME,
                  deviceFor(working, x.backend()),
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
  private static Tensor byEstimate(Tensor x, Tensor edges, double scale) {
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
          NAME,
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
  private static Tensor bySearch(Tensor x, Tensor edges) {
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
        NAME, DType.INT64, List.of(edges), number, x, Scalar.ofLong(edges.size()));
  }

  private static List<Tensor> results(Tensor numbers, Tensor edges, @Nullable Tensor weights) {
    try (Temporaries temporaries = new Temporaries()) {
      DType result = weights == null ? DType.INT64 : weights.dtype();
      DType working = Kind.isFloating(result) ? Promotion.widest(result) : result;
      Backend adder = deviceFor(working, edges.backend());
      Tensor wide =
          weights == null ? null : temporaries.as(temporaries.on(weights, adder), working);
      Tensor totals =
          temporaries.own(Bins.tally(NAME, temporaries.on(numbers, adder), wide, edges.size() - 1));
      Tensor rounded = temporaries.as(totals, result);
      return Temporaries.keep(List.of(temporaries.on(rounded, edges.backend()), edges));
    }
  }

  /**
   * The device, or {@code jvm} if it lacks the working dtype. In single precision the edges would
   * move, and a bin's total would stop growing at 2^24 times its weights.
   */
  private static Backend deviceFor(DType working, Backend device) {
    return device.supports(working) ? device : JvmBackend.INSTANCE;
  }

  private static boolean allNeighbours(Tensor edges, ElementFunction comparison) {
    try (Temporaries temporaries = new Temporaries()) {
      long size = edges.size();
      return HostPredicates.holds(
          comparison,
          temporaries.slice(edges, 0, 0, size - 1),
          temporaries.slice(edges, 0, 1, size));
    }
  }

  private static DType edgeType(Tensor x) {
    return Kind.isFloating(x.dtype()) ? x.dtype() : DType.FLOAT64;
  }

  private static double rounded(double value, DType type) {
    return Scalar.ofComplex(value, 0, type).realValue();
  }

  private static void requireReal(String role, Tensor x) {
    if (Kind.isComplex(x.dtype())) {
      throw new IllegalArgumentException(
          NAME + ": " + role + " must be real, not " + x.dtype() + "; use real(), imag() or abs()");
    }
  }
}
