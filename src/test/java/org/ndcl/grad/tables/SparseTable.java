package org.ndcl.grad.tables;

import java.util.List;
import java.util.stream.Stream;
import org.ndcl.Convergence;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.grad.GradientTable;

final class SparseTable extends GradientTable {
  private static final int[] ROWS = {2, 0, 0, 3, 2, 2};
  private static final int[] COLUMNS = {1, 0, 2, 0, 2, 0};
  private static final Shape SHAPE = Shape.of(4, 3);

  @Override
  protected void list() {
    listConstructors();
    differentiable(
        "SparseArray.matmul Sparse.matmul SparseArray.withData",
        x -> {
          SparseArray a = matrix(x);
          SparseArray fixed = a.withData(Nd.arange(6));
          return List.of(
              a.matmul(x.get(":, 1")),
              a.matmul(x),
              a.matmul(Nd.arange(3)),
              fixed.matmul(x.get("::-1, ::2")),
              a.withData(complex(x.ravel())).matmul(complex(x.transpose()).transpose()),
              Sparse.matmul(x.get(0), a),
              Sparse.matmul(x, a),
              a.matmul(a.transpose()).toDense(),
              a.get(":", ":0").matmul(x.get(":0")));
        });
    differentiable(
        "SparseArray.add SparseArray.subtract SparseArray.multiply",
        x -> {
          SparseArray a = matrix(x);
          SparseArray b = matrix(x.sin()).get("::-1", ":");
          return Stream.of(
                  a.add(b),
                  a.subtract(a.multiply(3)),
                  a.multiply(b),
                  a.multiply(x.get(":, 0")),
                  a.multiply(x.transpose()),
                  a.multiply(x.get(0, 0)))
              .map(SparseArray::toDense)
              .toList();
        });
    differentiable(
        "SparseArray.data SparseArray.toDense SparseArray.transpose SparseArray.get"
            + " SparseArray.diagonal SparseArray.sum SparseArray.astype SparseArray.toDevice",
        x -> {
          SparseArray a = matrix(x);
          return List.of(
              a.transpose().data(),
              a.get(new int[] {2, 0, 2}, new int[] {0, 0, 2}).toDense(),
              a.get("1:", "::-2").data(),
              a.diagonal(),
              a.sum(),
              a.sum(0),
              a.sum(1),
              a.astype(DType.COMPLEX128).toDevice(Device.of("jvm")).toDevice(x.device()).data());
        });
    constant(
        "SparseArray.shape SparseArray.dtype SparseArray.device SparseArray.nnz SparseArray.indices"
            + " SparseArray.indptr SparseArray.release",
        x -> {
          SparseArray a = matrix(x);
          List<?> facts =
              List.of(a.shape(), a.dtype(), a.device(), a.nnz(), a.indices(), a.indptr());
          a.release();
          return facts;
        });
    listSolvers();
  }

  private void listConstructors() {
    differentiable(
        "Sparse.fromCoo Sparse.fromCsr Sparse.diags Sparse.kron Sparse.vstack Sparse.hstack",
        x ->
            Stream.of(
                    Sparse.fromCoo(new int[] {1, 0, 1, 1}, new int[] {2, 0, 2, 1}, x.get(0), SHAPE),
                    Sparse.fromCsr(
                        x.get(":, 1"), new int[] {2, 0, 1}, new int[] {0, 2, 2, 3, 3}, SHAPE),
                    Sparse.diags(List.of(x.get(1), 2, x.get(0, 0)), new long[] {0, 1, -1}, SHAPE),
                    Sparse.kron(matrix(x), matrix(x.cos())),
                    Sparse.vstack(matrix(x), Sparse.eye(3)),
                    Sparse.hstack(Sparse.eye(4), matrix(x)))
                .map(SparseArray::toDense)
                .toList());
    refused("Sparse.fromDense", Sparse::fromDense);
    takesNoArray("Sparse.eye Convergence.rtol Convergence.maxIterations Convergence.basisSize");
  }

  private void listSolvers() {
    refused("Sparse.cg", x -> Sparse.cg(Sparse.eye(4), x.get(0)));
    refused("Sparse.bicgstab", x -> Sparse.bicgstab(scaling(x), Nd.ones(4)));
    refused("Sparse.gmres", x -> Sparse.gmres(v -> v.multiply(x.get(0)), Nd.ones(4)));
    refused("Sparse.lsqr", x -> Sparse.lsqr(matrix(x), Nd.ones(4)));
    refused("Sparse.eigsh", x -> Sparse.eigsh(scaling(x), 1));
    refused("Sparse.svds", x -> Sparse.svds(matrix(x), 1));
    refused(
        "Convergence.start",
        x -> Sparse.cg(Sparse.eye(4), Nd.ones(4), Convergence.DEFAULT.start(x.get(0))));
    refused(
        "Convergence.preconditioner",
        x -> Sparse.cg(Sparse.eye(4), Nd.ones(4), Convergence.DEFAULT.preconditioner(scaling(x))));
  }

  /** Six of the elements, in a matrix with an empty row. */
  private static SparseArray matrix(NdArray x) {
    return Sparse.fromCoo(ROWS, COLUMNS, 1, SHAPE).withData(x.ravel().get("::2"));
  }

  private static SparseArray scaling(NdArray x) {
    return Sparse.eye(4).withData(x.get(0));
  }
}
