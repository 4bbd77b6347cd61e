package org.ndcl.internal.ops.sort;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Lengths;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.arrange.Differences;
import org.ndcl.internal.ops.sort.Binning.Binned;

/** Histograms of one variable and of two. Each function gives the totals, and then the edges. */
public final class Histograms {
  private static final String NAME = "histogram";
  private static final String NAME_2D = "histogram2d";

  private Histograms() {}

  public static List<Tensor> even(Tensor x, int bins, @Nullable Tensor weights) {
    return ofOne(x, weights, binning -> binning.even(x, bins));
  }

  public static List<Tensor> even(
      Tensor x, int bins, double low, double high, @Nullable Tensor weights) {
    return ofOne(x, weights, binning -> binning.even(x, bins, low, high));
  }

  public static List<Tensor> between(Tensor x, Tensor edges, @Nullable Tensor weights) {
    return ofOne(x, weights, binning -> binning.between(x, edges));
  }

  public static List<Tensor> even(
      Tensor x, Tensor y, long[] bins, double @Nullable [][] range, @Nullable Tensor weights) {
    if (bins.length != 2 || Arrays.stream(bins).anyMatch(count -> count != (int) count)) {
      throw new IllegalArgumentException(
          NAME_2D + ": the bins are " + Arrays.toString(bins) + "; give two counts below 2^31");
    }
    if (range != null && (range.length != 2 || range[0].length != 2 || range[1].length != 2)) {
      throw new IllegalArgumentException(
          NAME_2D
              + ": the range is "
              + Arrays.deepToString(range)
              + "; give {{xLow, xHigh}, {yLow, yHigh}}");
    }
    List<Tensor> variables = List.of(x, y);
    return ofTwo(
        x,
        y,
        weights,
        (binning, i) ->
            range == null
                ? binning.even(variables.get(i), (int) bins[i])
                : binning.even(variables.get(i), (int) bins[i], range[i][0], range[i][1]));
  }

  public static List<Tensor> between(
      Tensor x, Tensor y, Tensor xEdges, Tensor yEdges, @Nullable Tensor weights) {
    return ofTwo(
        x,
        y,
        weights,
        (binning, i) -> i == 0 ? binning.between(x, xEdges) : binning.between(y, yEdges));
  }

  /** The totals over their sum and over each bin's size, given the edges along each axis. */
  public static Tensor density(Tensor totals, Tensor... edges) {
    DType dtype =
        Kind.isFloating(totals.dtype()) ? Formulas.arithmeticType(totals.dtype()) : DType.FLOAT32;
    for (Tensor each : edges) {
      dtype = Promotion.promote(dtype, each.dtype());
    }
    try (Algebra work = new Algebra()) {
      Tensor wide = work.as(totals, dtype);
      Tensor result = wide;
      for (int axis = 0; axis < edges.length; axis++) {
        Tensor widths = work.own(Differences.once(work.as(edges[axis], Kind.part(dtype)), 0));
        result = work.over(result, axis < edges.length - 1 ? work.expand(widths, 1) : widths);
      }
      return Temporaries.keep(work.over(result, work.sum(wide, Axes.ALL)));
    }
  }

  private static List<Tensor> ofOne(
      Tensor x, @Nullable Tensor weights, Function<Binning, Binned> bins) {
    Bins.requireWeights(NAME, x, weights);
    try (Temporaries owner = new Temporaries()) {
      Binned binned = bins.apply(new Binning(NAME, owner));
      Tensor totals = totals(NAME, binned.numbers(), binned.bins(), weights, owner);
      return Temporaries.keep(List.of(totals, binned.edges()));
    }
  }

  private static List<Tensor> ofTwo(
      Tensor x, Tensor y, @Nullable Tensor weights, BiFunction<Binning, Integer, Binned> bins) {
    Devices.requireSame(NAME_2D, x, y);
    if (x.ndim() != 1 || !x.shape().equals(y.shape())) {
      throw new IllegalArgumentException(
          NAME_2D
              + ": the shapes are "
              + x.shape()
              + " and "
              + y.shape()
              + "; give two vectors of one length");
    }
    Bins.requireWeights(NAME_2D, x, weights);
    try (Temporaries owner = new Temporaries()) {
      Binning binning = new Binning(NAME_2D, owner);
      Binned rows = bins.apply(binning, 0);
      Binned columns = bins.apply(binning, 1);
      Tensor cells =
          owner.derive(
              NAME_2D,
              DType.INT64,
              in ->
                  isInside(in[0], in[2])
                      .and(isInside(in[1], in[3]))
                      .select(in[0].times(in[3]).plus(in[1]), in[0].constant(-1)),
              rows.numbers(),
              columns.numbers(),
              Scalar.ofLong(rows.bins()),
              Scalar.ofLong(columns.bins()));
      long count = Lengths.product(NAME_2D, rows.bins(), columns.bins());
      Tensor totals = totals(NAME_2D, cells, count, weights, owner);
      return Temporaries.keep(
          List.of(
              owner.reshape(totals, rows.bins(), columns.bins()), rows.edges(), columns.edges()));
    }
  }

  private static Term isInside(Term number, Term bins) {
    return number.to(DType.UINT64).isLess(bins.to(DType.UINT64));
  }

  /**
   * Floating totals are added in double precision, on {@code jvm} if need be. In single precision a
   * bin's total would stop growing at 2^24 times its weights.
   */
  private static Tensor totals(
      String function, Tensor numbers, long bins, @Nullable Tensor weights, Temporaries owner) {
    DType dtype = weights == null ? DType.INT64 : weights.dtype();
    DType working = Kind.isFloating(dtype) ? Promotion.widest(dtype) : dtype;
    Backend adder = Devices.orJvm(numbers.backend(), working);
    Tensor wide = weights == null ? null : owner.as(owner.on(weights, adder), working);
    Tensor totals = owner.own(Bins.tally(function, owner.on(numbers, adder), wide, bins));
    return owner.on(owner.as(totals, dtype), numbers.backend());
  }
}
