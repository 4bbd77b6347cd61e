package org.ndcl.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.io.NpyFiles.fromNumPy;
import static org.ndcl.io.NpyFiles.header;
import static org.ndcl.io.NpyFiles.withHeader;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.NdArray;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;

@Tag("transfers")
class NpyLoadTest {
  @TempDir Path folder;

  @Test
  void keepsAnFOrderFilesLayout() throws IOException {
    NdArray x = load(fromNumPy("f-order"));

    assertThat(x.dtype()).isEqualTo(DType.FLOAT32);
    assertThat(x.device()).isEqualTo(Device.defaultDevice());
    assertThat(x.isContiguous(Order.F)).isTrue();
    assertThat(x.isReadOnly()).isFalse();
    assertThat(x.to(float[][].class)).isDeepEqualTo(new float[][] {{0, 2, 4}, {1, 3, 5}});
  }

  @ParameterizedTest
  @ValueSource(strings = {"c-order", "version-2", "version-3"})
  void readsEveryVersion(String name) throws IOException {
    NdArray x = load(fromNumPy(name));

    assertThat(x.dtype()).isEqualTo(DType.INT32);
    assertThat(x.to(int[][].class)).isDeepEqualTo(new int[][] {{0, 1, 2}, {3, 4, 5}});
  }

  @ParameterizedTest
  @CsvSource({
    "big-endian-int16, INT16, [258  -2]",
    "big-endian-float64, FLOAT64, [ 1.e-001 -1.e+300]",
    "big-endian-complex64, COMPLEX64, [ 1. +2.j   -3.5+0.25j]",
    "big-endian-complex128, COMPLEX128, [ 1. +2.j   -3.5+0.25j]"
  })
  void swapsBigEndianNumbers(String name, DType dtype, String text) throws IOException {
    NdArray x = load(fromNumPy(name));

    assertThat(x.dtype()).isEqualTo(dtype);
    assertThat(x).hasToString(text);
  }

  @Test
  @Tag("large")
  void swapsEveryChunkOfALongFile() throws IOException {
    int[] values = IntStream.range(0, 5_000_003).toArray();
    ByteBuffer bigEndian = ByteBuffer.allocate(values.length * Integer.BYTES);
    bigEndian.asIntBuffer().put(values);

    NdArray x = load(withHeader(header(">i4", "(5000003,)"), bigEndian.array()));

    assertThat(Arrays.mismatch(x.toIntArray(), values)).isEqualTo(-1);
  }

  @Test
  void readsAnEmptyArray() throws IOException {
    assertThat(load(fromNumPy("empty")).shape()).isEqualTo(Shape.of(0, 3));
  }

  @Test
  void takesAnyNonZeroByteAsTrue() throws IOException {
    NdArray x = load(withHeader(header("|b1", "(4,)"), new byte[] {0, 1, 2, -1}));

    assertThat(x.toByteArray()).containsExactly(0, 1, 1, 1);
  }

  @Test
  void appliesOptions() throws IOException {
    NdArray x = load(fromNumPy("f-order"), DType.FLOAT64, Order.C, UsmType.SHARED);

    assertThat(x.dtype()).isEqualTo(DType.FLOAT64);
    assertThat(x.isContiguous(Order.C)).isTrue();
    assertThat(x.usmType()).isEqualTo(UsmType.SHARED);
    assertThat(x.toDoubleArray()).containsExactly(0, 2, 4, 1, 3, 5);
    assertThat(load(fromNumPy("scalar"), Device.of("jvm")).device()).isEqualTo(Device.of("jvm"));
  }

  @Test
  @Tag("host")
  void refusesAnOptionThatDoesNotApply() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> load(fromNumPy("scalar"), Copy.NEVER))
        .withMessageStartingWith("Npy.load: ");
  }

  @ParameterizedTest
  @Tag("host")
  @ValueSource(
      strings = {
        "{'descr': '|i1', 'fortran_order': False, 'shape': (2, 1), }          \n",
        "{'descr': '<i1', 'fortran_order': False, 'shape': (2L, 1L), }\n",
        "{u'descr': u'i1', u'fortran_order': False, u'shape': (2, 1)}\n",
        "{\"shape\":(2,1,),\"fortran_order\":True,\"descr\":\"=b\"}",
        " { 'fortran_order' : False ,\n\t'shape' : ( 2 , 1 ) , 'descr' : 'int8' } \n"
      })
  void readsHeadersFromOldAndForeignWriters(String header) throws IOException {
    NdArray x = load(withHeader(header, new byte[] {7, -8}));

    assertThat(x.dtype()).isEqualTo(DType.INT8);
    assertThat(x.to(byte[][].class)).isDeepEqualTo(new byte[][] {{7}, {-8}});
  }

  @Test
  @Tag("host")
  void ignoresTrailingBytesAsNumPyDoes() throws IOException {
    NdArray x = load(withHeader(header("|i1", "(2,)"), new byte[] {1, 2, 3}));

    assertThat(x.toByteArray()).containsExactly(1, 2);
  }

  private NdArray load(byte[] file, ArrayOption... options) throws IOException {
    return Npy.load(Files.write(folder.resolve("x.npy"), file), options);
  }
}
