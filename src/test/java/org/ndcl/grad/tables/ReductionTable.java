package org.ndcl.grad.tables;

import java.util.List;
import java.util.function.BiFunction;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Initial;
import org.ndcl.grad.Differences;
import org.ndcl.grad.GradientTable;

final class ReductionTable extends GradientTable {
  @Override
  protected void list() {
    reduction("sum", NdArray::sum);
    reduction("prod", NdArray::prod);
    reduction("mean", NdArray::mean);
    reduction("var", NdArray::var);
    reduction("std", (x, axes) -> x.std(axes, 1));
    reduction("min", NdArray::min);
    reduction("max", NdArray::max);
    skippingNan("nansum", NdArray::nansum);
    skippingNan("nanmean", NdArray::nanmean);
    skippingNan("nanvar", NdArray::nanvar);
    skippingNan("nanstd", NdArray::nanstd);
    skippingNan("nanmin", NdArray::nanmin);
    skippingNan("nanmax", NdArray::nanmax);
    differentiable(
        "prod", x -> List.of(withZeros(x).prod(), withZeros(x).prod(0), withZeros(x).prod(1)));
    differentiable(
        "cumulativeSum",
        x -> List.of(Nd.cumulativeSum(x, 0), Nd.cumulativeSum(x, Axes.ALL, Initial.INCLUDED)));
    differentiable(
        "cumulativeProd",
        x ->
            List.of(
                Nd.cumulativeProd(complex(x), 1),
                Nd.cumulativeProd(x, Axes.of(0), Initial.INCLUDED)),
        4,
        3);
    differentiable(
        "cumulativeProd",
        x ->
            List.of(Nd.cumulativeProd(withZeros(x), 1), Nd.cumulativeProd(withZeros(x), Axes.ALL)));
    constant(
        "argmin argmax all any countNonzero",
        x -> List.of(x.argmin(), x.argmax(1), x.all(), x.any(), x.countNonzero()));
  }

  private void reduction(String name, BiFunction<NdArray, Axes, NdArray> f) {
    differentiable(
        name,
        x ->
            List.of(
                f.apply(x, Axes.ALL),
                f.apply(x.transpose(), Axes.of(-1).keepdims()),
                f.apply(complex(x), Axes.of(0))),
        4,
        3);
  }

  private void skippingNan(String name, BiFunction<NdArray, Axes, NdArray> f) {
    differentiable(name, x -> f.apply(x.setDouble(1, 2, Double.NaN), Axes.of(1)));
  }

  /** Two elements are zero at the sample itself, and vary around it. */
  private static NdArray withZeros(NdArray x) {
    NdArray at = Differences.sample(0, x.shape()).astype(x.dtype());
    return x.subtract(at.multiply(new double[][] {{0, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}));
  }
}
