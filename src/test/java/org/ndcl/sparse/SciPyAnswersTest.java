package org.ndcl.sparse;

import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Convergence;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;
import org.ndcl.io.MatrixMarket;
import org.ndcl.io.Npz;

/** Compares with what {@code make_sparse_fixtures.py} recorded, down to which zeros are stored. */
@Tag("full-opencl")
class SciPyAnswersTest {
  private final Map<String, NdArray> recorded;

  SciPyAnswersTest() throws IOException {
    try (InputStream fixture = getClass().getResourceAsStream("/fixtures/sparse.npz")) {
      recorded = Npz.load(fixture);
    }
  }

  @Test
  void constructors() {
    check("fromCoo", Sparse.fromCoo(get("rows"), get("columns"), get("values"), Shape.of(5, 4)));
    check("eye", Sparse.eye(4, 6, 3));
    List<?> diagonals = List.of(new int[] {1, 0, 3, 4}, 2, Nd.arange(5, 8));
    check("diags", Sparse.diags(diagonals, new long[] {1, -1, 0}, Shape.of(3, 5)));
    check("kron", Sparse.kron(matrix("a"), matrix("c")));
    check("vstack", Sparse.vstack(matrix("a"), matrix("b")));
    check("hstack", Sparse.hstack(List.of(matrix("a"), matrix("b"))));
  }

  @Test
  void arrangingAndIndexing() {
    SparseArray a = matrix("a");
    int[] picks = {5, -1, 0, 5};
    check("transpose", a.transpose());
    check("diagonal", a.diagonal());
    check("lowerDiagonal", a.diagonal(-2));
    check("slices", a.get("5:0:-2", Index.from(1).step(3)));
    check("pickedRows", a.get(picks, ":"));
    check("pickedColumns", a.get(Index.all(), List.of(5, -1, 0, 5)));
    check("picked", a.get(Nd.asarray(picks).reshape(4, 1), Nd.asarray(picks).reshape(1, 4)));
  }

  @Test
  void arithmetic() {
    SparseArray a = matrix("a");
    check("total", a.sum());
    check("columnSums", a.sum(0));
    check("rowSums", a.sum(1));
    check("add", a.add(matrix("b")));
    check("subtract", a.subtract(matrix("b")));
    check("multiply", a.multiply(matrix("b")));
    check("scaled", a.multiply(0.0));
    check("byRow", a.multiply(get("x").get(":, 0")));
    check("byColumn", a.multiply(get("y").get(":1").transpose()));
    check("specialProduct", matrix("special").multiply(Sparse.eye(2, 3, 1)));
    check(
        "specialScaled",
        matrix("special").multiply(Nd.full(Shape.of(3), Double.POSITIVE_INFINITY)));
    check("matvec", a.matmul(get("x").get(":, 0")));
    check("matmul", a.matmul(get("x")));
    check("denseMatmul", Sparse.matmul(get("y"), a));
    check("sparseMatmul", a.matmul(matrix("c")));
  }

  @Test
  @Tag("large")
  void solvers() {
    NdArray b = get("right");
    Convergence tight = Convergence.DEFAULT.rtol(1e-12);
    Sparse.Solution cg = Sparse.cg(matrix("grid"), b);

    assertThat(cg.x()).isCloseTo(get("cg"), 0, 1e-9);
    assertThat((long) cg.iterations()).isEqualTo(get("cgIterations").getLong());
    assertThat(Sparse.bicgstab(matrix("flow"), b, tight).x()).isCloseTo(get("bicgstab"), 0, 1e-9);
    assertThat(Sparse.gmres(matrix("flow"), b, tight).x()).isCloseTo(get("gmres"), 0, 1e-9);
    assertThat(Sparse.lsqr(matrix("tall"), b, tight).x()).isCloseTo(get("lsqr"), 0, 1e-9);
    check("eigsh", Sparse.eigsh(matrix("indefinite"), 4).eigenvalues());
    check("svds", Sparse.svds(matrix("tall"), 3).S());
  }

  @Test
  void matrixMarketFilesOfEveryKind() throws IOException {
    List<String> names = recorded.keySet().stream().filter(key -> key.endsWith(".mtx")).toList();
    assertThat(names).hasSize(22);
    for (String key : names) {
      String name = key.substring("file/".length());
      check(name, MatrixMarket.load(file(name)));
    }
  }

  @Test
  void archivesOfThreeFormats() throws IOException {
    for (String name : List.of("csr.npz", "csc.npz", "coo.npz", "matrix.npz")) {
      check(name, Npz.loadSparse(file(name)));
    }
    assertThatIOException()
        .isThrownBy(() -> Npz.loadSparse(file("dia.npz")))
        .withMessageContainingAll("\"dia\"", "tocsr()");
  }

  private InputStream file(String name) {
    return new ByteArrayInputStream(get("file/" + name).to(byte[].class));
  }

  private NdArray get(String name) {
    return recorded.get(name);
  }

  private SparseArray matrix(String name) {
    return Sparse.fromCsr(
        get(name + ".data"), get(name + ".indices"), get(name + ".indptr"), shape(name));
  }

  private Shape shape(String name) {
    return Shape.of(get(name + ".shape").toLongArray());
  }

  private void check(String name, SparseArray actual) {
    assertThat(actual.shape()).as(name).isEqualTo(shape(name));
    assertThat(actual.indptr()).as(name).isEqualTo(get(name + ".indptr"));
    assertThat(actual.indices()).as(name).isEqualTo(get(name + ".indices"));
    check(name + ".data", actual.data());
  }

  private void check(String name, NdArray actual) {
    assertThat(actual).as(name).hasDType(get(name).dtype()).isCloseTo(get(name));
  }
}
