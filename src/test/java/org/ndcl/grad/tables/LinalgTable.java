package org.ndcl.grad.tables;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.MatrixNorm;
import org.ndcl.core.QrMode;
import org.ndcl.core.Triangle;
import org.ndcl.grad.Differences;
import org.ndcl.grad.GradientTable;

final class LinalgTable extends GradientTable {
  private static final double INFINITY = Double.POSITIVE_INFINITY;

  @Override
  protected void list() {
    factorisations();
    spectra();
    norms();
  }

  private void factorisations() {
    square(
        "Linalg.solve",
        a ->
            List.of(
                Linalg.solve(a, a.get("0, 0")),
                Linalg.solve(a.get(0), a.sin().get("..., :2")),
                Linalg.solve(a, a.get(0).cos())));
    square(
        "Linalg.solveTriangular Linalg.choSolve",
        a ->
            List.of(
                Linalg.solveTriangular(a, a.get("0, 0")),
                Linalg.solveTriangular(a.get(0), a.sin(), Triangle.LOWER),
                Linalg.choSolve(a, a.get("0, 0"))));
    square("Linalg.lu", Linalg::lu);
    oblong("Linalg.lu", Linalg::lu);
    square("Linalg.expm", a -> List.of(Linalg.expm(a), Linalg.expm(a.multiply(-4))));
    differentiable(
        "Linalg.expm",
        x ->
            Linalg.expm(
                x.subtract(Nd.tril(Differences.sample(0, x.shape()), -1).astype(x.dtype()))
                    .multiply(-9)),
        3,
        3);
    square(
        "Linalg.cond",
        a -> List.of(Linalg.cond(a), Linalg.cond(a, 1), Linalg.cond(a, MatrixNorm.FRO)));
    square("Linalg.inv", Linalg::inv);
    square("Linalg.det", Linalg::det);
    square("Linalg.slogdet", Linalg::slogdet);
    square(
        "Linalg.cholesky",
        a ->
            List.of(
                Linalg.cholesky(a.add(eye(a, 3))),
                Linalg.cholesky(a.add(eye(a, 3)), Triangle.UPPER)));
    square(
        "Linalg.matrixPower",
        a ->
            List.of(Linalg.matrixPower(a, 3), Linalg.matrixPower(a, -2), Linalg.matrixPower(a, 0)));
    differentiable(
        "Linalg.det",
        x ->
            Linalg.det(
                x.subtract(Differences.sample(0, x.shape()))
                    .add(new double[][] {{1, 2, 3}, {2, 4, 6}, {1, 0, 5}})),
        3,
        3);
    oblong("Linalg.qr", Linalg::qr);
    oblong("Linalg.qr", a -> Linalg.qr(a, QrMode.COMPLETE).Q().get("..., :2"));
    refused("Linalg.qr", x -> Linalg.qr(x, QrMode.COMPLETE), 4, 2);
  }

  private void spectra() {
    square("Linalg.eigvalsh", a -> List.of(Linalg.eigvalsh(a), Linalg.eigvalsh(a, Triangle.UPPER)));
    square(
        "Linalg.eigh",
        a -> List.of(spectral(Linalg.eigh(a)), spectral(Linalg.eigh(a, Triangle.UPPER))));
    square("Linalg.eigvals", Linalg::eigvals);
    square("Linalg.eig", a -> spectral(Linalg.eig(a)));
    refused("Linalg.eigh", x -> Linalg.eigh(complex(x)), 6, 3);
    oblong("Linalg.svdvals", Linalg::svdvals);
    oblong(
        "Linalg.svd",
        a -> {
          Linalg.Svd svd = Linalg.svd(a);
          return List.of(
              svd.S(),
              svd.U().get("..., :2").matmul(svd.Vh().get("..., :2, :")),
              svd.U().get("..., 0").abs());
        });
    refused("Linalg.svd", Linalg::svd, 4, 2);
    oblong("Linalg.pinv", Linalg::pinv);
    differentiable(
        "Linalg.pinv",
        x ->
            List.of(
                Linalg.pinv(x, 0.5),
                Linalg.pinv(complex(x), 0.99),
                Linalg.pinv(Nd.outer(x.get(0), x.get(1)))),
        4,
        3);
    oblong(
        "Linalg.lstsq",
        a ->
            List.of(
                Linalg.lstsq(a.get(0), a.get("0, :, 0").sin()),
                Linalg.lstsq(a.get(0), a.get(0).exp(), 0.99)));
    constant("Linalg.matrixRank", Linalg::matrixRank);
  }

  private void norms() {
    differentiable(
        "Linalg.norm",
        x -> List.of(Linalg.norm(x), Linalg.norm(complex(x), Axes.of(1)), Linalg.norm(x, 1)),
        4,
        3);
    differentiable(
        "Linalg.vectorNorm",
        x ->
            Stream.of(0.0, 1.0, 3.0, 0.5, -2.0, INFINITY, -INFINITY)
                .map(
                    ord ->
                        List.of(
                            Linalg.vectorNorm(x.subtract(0.5), ord),
                            Linalg.vectorNorm(complex(x), Axes.of(0).keepdims(), ord)))
                .toList(),
        4,
        2);
    differentiable(
        "Linalg.matrixNorm",
        x ->
            List.of(
                Linalg.matrixNorm(x),
                Linalg.matrixNorm(x, MatrixNorm.NUC),
                Linalg.matrixNorm(x, 2),
                Linalg.matrixNorm(x, -2),
                Linalg.matrixNorm(x, INFINITY)));
  }

  /** On a real stack of two matrices, and on a complex stack of one. */
  private void square(String name, Function<NdArray, ?> f) {
    differentiable(
        name, x -> List.of(f.apply(x.add(eye(x, 1))), f.apply(complex(x).add(eye(x, 1)))), 2, 3, 3);
  }

  private void oblong(String name, Function<NdArray, ?> f) {
    differentiable(name, x -> List.of(f.apply(x), f.apply(complex(x))), 2, 4, 2);
    differentiable(name, x -> List.of(f.apply(x), f.apply(complex(x))), 2, 2, 3);
  }

  private static NdArray eye(NdArray like, double factor) {
    return Nd.eye(3, Nd.like(like)).multiply(factor);
  }

  /** The values, and a function of the vectors that their phases leave as it is. */
  private static List<NdArray> spectral(Linalg.Eigen eigen) {
    NdArray first = eigen.eigenvectors().get("..., :1");
    return List.of(
        eigen.eigenvalues(),
        eigen.eigenvectors().abs(),
        first.matmul(first.conj().matrixTranspose()));
  }
}
