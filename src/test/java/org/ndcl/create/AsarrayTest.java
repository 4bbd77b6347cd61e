package org.ndcl.create;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT16;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.core.DType.UINT16;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.support.Samples.assertArray;
import static org.ndcl.support.Samples.counting;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Complex;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.support.Fixtures;

@Tag("transfers")
class AsarrayTest {
  @Test
  void dataKeepsItsJavaType() {
    Map<DType, List<Object>> ones =
        Map.of(
            BOOL, List.of(true, new boolean[] {true}),
            INT8, List.of((byte) 1, new byte[] {1}, ByteBuffer.wrap(new byte[] {1})),
            INT16, List.of((short) 1, new short[] {1}, ShortBuffer.wrap(new short[] {1})),
            UINT16, List.of('\1', new char[] {1}, CharBuffer.wrap("\1")),
            INT32, List.of(1, new Integer[] {1}, IntBuffer.wrap(new int[] {1})),
            INT64, List.of(1L, BigInteger.ONE, new long[] {1}, LongBuffer.wrap(new long[] {1})),
            FLOAT32, List.of(1f, new float[] {1}, FloatBuffer.wrap(new float[] {1})),
            FLOAT64, List.of(1.0, BigDecimal.ONE, DoubleBuffer.wrap(new double[] {1})),
            COMPLEX128, List.of(new Complex(1, 0), new Complex[] {new Complex(1, 0)}));
    ones.forEach(
        (dtype, forms) ->
            forms.forEach(data -> assertArray(Nd.asarray(data).ravel(), dtype, Shape.of(1), 1)));
  }

  @Test
  void aScalarIsZeroDimensional() {
    assertArray(Nd.asarray(2.5), FLOAT64, Shape.of(), 2.5);
  }

  @Tag("host")
  @Test
  void aMixtureIsPromotedAsInNumPy() {
    for (String[] row : Fixtures.rows("casts.txt")) {
      NdArray both =
          Nd.asarray(List.of(Nd.ones(1, DType.of(row[0])), Nd.zeros(1, DType.of(row[1]))));
      assertArray(both, DType.of(row[2]), Shape.of(2, 1), 1, 0);
    }
    assertArray(Nd.asarray(List.of(true, 2, 2.5f)), FLOAT64, Shape.of(3), 1, 2, 2.5);
  }

  @Test
  void rowsOfEveryKindMix() {
    List<Object> rows =
        List.of(new int[] {1, 2}, List.of(3, 4), counting(4).get("::-2"), new short[] {7, 8});
    NdArray x = Nd.asarray(rows, Order.F);
    assertArray(x, INT32, Shape.of(4, 2), 1, 2, 3, 4, 3, 1, 7, 8);
    assertThat(x.isContiguous(Order.F)).isTrue();
  }

  @Test
  void aListOfArraysLivesWhereTheyDo() {
    NdArray row = Nd.ones(2, Device.of("jvm"), UsmType.HOST);
    NdArray stacked = Nd.asarray(List.of(row, Nd.zerosLike(row, UsmType.SHARED)));
    assertThat(stacked.device()).isEqualTo(row.device());
    assertThat(stacked.usmType()).isEqualTo(UsmType.SHARED);
  }

  @Test
  void emptyDataKeepsWhatItsTypeTells() {
    assertArray(Nd.asarray(List.of()), FLOAT64, Shape.of(0));
    assertArray(Nd.asarray(List.of(List.of(), List.of())), FLOAT64, Shape.of(2, 0));
    assertArray(Nd.asarray(new int[2][0]), INT32, Shape.of(2, 0));
    assertArray(Nd.asarray(new float[0][5]), FLOAT32, Shape.of(0, 0));
    assertArray(Nd.asarray(new Long[0]), INT64, Shape.of(0));
  }

  @Tag("large")
  @Test
  void longRowsCrossChunkBoundaries() {
    double[][] rows = new double[3][100_003];
    for (int i = 0; i < rows.length; i++) {
      int row = i;
      Arrays.setAll(rows[i], column -> row * 1e6 + column);
    }
    assertThat(Nd.asarray(rows).to(double[][].class)).isDeepEqualTo(rows);
  }

  @Test
  void theDataIsCopied() {
    int[] data = {1, 2};
    NdArray x = Nd.asarray(data);
    data[0] = 9;
    assertThat(x.toIntArray()).containsExactly(1, 2);
  }

  @Test
  void aBufferGivesWhatRemainsAndKeepsItsPosition() {
    IntBuffer ints = ByteBuffer.allocateDirect(16).asIntBuffer().put(new int[] {1, 2, 3, 4});
    ints.position(1).limit(3);
    assertArray(Nd.asarray(ints.asReadOnlyBuffer()), INT32, Shape.of(2), 2, 3);
    assertArray(Nd.asarray(ints), INT32, Shape.of(2), 2, 3);
    assertThat(ints.position()).isEqualTo(1);
  }

