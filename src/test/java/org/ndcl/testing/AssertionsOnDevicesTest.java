package org.ndcl.testing;

import static org.ndcl.testing.NdArrayAssertTest.fails;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DeviceStats;
import org.ndcl.core.Shape;
import org.ndcl.interop.DLPack;
import org.ndcl.support.KernelCounts;

/** How assertions reach an array's memory. */
class AssertionsOnDevicesTest {
  @OnEachDevice
  void viewsAreReadWithoutAKernel(Device device) {
    NdArray x = counting(200, 200);
    DeviceStats before = device.stats();
    assertThat(x.get("2:0:-1, 3::-2")).isEqualTo(new int[][] {{403, 401}, {203, 201}});
    assertThat(x.get("::-199, 5")).isEqualTo(new int[] {39_805, 5});
    assertThat(x.get("1, 1:3").broadcastTo(Shape.of(2, 2)).transpose())
        .isEqualTo(new int[][] {{201, 201}, {202, 202}});
    assertThat(x.get(":0")).isEqualTo(x.get("200:")).isFinite();
    assertThat(device.stats().kernelsLaunched()).isEqualTo(before.kernelsLaunched());
  }

  @OnEachDevice
  void expectedArraysMayBeOnAnyDevice(Device device) {
    NdArray x = Nd.asarray(new int[][] {{0, 2}, {1, 3}});
    for (Device other : Device.all()) {
      NdArray y = Nd.asarray(new long[][] {{0, 1}, {2, 3}}, other);
      long built = KernelCounts.built(other);
      assertThat(x).isEqualTo(y.transpose()).isNotEqualTo(y).doesNotShareMemoryWith(y);
      assertThat(x).isCloseTo(List.of(y.get(":, 0"), new float[] {1, 3}));
      assertThat(KernelCounts.built(other)).isEqualTo(built);
      if (!other.equals(device)) {
        fails(() -> assertThat(x).hasDevice(other)).withMessageEndingWith("on " + other.id());
      }
    }
  }

  @Test
  @Tag("large")
  void nothingStaysAllocated() {
    NdArray x = counting(600, 600);
    int[][] rows = x.to(int[][].class);
    Device jvm = Device.of("jvm");
    long onDevice = x.device().stats().bytesInUse();
    long onJvm = jvm.stats().bytesInUse();
    assertThat(x).isEqualTo(rows).isNotEqualTo(List.of(x, x)).isFinite();
    fails(() -> assertThat(x).isCloseTo(x.transpose()));
    // The collector may free what earlier tests left behind.
    assertThat(x.device().stats().bytesInUse()).isLessThanOrEqualTo(onDevice);
    assertThat(jvm.stats().bytesInUse()).isLessThanOrEqualTo(onJvm);
  }

  @Test
  @Tag("host")
  void sharingIsExact() {
    NdArray x = counting(5, 7);
    List<String> slices = List.of(":", ":2", "2:", "::2", "1::3", "::-4", "3:4", ":0");
    List<NdArray> views =
        slices.stream()
            .flatMap(rows -> slices.stream().map(columns -> x.get(rows, columns)))
            .toList();
    for (NdArray one : views) {
      for (NdArray other : views) {
        Set<Integer> common = elements(one);
        common.retainAll(elements(other));
        if (common.isEmpty()) {
          assertThat(one).doesNotShareMemoryWith(other.transpose());
        } else {
          assertThat(one).sharesMemoryWith(other.transpose());
        }
      }
    }
    fails(() -> assertThat(x.copy()).sharesMemoryWith(x));
    fails(() -> assertThat(x.ravel()).doesNotShareMemoryWith(x));
  }

  @Test
  @Tag("host")
  void sharingIsSeenThroughDLPack() {
    NdArray x = counting(4, 4);
    NdArray lastRows = DLPack.from(DLPack.export(x.get("2:")));
    NdArray unrelated = DLPack.from(DLPack.export(counting(4, 4)));
    assertThat(lastRows)
        .sharesMemoryWith(x.get("2, :1"))
        .doesNotShareMemoryWith(x.get(":2"))
        .doesNotShareMemoryWith(unrelated);
  }

  private static NdArray counting(int rows, int columns) {
    return Nd.asarray(IntStream.range(0, rows * columns).toArray(), Shape.of(rows, columns));
  }

  private static Set<Integer> elements(NdArray view) {
    return new HashSet<>(IntStream.of(view.toIntArray()).boxed().toList());
  }
}
