package org.ndcl.grad.tables;

import java.util.List;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.core.Axes;
import org.ndcl.grad.GradientTable;

final class ProductTable extends GradientTable {
  @Override
  protected void list() {
    differentiable(
        "matmul Linalg.matmul",
        x ->
            List.of(
                Linalg.matmul(x, x.transpose()),
                x.matmul(x.get(0)),
                x.get(":, 0").matmul(x),
                x.get(0).matmul(x.get(1))));
    differentiable(
        "matmul",
        x ->
            List.of(
                x.matmul(x.get(0).transpose()),
                x.get(1).transpose().matmul(x),
                x.matmul(x.get("0, 0")),
                x.get("0, :, 0").matmul(x)),
        2,
        3,
        2);
    differentiable(
        "matmul",
        x ->
            List.of(
                x.expandDims(1).matmul(x.matrixTranspose()),
                complex(x).matmul(x.get(0).transpose()),
                x.matmul(Nd.arange(2))),
        2,
        3,
        2);
    differentiable("matmul", x -> x.ravel().slidingWindowView(4).matmul(x.get(0)));
    differentiable(
        "dot", x -> List.of(Nd.dot(x, x.matrixTranspose()), Nd.dot(x.get(0, 0, 0), x)), 2, 3, 2);
    differentiable("vecdot Linalg.vecdot", x -> Linalg.vecdot(complex(x), complex(x.flip())), 4, 3);
    differentiable(
        "tensordot Linalg.tensordot",
        x -> Linalg.tensordot(x, x.sin(), Axes.of(0, 1), Axes.of(2, 1)),
        2,
        3,
        2);
    differentiable(
        "outer Linalg.outer kron",
        x ->
            List.of(
                Nd.outer(x, x.get(0)), Linalg.outer(x.get(0), x.get(1)), Nd.kron(x, x.get(":2"))));
    differentiable(
        "einsum",
        x ->
            List.of(
                Nd.einsum("ij,kj,k->i", x, x, x.get(0)),
                Nd.einsum("ii->i", x),
                Nd.einsum("ii,ij->", x, x)),
        3,
        3);
    differentiable(
        "cov corrcoef", x -> List.of(Nd.cov(x), Nd.corrcoef(x), Nd.cov(x.get(0), x.get(1))));
    differentiable("Linalg.cross", x -> Linalg.cross(x, x.get(0).sin()), 2, 3);
  }
}
