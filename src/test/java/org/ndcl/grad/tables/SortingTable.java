package org.ndcl.grad.tables;

import java.util.List;
import org.ndcl.Nd;
import org.ndcl.core.Axes;
import org.ndcl.core.QuantileMethod;
import org.ndcl.core.SortDirection;
import org.ndcl.grad.Differences;
import org.ndcl.grad.GradientTable;

/** Sorting, searching and counting. */
final class SortingTable extends GradientTable {
  @Override
  protected void list() {
    differentiable(
        "sort",
        x ->
            List.of(
                Nd.sort(x),
                Nd.sort(x.flip(), 0, SortDirection.DESCENDING),
                Nd.sort(complex(x), Axes.ALL)),
        4,
        3);
    differentiable("median", x -> List.of(x.median(), x.median(0)));
    differentiable(
        "quantile",
        x ->
            List.of(
                x.quantile(0.3, 1),
                x.quantile(x.get(0)),
                x.quantile(0.3, Axes.ALL, QuantileMethod.HIGHER)));
    differentiable(
        "uniqueValues uniqueCounts",
        x -> List.of(Nd.uniqueValues(Nd.tile(x, 2)), Nd.uniqueCounts(x)));
    differentiable("uniqueInverse uniqueAll", x -> List.of(Nd.uniqueInverse(x), Nd.uniqueAll(x)));
    constant(
        "argsort searchsorted isin",
        x -> List.of(Nd.argsort(x), Nd.searchsorted(Nd.sort(x.get(0)), x), Nd.isin(x, x.get(0))));
    differentiable(
        "interp",
        x -> Nd.interp(x.get(":2").subtract(0.3).multiply(4), Nd.cumulativeSum(x.get(2)), x.get(3)),
        4,
        3);
    differentiable(
        "interp",
        x ->
            List.of(
                Nd.interp(
                    x.subtract(0.3).multiply(4),
                    Differences.of(0.5, 1.5),
                    complex(x).get(":2"),
                    1,
                    2),
                Nd.interp(0.5, x.get(":1"), x.get("1:2"))),
        12);
    differentiable("bincount", x -> Nd.bincount(Nd.asarray(new byte[] {2, 0, 2, 5}), x), 4);
    differentiable(
        "histogram",
        x ->
            List.of(
                Nd.histogram(x, 3),
                Nd.histogram(x, 2, 0.4, 0.8, x),
                Nd.histogram(x, Nd.sort(x.get(0).add(0.01)), x)));
  }
}
