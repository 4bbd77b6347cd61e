package org.ndcl.create;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.support.Samples.counting;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;

@Tag("transfers")
class ReadingTest {
  @Test
  void flatArraysConvertAsAstypeDoes() {
    NdArray x = Nd.asarray(new double[] {-1.5, 0, 1e10});
    assertThat(x.toDoubleArray()).containsExactly(-1.5, 0, 1e10);
    assertThat(x.toFloatArray()).containsExactly(-1.5f, 0, 1e10f);
    assertThat(x.toLongArray()).containsExactly(-1, 0, 10_000_000_000L);
    assertThat(x.toIntArray()).containsExactly(-1, 0, Integer.MAX_VALUE);
    assertThat(x.toShortArray()).containsExactly(-1, 0, Short.MAX_VALUE);
    assertThat(x.toCharArray()).containsExactly('\0', '\0', Character.MAX_VALUE);
    assertThat(x.toByteArray()).containsExactly(-1, 0, Byte.MAX_VALUE);
    assertThat(x.toBooleanArray()).containsExactly(true, false, true);
  }

  @Test
  void nestedArraysFollowTheShape() {
    NdArray x = counting(2, 3).transpose();
    assertThat(x.to(int[][].class)).isDeepEqualTo(new int[][] {{0, 3}, {1, 4}, {2, 5}});
    assertThat(x.get(1).to(Complex[].class)).containsExactly(new Complex(1, 0), new Complex(4, 0));
    assertThat(x.get(1, 1).to(Integer.class)).isEqualTo(4);
    assertThat(x.get(1, 1).to(int.class)).isEqualTo(4);
    assertThat(counting(2, 0).to(int[][].class)).isDeepEqualTo(new int[2][0]);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> x.to(int[].class))
        .withMessageContainingAll("int[]", "(3, 2)");
    assertThatIllegalArgumentException().isThrownBy(() -> x.to(String[][].class));
  }

  @Test
  void singleElements() {
    NdArray x = counting(2, 3).flip();
    assertThat(x.getDouble(0, -1)).isEqualTo(3);
    assertThat(x.getBoolean(1, 2)).isFalse();
    assertThat(x.get("1:, :1").getLong()).isEqualTo(2);
    NdArray largest = Nd.asarray(new long[] {-1}, UINT64);
    assertThat(largest.getLong()).isEqualTo(-1);
    assertThat(largest.getDouble()).isEqualTo(0x1p64);
    assertThatIndexOutOfBoundsException().isThrownBy(() -> x.getDouble(2, 0));
    assertThatIllegalArgumentException().isThrownBy(x::getDouble).withMessageContaining("(2, 3)");
    assertThatIllegalArgumentException()
        .isThrownBy(Nd.asarray(new Complex(1, 2))::getDouble)
        .withMessageContaining("getComplex");
  }

  @Test
  void printingFetchesOnlyWhatItShows() {
    NdArray x = counting(100, 100);
    long before = x.device().stats().bytesTransferred();
    assertThat(x.toString()).startsWith("[[   0    1    2 ...   97   98   99]").endsWith("9999]]");
    assertThat(x.device().stats().bytesTransferred() - before).isEqualTo(36 * Integer.BYTES);
  }
}
