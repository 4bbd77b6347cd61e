package org.ndcl.grad.tables;

import java.util.List;
import org.ndcl.Nd;
import org.ndcl.grad.GradientTable;

final class PolynomialTable extends GradientTable {
  @Override
  protected void list() {
    differentiable("polyval", x -> Nd.polyval(x.get(0), x.get("1:")));
    differentiable("polyder", x -> Nd.polyder(x, 2), 5);
    differentiable(
        "polyfit",
        x ->
            List.of(
                Nd.polyfit(x.get(0), x.get(1), 2),
                Nd.polyfit(x.get(0), x.transpose(), 1, x.get(2))),
        3,
        5);
    differentiable("roots", x -> Nd.roots(x).abs().sum(), 4);
  }
}
