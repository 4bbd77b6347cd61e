package org.ndcl;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT16;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.ndcl.core.Axes;
import org.ndcl.core.Shape;
import org.ndcl.testing.OnEachDevice;

/** Small inputs of the kinds that have broken other array libraries. */
@Tag("schedules")
class CasesTest {
  private static final int[][] TWO_BY_THREE = {{1, 2, 3}, {4, 5, 6}};

  @OnEachDevice
  void booleansKeepTheirType() {
    assertThat(Nd.asarray(List.of(List.of(true), List.of(false))))
        .hasDType(BOOL)
        .isEqualTo(new boolean[][] {{true}, {false}});
  }

  @OnEachDevice
  void doublesNeverPassThroughFloat() {
    assertThat(Nd.asarray(List.of(0.1, 1e-300)))
        .hasDType(FLOAT64)
        .isEqualTo(new double[] {0.1, 1e-300});
  }

  @OnEachDevice
  void longsNeverPassThroughDouble() {
    NdArray x = Nd.asarray(List.of(9007199254740993L), UINT64);
    assertThat(x).hasDType(UINT64).isEqualTo(new long[] {9007199254740993L});
    assertThat(x.toLongArray()).containsExactly(9007199254740993L);
    assertThat(x.fill(9007199254740995L).getLong()).isEqualTo(9007199254740995L);
  }

  @OnEachDevice
  void aBufferIsReadInItsByteOrder() {
    NdArray x = Nd.frombuffer(ByteBuffer.wrap(new byte[] {1, 2, 3, 4}), INT16, Shape.of(2));
    assertThat(x).hasDType(INT16).isEqualTo(new int[] {258, 772});
  }

  @OnEachDevice
  void anEmptyArrayConverts() {
    assertThat(Nd.zeros(0, 3).transpose().astype(FLOAT32))
        .hasDType(FLOAT32)
        .hasShape(3, 0)
        .isEqualTo(new float[3][0]);
  }

  @OnEachDevice
  void aViewExportsItsOwnElements() {
    NdArray column = Nd.asarray(new double[][] {{1, 2}, {3, 4}}).get(":, 1");
    assertThat(Nd.asarray(column.toDoubleArray())).hasDType(FLOAT64).isEqualTo(new double[] {2, 4});
  }

  @OnEachDevice
  void reshapeAfterASlice() {
    assertThat(Nd.asarray(TWO_BY_THREE).get(":, 1:").reshape(-1))
        .hasDType(INT32)
        .isEqualTo(new int[] {2, 3, 5, 6});
  }

  @OnEachDevice
  void negativeStrides() {
    NdArray x = Nd.asarray(TWO_BY_THREE).get("::-1, 2::-2").astype(FLOAT32);
    assertThat(x).hasDType(FLOAT32).isEqualTo(new float[][] {{6, 4}, {3, 1}});
  }

  @OnEachDevice
  void overlappingAssignment() {
    NdArray a = Nd.asarray(new int[] {1, 2, 3, 4});
    a.at("1:").set(a.get(":-1"));
    assertThat(a).hasDType(INT32).isEqualTo(new int[] {1, 1, 2, 3});
  }

  @OnEachDevice
  void aBroadcastViewRefusesWrites() {
    NdArray stretched = Nd.broadcastTo(Nd.ones(3), Shape.of(2, 3));
    assertThatIllegalStateException().isThrownBy(() -> stretched.fill(0));
    assertThatIllegalStateException().isThrownBy(() -> stretched.get(0).at(1).set(0));
  }

  @OnEachDevice
  void raggedInputIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.asarray(new int[][] {{1, 2}, {3}}))
        .withMessageContainingAll("ragged", "data[1]");
  }

  @OnEachDevice
  @Tag("large")
  void aTallSinglePrecisionFit() {
    NdArray t = Nd.arange(100_000).remainder(7).multiply(50).astype(FLOAT32);
    NdArray a = Nd.stack(List.of(Nd.onesLike(t), t), 1);
    assertThat(Linalg.pinv(a).matmul(t.multiply(0.04).add(5)))
        .hasDType(FLOAT32)
        .isCloseTo(new double[] {5, 0.04}, within(0.001));
  }

  @OnEachDevice
  void aSinglePrecisionMatrixOfRankOne() {
    NdArray a = Nd.outer(of(.1, .7, .3, .9), of(.3, 1.1, .7)).astype(FLOAT32);
    assertThat(Linalg.pinv(a).max())
        .hasDType(FLOAT32)
        .hasShape()
        .isCloseTo(0.39505186676979065, within(0.0001));
  }

  @OnEachDevice
  void anIntegerToANegativePower() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Nd.pow(10, Nd.arange(-2, 3)))
        .withMessageContainingAll("pow", "-2", "floating point");
  }

  @OnEachDevice
  void twoFloatsStayFloats() {
    assertThat(Nd.where(of(1, 3).greater(2), 1f, 0f)).hasDType(FLOAT32).isEqualTo(of(0, 1));
  }

  @OnEachDevice
  void aMaskWithAnEmptyAxis() {
    assertThat(Nd.ones(2, 3).get(Nd.zeros(0, BOOL))).hasDType(FLOAT64).hasShape(0, 3);
  }

  @OnEachDevice
  void noAxesToFlip() {
    assertThat(Nd.flip(Nd.arange(3), Axes.of())).hasDType(INT64).isEqualTo(new long[] {0, 1, 2});
  }

  private static NdArray of(double... values) {
    return Nd.asarray(values);
  }
}
