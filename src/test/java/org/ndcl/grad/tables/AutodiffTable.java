package org.ndcl.grad.tables;

import java.util.List;
import org.ndcl.Autodiff;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.grad.GradientTable;

final class AutodiffTable extends GradientTable {
  @Override
  protected void list() {
    differentiable("Autodiff.grad", x -> Autodiff.grad(v -> v.multiply(x).sin().sum(), x), 3);
    differentiable("Autodiff.valueAndGrad", x -> Autodiff.valueAndGrad(v -> v.prod(), x), 3);
    differentiable("Autodiff.vjp", x -> Autodiff.vjp(v -> v.exp().flip(), x, x.sin()), 3);
    differentiable("Autodiff.jvp", x -> Autodiff.jvp(v -> v.exp().flip(), x, x.sin()), 3);
    differentiable(
        "Autodiff.jacobian",
        x ->
            List.of(
                Autodiff.jacobian(NdArray::sin, x), Autodiff.jacobian(v -> Nd.tile(v, 3).exp(), x)),
        2);
    differentiable("Autodiff.hessian", x -> Autodiff.hessian(v -> v.sin().prod(), x), 2);
    differentiable(
        "Autodiff.custom", x -> Autodiff.custom(x, NdArray::sin, (v, g) -> g.multiply(v.cos())));
    constant(
        "Autodiff.stopGradient",
        x -> Autodiff.stopGradient(x).matmul(Autodiff.stopGradient(x.transpose())));
  }
}
