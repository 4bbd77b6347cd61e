package org.ndcl.sort;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.support.RecordedCalls;

/** Searches, sets, histograms and interpolation. */
class SearchingTest {
  private static final int MANY = Device.defaultDevice().type() == DeviceType.GPU ? 600 : 150_001;

  @TestFactory
  @Tag("sweep")
  @Tag("full-opencl")
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("searching");
  }

  @Test
  @Tag("schedules")
  void countsAndFindsManyIntegers() {
    long[] values = new Random(1).longs(MANY, 0, 300).toArray();
    long[] counts = new long[300];
    long[] smaller = new long[300];
    Arrays.stream(values).forEach(value -> counts[(int) value]++);
    Arrays.setAll(smaller, value -> value == 0 ? 0 : smaller[value - 1] + counts[value - 1]);
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.asarray(values);
      assertThat(Nd.bincount(x, null, 300).toLongArray()).isEqualTo(counts);
      assertThat(Nd.searchsorted(Nd.sort(x), Nd.arange(300)).toLongArray()).isEqualTo(smaller);
      Nd.UniqueAll unique = Nd.uniqueAll(x);
      assertThat(unique.counts().toLongArray())
          .isEqualTo(Arrays.stream(counts).filter(count -> count > 0).toArray());
      assertThat(unique.values().get(unique.inverseIndices()).toLongArray()).isEqualTo(values);
    }
  }

  @Test
  void signedAndUnsignedIntegersCompareExactly() {
    long big = 1L << 60;
    NdArray unsigned = Nd.asarray(new long[] {0, big, big + 2, -1}, DType.UINT64);
    long[] signed = {-1, big + 1, big + 2};
    assertThat(Nd.searchsorted(unsigned, signed).toLongArray()).containsExactly(0, 2, 2);
    assertThat(Nd.isin(signed, unsigned).toBooleanArray()).containsExactly(false, false, true);
  }

  @Test
  void aScalarIsFoundInTheArraysOwnPrecision() {
    NdArray tenth = Nd.asarray(new float[] {0.1f});
    assertThat(Nd.searchsorted(tenth, 0.1, SearchSide.RIGHT).getLong()).isEqualTo(1);
  }

  @Test
  @Tag("sweep")
  void everyByteButZeroIsTheSameTrue() {
    NdArray flags =
        Nd.frombuffer(ByteBuffer.wrap(new byte[] {2, 0, -1, 0, 1}), DType.BOOL, Shape.of(5));
    assertThat(Nd.argsort(flags).toLongArray()).containsExactly(1, 3, 0, 2, 4);
    assertThat(Nd.flatnonzero(flags).toLongArray()).containsExactly(0, 2, 4);
    assertThat(Nd.cumulativeSum(flags).toLongArray()).containsExactly(1, 1, 2, 2, 3);
  }

  @Test
  @Tag("host")
  void deviceMemoryWinsOverHostMemory() {
    NdArray host = Nd.asarray(new long[] {1, 2}, UsmType.HOST);
    NdArray device = Nd.asarray(new long[] {2, 2});
    NdArray none = host.get(":0");
    assertThat(
            List.of(
                Nd.repeat(host, device),
                Nd.bincount(host, device),
                Nd.gradient(host, Nd.arange(2)).get(0),
                Nd.searchsorted(none, device),
                Nd.isin(host, device.get(":0"))))
        .extracting(NdArray::usmType)
        .containsOnly(UsmType.DEVICE);
  }
}
