package org.ndcl.grad.tables;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import org.ndcl.NdArray;
import org.ndcl.Special;
import org.ndcl.core.Axes;
import org.ndcl.grad.GradientTable;

final class SpecialTable extends GradientTable {
  @Override
  protected void list() {
    differentiable("Special.softmax", x -> List.of(Special.softmax(x), Special.softmax(x, 0)));
    differentiable(
        "Special.logSoftmax", x -> List.of(Special.logSoftmax(x), Special.logSoftmax(x, -1)));
    differentiable(
        "Special.logsumexp",
        x ->
            List.of(
                Special.logsumexp(x),
                Special.logsumexp(x, 1),
                Special.logsumexp(x, Axes.of(0).keepdims())));
    differentiable("Special.xlogy", x -> Special.xlogy(first(x), second(x)), 8);
    shifted("Special.expit", Special::expit, 0, -3);
    shifted("Special.logit", Special::logit, 0);
    shifted("Special.erfc", Special::erfc, 0, -2);
    shifted("Special.erfinv", Special::erfinv, 0, -1);
    shifted("Special.ndtr", Special::ndtr, 0, -2);
    shifted("Special.ndtri", Special::ndtri, 0);
    shifted("Special.gamma", Special::gamma, 0, 2, -3);
    shifted("Special.gammaln", Special::gammaln, 0, 2, 20, -3);
    shifted("Special.digamma", Special::digamma, 0, 2, 20, -3);
    shifted("Special.i0", x -> Special.i0(x).log(), 0, -5, 9, -20);
  }

  /** With arguments in each of the formula's ranges. */
  private void shifted(String name, UnaryOperator<NdArray> f, double... shifts) {
    differentiable(name, x -> DoubleStream.of(shifts).mapToObj(x::add).map(f).toList(), 4);
  }
}
