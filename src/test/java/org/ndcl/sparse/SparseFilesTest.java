package org.ndcl.sparse;

import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Sparse;
import org.ndcl.SparseArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.io.MatrixMarket;
import org.ndcl.io.Npy;
import org.ndcl.io.Npz;
import org.ndcl.support.NumPyScript;

@Tag("host")
class SparseFilesTest {
  private static final String REAL = "%%MatrixMarket matrix coordinate real general\n";

  private final SparseArray a = Matrices.withRowLengths(FLOAT64, 9, 3, 0, 5, 0);

  @TempDir Path folder;

  @Test
  void aSkewSymmetricFileIsMirroredWithItsSignChanged() throws IOException {
    assertThat(
            load("%%MatrixMarket matrix coordinate real skew-symmetric\n\n2 2 1\n2 1 3\n")
                .toDense())
        .hasDType(FLOAT64)
        .isEqualTo(new double[][] {{0, -3}, {3, 0}});
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%%MATRIXMARKET Matrix Coordinate REAL Symmetric\r\n%\r\n\r\n2 2 2\r\n1 1 1.5\r\n2 1 -20\r\n",
        "\ufeff%%MatrixMarket matrix coordinate double symmetric\r2 2 2\r1 1 +.15D+1\r1 2 -2e1",
        "\n%MatrixMarket\tmatrix array real hermitian \n% caf\u00e9\n 2\t2\n\n1.5\n% late\n-20.\n0\n\n",
        REAL + "2 2 4\n2 1 -20\n1 1 1\n1 2 -20\n1 1 .5\n"
      })
  void spellingAndSpacingDoNotMatter(String text) throws IOException {
    assertThat(load(text)).hasNnz(3).isEqualTo(new double[][] {{1.5, -20}, {-20, 0}});
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          coordinate real general;2 2 1;3 1 1               | line 3: the row is "3", and must be an integer from 1 to 2
          coordinate real general;2 2 1;1 0 1               | the column is "0"
          coordinate real general;2 2 2;1 1 1               | claims 2 entries, but it ends after 1
          coordinate real general;9999999 9 999999999999    | claims 999999999999 entries, but it ends after 0
          array real general;1000000 1000000;1              | claims 1000000000000 entries
          coordinate real general;2000000000 2 1;1 1 1      | claims 2,000,000,000 rows for 1 entries
          coordinate real general;4294967296 4294967296 0   | the number of columns
          coordinate real general;2 2 1;1 1 1;2 2 1         | line 4: the header claims only 1 entries
          coordinate real general;2 2 1;1 1                 | the value is missing
          coordinate real general;2 2 1;1 1 1 2             | "2" is one field too many
          coordinate real general;2 2 1;1 1 1,5             | "1,5", not a number
          coordinate real general;2 2 1;1 1 0x1p3           | not a number
          coordinate real general;2 -2 0                    | the number of columns is "-2"
          coordinate real general                           | the number of rows is missing
          coordinate integer general;2 2 1;1 1 1.5          | must be an integer
          coordinate complex general;2 2 1;1 1 1            | the imaginary part is missing
          coordinate pattern general;2 2 1;1 1 1            | no value, since the field is pattern
          coordinate real symmetric;2 3 0                   | must be square
          coordinate real symmetric;2 2 2;1 2 1;2 1 1       | entries in both triangles
          coordinate real skew-symmetric;2 2 1;1 1 1        | only zeros on its diagonal
          coordinate real upper;2 2 0                       | the symmetry is "upper"
          array pattern general;1 1                         | does not go with array
          """)
  void aBadFileIsRefusedWithItsFault(String lines, String fault) {
    assertThatIOException()
        .isThrownBy(() -> load("%%MatrixMarket matrix " + lines.replace(';', '\n')))
        .withMessageStartingWith("MatrixMarket.load: " + folder.resolve("a.mtx"))
        .withMessageContaining(fault);
  }

  @Test
  void otherContentIsRefused() throws IOException {
    Path zipped = folder.resolve("a.mtx.GZ");
    MatrixMarket.save(zipped, a);
    byte[] bytes = Files.readAllBytes(zipped);
    Files.write(zipped, Arrays.copyOf(bytes, bytes.length - 3));

    assertThatIOException()
        .isThrownBy(() -> MatrixMarket.load(zipped))
        .withMessageContaining("gzip");
    assertThatIOException()
        .isThrownBy(() -> load("1,2\n"))
        .withMessageContaining("not a Matrix Market");
    assertThatIOException().isThrownBy(() -> load("")).withMessageContaining("empty");
    assertThatIOException()
        .isThrownBy(() -> load(REAL + "1".repeat(5000)))
        .withMessageContaining("limit");
  }

  @ParameterizedTest
  @EnumSource
  void everyDTypeSurvivesBothFormats(DType dtype) throws IOException {
    SparseArray typed = a.multiply(Complex.of(100, 1)).astype(dtype);
    if (dtype == UINT64) {
      typed = typed.withData(Nd.bitwiseInvert(typed.data()));
    }
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    ByteArrayOutputStream archive = new ByteArrayOutputStream();
    MatrixMarket.save(text, typed);
    Npz.saveSparse(archive, typed);

    assertThat(MatrixMarket.load(new ByteArrayInputStream(text.toByteArray())))
        .hasNnz(8)
        .isEqualTo(typed);
    assertThat(Npz.loadSparse(new ByteArrayInputStream(archive.toByteArray())))
        .hasDType(dtype)
        .hasNnz(8)
        .isEqualTo(typed);
  }

  @Test
  void extremesSurviveAndFilesAreReplaced() throws IOException {
    double inf = Double.POSITIVE_INFINITY;
    double[] values = {Double.NaN, inf, -inf, -0.0, Double.MIN_VALUE, Double.MAX_VALUE, 0, 0.1};
    Path text = folder.resolve("a.mtx.gz");
    Path archive = folder.resolve("a.npz");
    for (SparseArray each :
        List.of(
            a.withData(values),
            Sparse.eye(0, 3),
            Sparse.eye(2, 1L << 40, 1L << 39),
            Sparse.eye(70_000))) {
      MatrixMarket.save(text, each);
      Npz.saveSparse(archive, each);
      for (SparseArray loaded : List.of(MatrixMarket.load(text), Npz.loadSparse(archive))) {
        assertThat(loaded).isEqualTo(each);
        assertThat(loaded.data()).isEqualTo(each.data());
      }
    }
    assertThat(MatrixMarket.load(text, FLOAT32)).hasDType(FLOAT32);
    assertThat(Npz.loadSparse(archive, INT8)).hasDType(INT8);
  }

  @Test
  void aBadArchiveIsRefusedWithItsFault() throws IOException {
    refusesArchive("indices", Nd.full(Shape.of(8), 9), "column 9 is outside shape (4, 9)");
    refusesArchive("indptr", Nd.asarray(new int[] {0, 3, 2, 8, 8}), "indptr falls from 3 to 2");
    refusesArchive("indptr", Nd.asarray(new long[] {0, 3, 3, 8, 1L << 40}), "must run from 0 to");
    refusesArchive("shape", Nd.asarray(new long[] {1L << 40, 9}), "one longer than axis 0");
    refusesArchive("shape", Nd.asarray(new long[] {4, -9}), "no valid matrix");
    refusesArchive("shape", Nd.asarray(new long[] {4}), "the two integers of a matrix");
    refusesArchive("data", Nd.ones(7), "shapes (7,), (8,) and (5,)");
    refusesArchive("data", null, "no array of numbers named data");
    refusesArchive("format", null, "load it with Npz.load");
  }

  @Test
  @Tag("numpy")
  void sciPyReadsWhatNdclWrites() throws IOException, InterruptedException {
    List<DType> dtypes = List.of(FLOAT64, COMPLEX64, INT8, BOOL, UINT64);
    SparseArray scaled = a.multiply(Complex.of(100, 1));
    for (DType dtype : dtypes) {
      MatrixMarket.save(folder.resolve(dtype + ".mtx.gz"), scaled.astype(dtype));
      Npz.saveSparse(folder.resolve(dtype + ".npz"), scaled.astype(dtype));
    }
    NumPyScript.run("sparse_resave.py", folder);

    for (DType dtype : dtypes) {
      SparseArray typed = scaled.astype(dtype);
      assertThat(MatrixMarket.load(folder.resolve("scipy-" + dtype + ".mtx"))).isEqualTo(typed);
      assertThat(Npz.loadSparse(folder.resolve("scipy-" + dtype + ".npz")))
          .hasDType(dtype)
          .isEqualTo(typed);
    }
  }

  /** Replaces or removes one entry of a good archive. */
  private void refusesArchive(String name, NdArray replacement, String fault) throws IOException {
    Path archive = folder.resolve("bad.npz");
    Npz.saveSparse(archive, a);
    try (FileSystem zip = FileSystems.newFileSystem(archive)) {
      Files.delete(zip.getPath(name + ".npy"));
      if (replacement != null) {
        Npy.save(zip.getPath(name + ".npy"), replacement);
      }
    }
    assertThatIOException()
        .isThrownBy(() -> Npz.loadSparse(archive))
        .withMessageStartingWith("Npz.loadSparse: " + archive)
        .withMessageContaining(fault);
  }

  private SparseArray load(String text) throws IOException {
    return MatrixMarket.load(Files.writeString(folder.resolve("a.mtx"), text));
  }
}
