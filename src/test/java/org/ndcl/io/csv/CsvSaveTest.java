package org.ndcl.io.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.ndcl.io.Csv.Format.DEFAULT;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.io.Csv;
import org.ndcl.io.Npy;
import org.ndcl.support.NumPyScript;

@Tag("host")
class CsvSaveTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void everyTypeReadsBackExactly(DType dtype) throws IOException {
    NdArray x = randomBits(dtype);
    List<Csv.Format> formats =
        List.of(
            DEFAULT,
            DEFAULT.decimal(','),
            DEFAULT.decimal(',').delimiter(','),
            DEFAULT.delimiter('\t'),
            DEFAULT.delimiter(' ').columns("a b", "2001"));
    for (Csv.Format format : formats) {
      NdArray loaded = Csv.load(save(x, format), format, dtype);

      assertThat(loaded.shape()).isEqualTo(x.shape());
      assertThat(loaded.equal(x).logicalOr(loaded.isnan().logicalAnd(x.isnan())).all().getBoolean())
          .isTrue();
    }
  }

  @Test
  @Tag("numpy")
  void numPyReadsEveryType() throws Exception {
    for (DType dtype : DType.values()) {
      Csv.save(folder.resolve(dtype + ".csv"), randomBits(dtype));
      Npy.save(folder.resolve(dtype + ".npy"), randomBits(dtype));
    }

    assertThat(NumPyScript.run("csv_load.py", folder).lines()).hasSameSizeAs(DType.values());
  }

  @Test
  void writesAViewsRowsAndAVectorAsAColumn() throws IOException {
    double[] edges = {-0.0, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, 0.1, 1e21};
    NdArray x = Nd.asarray(edges);

    assertThat(Files.readString(save(x.reshape(3, 2).transpose(), DEFAULT)))
        .isEqualTo("-0.0,-inf,0.1\nnan,4.9E-324,1.0E21\n");
    NdArray column = Csv.load(save(x, DEFAULT));
    assertThat(column.shape()).isEqualTo(Shape.of(6, 1));
    assertThat(column.toDoubleArray()).isEqualTo(edges);
  }

  @Test
  void numbersLeaveALoadInNoDoubt() throws IOException {
    Path pair = save(Nd.asarray(new int[][] {{1, 5}}), DEFAULT);
    assertThat(pair).hasContent("1,5");
    assertThat(Csv.load(pair).toDoubleArray()).containsExactly(1, 5);
    assertThat(
            Csv.load(save(Nd.asarray(new double[] {1.5, 2.125}), DEFAULT.decimal(',')))
                .toDoubleArray())
        .containsExactly(1.5, 2.125);
    for (Csv.Format format :
        List.of(DEFAULT.delimiter('\t'), DEFAULT.delimiter(';'), DEFAULT.decimal(','))) {
      assertThat(
              Csv.load(save(Nd.asarray(new double[][] {{1.125, 2.375}}), format)).toDoubleArray())
          .containsExactly(1.125, 2.375);
    }
  }

  @Test
  void aHeaderStaysText() throws IOException {
    Csv.Format named = DEFAULT.columns("=1+1", "a,\"b\"\nc", "# of", "-5", "@x", "größe");
    Path file = save(Nd.arange(6).reshape(1, 6), named);

    assertThat(Files.readString(file))
        .isEqualTo(
            "\"'=1+1\",\"a,\"\"b\"\"\nc\",\"# of\",\"'-5\",\"'@x\",\"größe\"\n0,1,2,3,4,5\n");
    assertThat(Csv.load(file, named).toIntArray()).containsExactly(0, 1, 2, 3, 4, 5);
    assertThat(Csv.load(file).shape()).isEqualTo(Shape.of(1, 6));
    assertThat(Csv.load(save(Nd.zeros(0, 6), named), named).shape()).isEqualTo(Shape.of(0, 6));
  }

  @Test
  void writesInTheGivenCharsetOrNotAtAll() throws IOException {
    for (Charset charset : List.of(ISO_8859_1, UTF_16)) {
      Csv.Format format = DEFAULT.charset(charset).columns("größe");
      Path file = save(Nd.arange(2), format);

      assertThat(file).hasBinaryContent("\"größe\"\n0\n1\n".getBytes(charset));
      assertThat(Csv.load(file, format).toIntArray()).containsExactly(0, 1);
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> save(Nd.arange(2), DEFAULT.charset(ISO_8859_1).columns("€")))
        .withMessageContaining("ISO-8859-1 cannot write \"€\"");
  }

  @Test
  void aFailedSaveLeavesTheOldFileWhole() throws IOException {
    Path file = save(Nd.ones(1), DEFAULT);
    NdArray released = Nd.ones(2);
    released.release();

    assertThatIllegalStateException().isThrownBy(() -> Csv.save(file, released));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Csv.save(file, Nd.ones(2, 2, 2)))
        .withMessageContaining("the shape is (2, 2, 2)");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Csv.save(file, Nd.ones(2, 3), DEFAULT.columns("a", "b")))
        .withMessageContaining("2 names for the shape (2, 3)");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Csv.save(file, Nd.ones(2, 3), DEFAULT.columns(0)));

    assertThat(file).hasContent("1.0");
    assertThat(folder.toFile().list()).containsExactly("x.csv");
  }

  private static NdArray randomBits(DType dtype) {
    byte[] bytes = new byte[1000 * dtype.itemSize()];
    new Random(1).nextBytes(bytes);
    DType stored = dtype == DType.BOOL ? DType.INT8 : dtype;
    NdArray x = Nd.frombuffer(ByteBuffer.wrap(bytes), stored, Shape.of(500, 2));
    return dtype == DType.BOOL ? x.less(0) : x;
  }

  private Path save(NdArray x, Csv.Format format) throws IOException {
    Path file = folder.resolve("x.csv");
    Csv.save(file, x, format);
    return file;
  }
}