  @Test
  void frombufferSwapsEachPartOfAComplex() {
    for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
      ByteBuffer bytes = ByteBuffer.allocate(9).order(order).put((byte) 0).putFloat(1).putFloat(-2);
      bytes.position(1);
      assertThat(Nd.frombuffer(bytes, COMPLEX64, Shape.of()).getComplex())
          .isEqualTo(new Complex(1, -2));
      assertThat(bytes.position()).isEqualTo(1);
    }
    assertRefused(() -> Nd.frombuffer(ByteBuffer.allocate(9), INT32, Shape.of(2)), "9 bytes");
  }

  @Test
  void aShapeReadsTheDataInRowMajorOrder() {
    NdArray x = Nd.asarray(new int[] {1, 2, 3, 4, 5, 6}, Shape.of(2, 3), Order.F);
    assertArray(x, INT32, Shape.of(2, 3), 1, 2, 3, 4, 5, 6);
    assertThat(x.strides()).containsExactly(1, 2);
    assertArray(Nd.asarray(x, Shape.of(3, 2)), INT32, Shape.of(3, 2), 1, 2, 3, 4, 5, 6);
    assertRefused(() -> Nd.asarray(new int[5], Shape.of(2, 3)), "(5,)", "(2, 3)");
    assertRefused(() -> Nd.asarray(x, Shape.of(6), Copy.NEVER), "Copy.NEVER");
  }

  @Test
  void typedDataWrapsButABoxedIntegerMustFit() {
    assertArray(Nd.asarray(new byte[] {-1}, UINT8), UINT8, Shape.of(1), 255);
    assertRefused(() -> Nd.asarray(List.of(1, 300), UINT8), "300", "UINT8");
    assertRefused(() -> Nd.asarray(-1, UINT64), "-1", "UINT64");
    assertRefused(() -> Nd.asarray(BigInteger.ONE.shiftLeft(64)), "18446744073709551616");
    assertRefused(() -> Nd.asarray(new BigDecimal("1e999999999"), INT64), "INT64");
    assertRefused(() -> Nd.asarray(new Complex(1, 2), FLOAT64), "(1.0+2.0j)", "FLOAT64");
    assertThat(Nd.asarray(new BigDecimal("9007199254740993.7"), INT64).getLong())
        .isEqualTo(9007199254740993L);
  }

  @Test
  void anArrayThatNeedsNoChangeComesBackItself() {
    NdArray x = counting(4, 6).get("::2, ::-1");
    assertThat(Nd.asarray(x)).isSameAs(x);
    assertThat(Nd.asarray(x, INT32, x.device(), UsmType.DEVICE, Order.K, Copy.NEVER)).isSameAs(x);
    assertThat(Nd.asarray(x, x.device().id(), Order.A)).isSameAs(x);
    assertThat(Nd.asarray(x, x.shape(), Nd.like(x))).isSameAs(x);
    assertThat(x.toDevice(x.device())).isSameAs(x);
    assertThat(x.astype(INT32, Copy.IF_NEEDED)).isSameAs(x);
  }

  @Test
  void aCopyHasMemoryOfItsOwn() {
    NdArray x = counting(Shape.of(2, 2), UsmType.SHARED).transpose();
    for (NdArray copy : List.of(Nd.asarray(x, Copy.ALWAYS), x.copy(), x.astype(INT32))) {
      assertThat(copy.strides()).containsExactly(1, 2);
      assertThat(copy.usmType()).isEqualTo(UsmType.SHARED);
      copy.fill(9);
    }
    assertThat(x.toIntArray()).containsExactly(0, 2, 1, 3);
  }

  @Test
  void neverSaysWhatWouldChange() {
    NdArray x = counting(2, 3);
    assertRefused(() -> Nd.asarray(x, FLOAT32, Copy.NEVER), "INT32 to FLOAT32");
    assertRefused(() -> Nd.asarray(x, Order.F, Copy.NEVER), "F order");
    assertRefused(() -> Nd.asarray(x, UsmType.HOST, Copy.NEVER), "DEVICE to HOST");
    assertRefused(() -> Nd.asarray(new int[1], Copy.NEVER), "from the host");
    assertRefused(() -> Nd.asarray(List.of(x, x), Copy.NEVER), "Copy.NEVER");
  }

  @Test
  void optionsMustBeDistinctAndApply() {
    NdArray x = counting(2);
    assertRefused(() -> Nd.asarray(x, FLOAT32, FLOAT64), "asarray", "FLOAT32", "FLOAT64");
    assertRefused(() -> Nd.asarray(x, "jvm", Device.of("jvm")), "Device is given twice");
    assertRefused(() -> Nd.zeros(2, Nd.like(x), INT8), "DType is given twice");
    assertRefused(() -> x.astype(INT8, INT16), "astype");
    assertRefused(() -> Nd.zeros(2, Copy.NEVER), "zeros", "does not apply");
    assertRefused(() -> x.copy(Copy.NEVER), "copy", "does not apply");
    assertRefused(() -> Nd.asarray(x, new ArrayOption() {}), "not one of ndcl's options");
  }

  @Test
  void badDataIsNamedByItsPlace() {
    assertRefused(() -> Nd.asarray(new int[][][] {{{1}, {2}}, {{3}, {}}}), "ragged", "data[1][1]");
    assertRefused(() -> Nd.asarray(List.of(1, List.of(2))), "ragged", "data[1]", "deeper");
    assertRefused(() -> Nd.asarray(List.of(List.of(1), 2)), "ragged", "data[1]", "less deep");
    assertRefused(() -> Nd.asarray(List.of(List.of(), List.of(1))), "ragged", "data[1]");
    assertRefused(() -> Nd.asarray(List.of(counting(2), counting(3))), "ragged", "data[1]");
    assertRefused(() -> Nd.asarray(new int[][] {{1}, null}), "data[1] is null");
    assertRefused(() -> Nd.asarray(List.of("1")), "data[0]", "String");
    assertRefused(() -> Nd.asarray(Set.of(1)), "Set");
    List<Object> endless = new ArrayList<>();
    endless.add(endless);
    assertRefused(() -> Nd.asarray(endless), "contains itself");
  }

  private static void assertRefused(ThrowingCallable call, String... words) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(words);
  }
}
