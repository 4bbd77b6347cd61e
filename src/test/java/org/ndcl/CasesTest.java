package org.ndcl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.ndcl.Samples.assertArray;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT16;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.UINT64;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.ndcl.core.Shape;

/** Small inputs of the kinds that have broken other array libraries. */
class CasesTest {
  private static final int[][] TWO_BY_THREE = {{1, 2, 3}, {4, 5, 6}};

  @Test
  void booleansKeepTheirType() {
    assertArray(Nd.asarray(List.of(List.of(true), List.of(false))), BOOL, Shape.of(2, 1), 1, 0);
  }

  @Test
  void doublesNeverPassThroughFloat() {
    assertArray(Nd.asarray(List.of(0.1, 1e-300)), FLOAT64, Shape.of(2), 0.1, 1e-300);
  }

  @Test
  void longsNeverPassThroughDouble() {
    NdArray x = Nd.asarray(List.of(9007199254740993L), UINT64);
    assertThat(x.dtype()).isEqualTo(UINT64);
    assertThat(x.toLongArray()).containsExactly(9007199254740993L);
    assertThat(x.fill(9007199254740995L).getLong()).isEqualTo(9007199254740995L);
  }

  @Test
  void aBufferIsReadInItsByteOrder() {
    NdArray x = Nd.frombuffer(ByteBuffer.wrap(new byte[] {1, 2, 3, 4}), INT16, Shape.of(2));
    assertArray(x, INT16, Shape.of(2), 258, 772);
  }

  @Test
  void anEmptyArrayConverts() {
    assertArray(Nd.zeros(0, 3).transpose().astype(FLOAT32), FLOAT32, Shape.of(3, 0));
  }

  @Test
  void aViewExportsItsOwnElements() {
    NdArray column = Nd.asarray(new double[][] {{1, 2}, {3, 4}}).get(":, 1");
    assertArray(Nd.asarray(column.toDoubleArray()), FLOAT64, Shape.of(2), 2, 4);
  }

  @Test
  void reshapeAfterASlice() {
    assertArray(Nd.asarray(TWO_BY_THREE).get(":, 1:").reshape(-1), INT32, Shape.of(4), 2, 3, 5, 6);
  }

  @Test
  void negativeStrides() {
    NdArray x = Nd.asarray(TWO_BY_THREE).get("::-1, 2::-2").astype(FLOAT32);
    assertArray(x, FLOAT32, Shape.of(2, 2), 6, 4, 3, 1);
  }

  @Test
  void overlappingAssignment() {
    NdArray a = Nd.asarray(new int[] {1, 2, 3, 4});
    a.at("1:").set(a.get(":-1"));
    assertArray(a, INT32, Shape.of(4), 1, 1, 2, 3);
  }

  @Test
  void aBroadcastViewRefusesWrites() {
    NdArray stretched = Nd.broadcastTo(Nd.ones(3), Shape.of(2, 3));
    assertThatIllegalStateException().isThrownBy(() -> stretched.fill(0));
    assertThatIllegalStateException().isThrownBy(() -> stretched.get(0).at(1).set(0));
  }

  @Test
  void raggedInputIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.asarray(new int[][] {{1, 2}, {3}}))
        .withMessageContainingAll("ragged", "data[1]");
  }
}
