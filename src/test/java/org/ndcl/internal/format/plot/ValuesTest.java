package org.ndcl.internal.format.plot;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;

/** The part of plotting that runs on the device. It needs no font. */
@Tag("transfers")
@Tag("large")
class ValuesTest {
  private static final int SIZE = 1_000_003;

  @Test
  void theDeviceReducesALargeViewAndOnlyBlocksWithGapsAreRead() {
    Device device = Device.defaultDevice();
    float[] data = new float[SIZE];
    data[0] = -3;
    data[500_000] = Float.NaN;
    data[500_001] = 7;
    data[700_000] = Float.POSITIVE_INFINITY;
    data[900_000] = 0.25f;
    Values values;
    long before;
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.asarray(data, DType.FLOAT32);
      before = device.stats().bytesTransferred();
      values = Values.of("test", x.flip(0));
      x.fill(100);
    }

    Range linear = new Range(false);
    values.extend(linear);
    assertThat(new double[] {linear.lowest, linear.highest}).containsExactly(-3, 7);
    assertThat(device.stats().bytesTransferred() - before).isLessThan(SIZE);
    assertThat(values.reader().at(SIZE - 1 - 900_000)).isEqualTo(0.25);

    Range log = new Range(true);
    values.extend(log);
    assertThat(new double[] {log.lowest, log.highest}).containsExactly(0.25, 7);
  }
}
