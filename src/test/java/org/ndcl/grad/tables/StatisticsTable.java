package org.ndcl.grad.tables;

import java.util.List;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.ConvolveMode;
import org.ndcl.core.Shape;
import org.ndcl.grad.GradientTable;

/** Selections, sets, and statistics with weights or gaps. */
final class StatisticsTable extends GradientTable {
  @Override
  protected void list() {
    differentiable(
        "topK partition", x -> List.of(Nd.topK(x, 2), Nd.topK(x, 1, 0), Nd.partition(x, 1, 0)));
    constant(
        "argpartition lexsort digitize nanargmin nanargmax",
        x ->
            List.of(
                Nd.argpartition(x, 1),
                Nd.lexsort(x),
                Nd.digitize(x, Nd.sort(x.get(0))),
                withNan(x).nanargmin(),
                x.nanargmax(0)));
    differentiable(
        "unique", x -> List.of(Nd.unique(x), Nd.unique(Nd.tile(x, 2), 1), Nd.uniqueAll(x, 0)));
    differentiable(
        "intersect1d union1d setdiff1d",
        x ->
            List.of(
                Nd.intersect1d(x, x.get(1)),
                Nd.union1d(x.get(0), x.get(1)),
                Nd.setdiff1d(x, x.get(1))));
    differentiable(
        "cumulativeMax cumulativeMin",
        x -> List.of(Nd.cumulativeMax(x, 1), Nd.cumulativeMin(x, Axes.ALL)));
    differentiable("cumsum cumprod", x -> List.of(x.cumsum(), x.cumprod(1)));
    differentiable(
        "nancumsum nanprod", x -> List.of(Nd.nancumsum(withNan(x)), withNan(x).nanprod(1)));
    differentiable(
        "ptp percentile", x -> List.of(x.ptp(0), Nd.percentile(x, x.get(0).multiply(100))));
    differentiable(
        "nanmedian nanquantile nanpercentile",
        x ->
            List.of(
                withNan(x).nanmedian(1),
                Nd.nanquantile(withNan(x), x.get(0), 1),
                Nd.nanpercentile(withNan(x), 30, 0)));
    differentiable("average", x -> List.of(Nd.average(x), Nd.average(x, 1, x.get(0))));
    differentiable("trapezoid", x -> List.of(Nd.trapezoid(x), Nd.trapezoid(x, x.get(0))));
    differentiable(
        "correlate",
        x ->
            List.of(
                Nd.correlate(x.get(0), x.get("1, :2")),
                Nd.correlate(x.get("1, :2"), x.get(0), ConvolveMode.SAME)));
    differentiable(
        "histogram2d",
        x -> {
          Nd.Histogram2d grid = Nd.histogram2d(x.get(0), x.get(1), Shape.of(2, 2), null, x.get(2));
          return List.of(grid, grid.density(), Nd.histogram(x, 3, x).density());
        });
  }

  private static NdArray withNan(NdArray x) {
    return x.copy().setDouble(1, 2, Double.NaN);
  }
}
