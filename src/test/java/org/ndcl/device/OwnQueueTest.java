package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT32;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Copy;
import org.ndcl.core.DeviceStats;

/** {@link Device#withOwnQueue}, on any device. */
@Tag("transfers")
class OwnQueueTest {
  private static final int LENGTH = 1000;

  private final Device usual = Device.defaultDevice();
  private final Device own = usual.withOwnQueue();

  @Test
  void itIsAnotherDeviceOnTheSameHardware() {
    assertThat(own).isNotEqualTo(usual).isNotEqualTo(own.withOwnQueue()).isNotIn(Device.all());
    assertThat(own.id()).isNotEqualTo(usual.id());
    assertThat(own.name()).isEqualTo(usual.name());
    assertThat(own.type()).isEqualTo(usual.type());
    NdArray there = ones(own);
    for (NdArray here : new NdArray[] {ones(usual), there.toDevice(usual)}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> there.add(here))
          .withMessageContainingAll(own.id(), usual.id(), "toDevice");
    }
  }

  @Test
  void anArrayMovesWithNoCopyAndOutlivesItsSource() {
    NdArray x = ones(usual);
    DeviceStats before = usual.stats();
    NdArray moved = Nd.asarray(x.toDevice(own.withOwnQueue()), own, Copy.NEVER);
    DeviceStats after = own.stats();
    assertThat(after.bytesInUse()).isLessThanOrEqualTo(before.bytesInUse());
    assertThat(after.bytesTransferred()).isEqualTo(before.bytesTransferred());
    assertThat(after.kernelsLaunched()).isEqualTo(before.kernelsLaunched());
    x.release();
    assertThat(moved.get("1:").add(1).device()).isEqualTo(own);
    assertThat(moved.sum().device()).isEqualTo(own);
    assertThat(moved.toIntArray()).containsOnly(1);
  }

  @Tag("host")
  @ParameterizedTest
  @ValueSource(ints = {3, 40})
  void everyFamilyOfFunctionsLeavesItsResultOnTheNewQueue(int side) {
    NdArray x = Nd.eye(side).add(1).toDevice(own);
    NdArray row = x.get(0);
    assertThat(
            List.of(
                x.get(0, 0),
                x.transpose().reshape(-1),
                x.copy(),
                x.exp(),
                x.astype(INT32),
                x.max(),
                x.mean(0),
                x.std(),
                x.argmax(),
                Nd.cumulativeSum(row),
                x.get(x.greater(1)),
                x.get(new int[] {1, 0}),
                Nd.nonzero(row).get(0),
                Nd.concat(List.of(x, x)),
                Nd.roll(x, 1),
                Nd.sort(x),
                x.matmul(x),
                x.multiply(2).matmul(row),
                row.matmul(row),
                Linalg.solve(x, row),
                Fft.fft(row)))
        .extracting(NdArray::device)
        .containsOnly(own);
  }

  @Test
  void workOnBothQueuesHappensInTheOrderOfTheCalls() {
    NdArray x = ones(usual).add(1);
    NdArray moved = x.toDevice(own);
    NdArray pending = moved.add(1);
    for (int turn = 0; turn < 10; turn++) {
      x.addInPlace(1);
      moved.multiplyInPlace(2);
    }
    assertThat(x.toIntArray()).containsOnly(4094);
    assertThat(pending.toIntArray()).containsOnly(3);
  }

  @Test
  void aCopyThatIsAskedForIsMade() {
    NdArray x = ones(usual);
    NdArray copy = Nd.asarray(x, own, Copy.ALWAYS);
    NdArray converted = Nd.asarray(x, own, FLOAT32);
    x.addInPlace(1);
    assertThat(copy.device()).isEqualTo(own).isEqualTo(converted.device());
    assertThat(copy.toIntArray()).containsOnly(1);
    assertThat(converted.toFloatArray()).containsOnly(1);
  }

  @Tag("opencl")
  @Test
  void itsQueueLeadsBackToIt() {
    assertThat(own.context()).isEqualTo(usual.context());
    assertThat(own.queue()).isNotEqualTo(usual.queue());
    assertThat(Device.of(own.queue())).isEqualTo(own);
  }

  private static NdArray ones(Device device) {
    return Nd.ones(LENGTH, INT32, device).eval();
  }
}
