package org.ndcl.grad.tables;

import java.util.function.Function;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Optimize;
import org.ndcl.Optimizer;
import org.ndcl.grad.GradientTable;

final class OptimizationTable extends GradientTable {
  @Override
  protected void list() {
    differentiable("Optimizer.adam Optimizer.step", x -> train(x, w -> Optimizer.adam(w, 0.1)), 3);
    differentiable("Optimizer.sgd", x -> train(x, w -> Optimizer.sgd(w, 0.1, 0.5)), 3);
    takesNoArray("Optimizer.release");
    refused("Optimize.minimize", x -> Optimize.minimize(v -> v.square().sum(), x));
    refused(
        "Optimize.minimize", x -> Optimize.minimize(v -> v.subtract(x).square().sum(), Nd.ones(1)));
    refused(
        "Optimize.curveFit",
        x -> Optimize.curveFit(NdArray::multiply, x, Nd.onesLike(x), Nd.ones(1)));
    refused(
        "Optimize.curveFit",
        x -> Optimize.curveFit(NdArray::multiply, Nd.onesLike(x), x, Nd.ones(1)));
  }

  private static NdArray train(NdArray start, Function<NdArray, Optimizer<NdArray>> method) {
    NdArray weights = start.copy();
    Optimizer<NdArray> optimizer = method.apply(weights);
    optimizer.step(weights.exp());
    optimizer.step(weights.cos());
    return weights;
  }
}
