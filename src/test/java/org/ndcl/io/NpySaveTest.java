package org.ndcl.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.ndcl.io.NpyFiles.fromNumPy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.support.NumPyScript;

@Tag("transfers")
class NpySaveTest {
  @TempDir Path folder;

  @Test
  void roundTripsAZeroDimensionalArray() throws IOException {
    NdArray x = Npy.load(save("s", Nd.asarray(2.5)));

    assertThat(x.dtype()).isEqualTo(DType.FLOAT64);
    assertThat(x.shape()).isEqualTo(Shape.of());
    assertThat(x.getDouble()).isEqualTo(2.5);
  }

  @ParameterizedTest
  @EnumSource
  void roundTripsEveryType(DType dtype) throws IOException {
    byte[] bytes = new byte[3 * dtype.itemSize()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (dtype == DType.BOOL ? i % 2 : 37 * i + 1);
    }
    NdArray original = Nd.frombuffer(ByteBuffer.wrap(bytes), dtype, Shape.of(3));

    NdArray loaded = Npy.load(save("x", original));

    assertThat(loaded.dtype()).isEqualTo(dtype);
    assertThat(loaded).hasToString(original.toString());
  }

  @Test
  void writesTheBytesThatNumPyWrites() throws IOException {
    assertSavedAs("scalar", Nd.asarray(2.5));
    assertSavedAs("empty", Nd.zeros(Shape.of(0, 3), DType.FLOAT32, Order.F));
    assertSavedAs("c-order", Nd.asarray(new int[][] {{0, 1, 2}, {3, 4, 5}}));
    assertSavedAs("f-order", Nd.asarray(new float[][] {{0, 1}, {2, 3}, {4, 5}}).transpose());
  }

  @Test
  void writesAViewsOwnElementsInCOrder() throws IOException {
    NdArray base = Nd.asarray(new int[][] {{9, 5, 4, 3}, {9, 2, 1, 0}});

    assertSavedAs("c-order", base.get("::-1, :0:-1"));
  }

  @Test
  void aFailedSaveLeavesTheOldFileWhole() throws IOException {
    Path file = save("x", Nd.asarray(2.5));
    NdArray released = Nd.asarray(new int[] {1, 2});
    released.release();

    assertThatIllegalStateException().isThrownBy(() -> Npy.save(file, released));

    assertThat(file).hasBinaryContent(fromNumPy("scalar"));
    assertThat(folder.toFile().list()).containsExactly("x.npy");
  }

  @Test
  @Tag("host")
  void errorsNameTheFunctionAndTheFile() {
    assertThatIOException()
        .isThrownBy(() -> Npy.save(folder, Nd.asarray(1)))
        .withMessageStartingWith("Npy.save: " + folder + ": it is a directory");
  }

  @Test
  @Tag("host")
  @Tag("numpy")
  void numPyReadsOurFilesAndWritesThemBackUnchanged(@TempDir Path resaved) throws Exception {
    List<String> expected = new ArrayList<>();
    NdArray table = Nd.asarray(new int[][] {{0, 1, 2}, {3, 4, 5}});
    for (DType dtype : DType.values()) {
      String name = dtype.name().toLowerCase(Locale.ROOT);
      save(name, Nd.asarray(new int[] {0, 1}, dtype));
      expected.add(name + " " + name + " " + zeroAndOneInPython(dtype));
    }
    save("transposed", table.transpose());
    expected.add("transposed int32 [[0, 3], [1, 4], [2, 5]]");
    save("broadcast", Nd.broadcastTo(table.get("1, ::-2"), Shape.of(2, 2)));
    expected.add("broadcast int32 [[5, 3], [5, 3]]");
    saveHeadersOfEveryPadding();

    String output = NumPyScript.run("npy_resave.py", folder, resaved);

    assertThat(output.lines()).containsAll(expected);
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files)
          .allSatisfy(
              ours -> assertThat(ours).hasSameBinaryContentAs(resaved.resolve(ours.getFileName())));
    }
  }

  /** Each axis adds 3 characters, so the headers end at every offset from a 64-byte boundary. */
  private void saveHeadersOfEveryPadding() throws IOException {
    for (int ndim = 2; ndim <= 64; ndim++) {
      long[] ones = new long[ndim];
      Arrays.fill(ones, 1);
      Shape shape = Shape.of(ones).with(0, 2).with(-1, 10);
      save("c-" + ndim, Nd.zeros(shape, Order.C));
      save("f-" + ndim, Nd.zeros(shape, Order.F));
    }
  }

  private static String zeroAndOneInPython(DType dtype) {
    return switch (dtype) {
      case BOOL -> "[False, True]";
      case FLOAT16, FLOAT32, FLOAT64 -> "[0.0, 1.0]";
      case COMPLEX64, COMPLEX128 -> "[0j, (1+0j)]";
      default -> "[0, 1]";
    };
  }

  private void assertSavedAs(String fixture, NdArray x) throws IOException {
    assertThat(save(fixture, x)).hasBinaryContent(fromNumPy(fixture));
  }

  private Path save(String name, NdArray x) throws IOException {
    Path file = folder.resolve(name + ".npy");
    Npy.save(file, x);
    return file;
  }
}
