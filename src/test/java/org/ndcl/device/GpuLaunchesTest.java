package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.UINT8;

import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.support.DriverCalls;
import org.ndcl.support.DriverCalls.Call;
import org.ndcl.support.DriverCalls.Kind;
import org.ndcl.support.Factors;
import org.ndcl.support.MockGpu;

/** The launches of scans, scatters, counts and sorts on described GPUs. */
@Tag("host")
@Tag("full")
class GpuLaunchesTest {
  @Test
  void largeInputsTakeFewLaunchesThatFillTheDevice() {
    MockGpu.of("h100").with("MOCK_DRY", 1).run(Shapes.class);
  }

  @Test
  void valuesAreRightIn32KibOfLocalMemoryAndInSmallGroups() {
    MockGpu.of("apple").run(Values.class, "256");
    MockGpu.of("apple").with("MOCK_KERNEL_GROUP", 32).run(Values.class, "32");
  }

  private static List<Call> launches(Runnable work) {
    return DriverCalls.during(work).of(Kind.LAUNCH);
  }

  private static List<Long> itemsOf(String kernel, List<Call> launches) {
    return launches.stream()
        .filter(call -> call.detail().endsWith(kernel))
        .map(Call::size)
        .toList();
  }

  /** A dry run reads zeros, so every index seems to be 0. */
  static final class Shapes {
    private static final long SIZE = 1 << 24;

    /** A work-group for each of the H100's compute units, four times over. */
    private static final long FULL = 4 * 132 * 256;

    private Shapes() {}

    public static void main(String[] args) {
      NdArray x = Nd.empty(SIZE, FLOAT32);
      NdArray indices = Nd.empty(SIZE, INT64);
      for (DType type : List.of(FLOAT32, COMPLEX128)) {
        List<Call> product = launches(() -> Nd.cumulativeProd(Nd.empty(SIZE, type)));
        assertThat(itemsOf("join_blocks", product)).containsExactly(SIZE / 32, 16_384L, 512L, 256L);
        assertThat(product).hasSize(9).last().extracting(Call::size).isEqualTo(SIZE / 32);
      }

      List<Call> counts = launches(() -> Nd.bincount(indices, null, 1000));
      assertThat(counts).hasSizeLessThanOrEqualTo(7);
      assertThat(itemsOf("scatter_atomic", counts)).singleElement().matches(items -> items > FULL);

      NdArray weights = Nd.empty(SIZE, FLOAT64);
      List<Call> sums = launches(() -> Nd.bincount(indices, weights, 200));
      assertThat(sums).hasSizeLessThanOrEqualTo(14);
      assertThat(itemsOf("total_blocks", sums)).containsExactly(SIZE / 32, 16_384L, 512L, 256L);
      assertPasses(1, sums);

      List<Call> set = launches(() -> Nd.empty(1_000_000, FLOAT32).at(indices).set(x));
      assertThat(set).hasSizeLessThanOrEqualTo(14);
      assertPasses(3, set);
      // The keys number the rows, and not the elements.
      NdArray rows = Nd.empty(50_000 * 512, FLOAT32).reshape(50_000, 512);
      assertThat(itemsOf("move_by_digits", launches(() -> rows.at(indices.get(":9000")).add(1))))
          .hasSize(2);

      assertPasses(1, launches(() -> Nd.sort(Nd.empty(SIZE, UINT8))));
      assertThat(assertPasses(4, launches(() -> Nd.argsort(x)))).hasSize(9);
      assertThat(assertPasses(4, launches(() -> Nd.sort(x.reshape(-1, 4096))))).hasSize(8);
      assertThat(launches(() -> Nd.sort(x.reshape(-1, 16))))
          .singleElement()
          .matches(call -> call.size() < SIZE / 4, "shares a work-group among rows");
    }

    private static List<Call> assertPasses(int passes, List<Call> launches) {
      assertThat(itemsOf("move_by_digits", launches))
          .hasSize(passes)
          .allMatch(items -> items > FULL);
      return launches;
    }
  }

  /** The described device refuses a launch that needs more than it has. */
  static final class Values {
    private static final int SIZE = 140_001;

    private Values() {}

    public static void main(String[] args) {
      Device jvm = Device.of("jvm");
      NdArray integers = Nd.asarray(new Random(1).longs(SIZE, 0, 3000).toArray(), jvm);
      check(args[0], "move_by_digits", integers, Nd::argsort);
      check(args[0], "scatter_atomic", integers, Nd::bincount);
      check(args[0], "scan_tiles", integers, Nd::cumulativeSum);
      check(args[0], "locate_gpu", integers.less(999), Nd::flatnonzero);
      NdArray factors = Factors.swinging(5, 9000, DType.COMPLEX64);
      check(args[0], "join_blocks", factors, x -> Nd.cumulativeProd(x, 1));
    }

    private static void check(String group, String kernel, NdArray x, UnaryOperator<NdArray> work) {
      NdArray expected = work.apply(x);
      assertThat(launches(() -> Factors.assertSame(work.apply(x.toDevice("gpu")), expected)))
          .extracting(Call::detail)
          .contains(group + " " + kernel);
    }
  }
}
