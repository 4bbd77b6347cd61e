package org.ndcl.internal.jvm.sort;

import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Nd;
import org.ndcl.NdArray;

@Tag("host")
class JvmPartitionTest {
  @Test
  void recoversFromAMisleadingSample() {
    int length = 70_000;
    int count = JvmPartition.sampleSize(length);
    for (int sign : new int[] {1, -1}) {
      int[] values = IntStream.range(0, length).toArray();
      for (int i = 0; i < count; i++) {
        values[JvmPartition.sampledColumn(i, count, length)] = sign * (length + i);
      }
      NdArray x = Nd.asarray(values);
      NdArray pivot = Nd.sort(x).get(30_000);
      assertThat(Nd.partition(x, 30_000))
          .isEqualTo(Nd.concat(x.get(x.less(pivot)), pivot.reshape(1), x.get(x.greater(pivot))));
    }
  }
}
