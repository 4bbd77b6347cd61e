package org.ndcl.grad.tables;

import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.core.Shape;
import org.ndcl.grad.GradientTable;

/** Random numbers and choices. */
final class RandomTable extends GradientTable {
  @Override
  protected void list() {
    takesNoArray(
        "Generator.of Generator.spawn Generator.random Generator.uniform Generator.integers");
    takesNoArray(
        "Generator.standardNormal Generator.normal Generator.standardExponential Generator.exponential");
    differentiable("Generator.permutation", x -> Generator.of(1).permutation(x, 1));
    takesNoArray("Generator.lognormal Generator.gamma Generator.chisquare Generator.beta");
    takesNoArray("Generator.standardT Generator.poisson Generator.binomial");
    differentiable(
        "Generator.shuffle",
        x -> {
          Generator.of(1).shuffle(x, 1);
          return x;
        });
    differentiable(
        "Generator.multivariateNormal",
        x -> Generator.of(1).multivariateNormal(x, Nd.eye(3, x.dtype()), Shape.of(2)),
        3);
    refused(
        "Generator.multivariateNormal",
        x -> Generator.of(1).multivariateNormal(Nd.zeros(3), Nd.diag(x), Shape.of(2)),
        3);
    differentiable("Generator.choice", x -> Generator.of(1).choice(x, Shape.of(7)), 4);
    constant("Generator.choice", x -> Generator.of(1).choice(4, Shape.of(7), x.divide(x.sum())), 4);
  }
}
