package org.ndcl.fusion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.internal.lazy.DefersTinyWork.Setting.withReductionsFrom;

import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Special;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.util.Parallel;
import org.ndcl.support.NaiveElements;
import org.ndcl.support.Noise;

/** On a GPU, reductions of rows and their broadcasts are one launch, with the bits of several. */
@Tag("schedules")
class RowKernelTest {
  private static final Axes ROWS = Axes.of(-1).keepdims();

  /** A band then has 1 KiB, and a row at most 8 KiB. */
  private static final long SMALL = 8 << 10;

  private static final long USUAL = 4 << 20;

  /** Scales the arrays, since each compute unit must get a band. */
  private int units;

  @BeforeEach
  void requireGpuKernels() {
    assumeFalse(Devices.current().usesCpuSchedule());
    int computeUnits = ((OpenClBackend) Devices.current()).launcher().info().computeUnits();
    units = Math.max(computeUnits, Parallel.THREADS);
  }

  /** A band takes two turns of its work-group, and the last band is short. */
  @Test
  void shortRows() {
    assertLaunches(1, SMALL, noise(FLOAT32, 61 * units + 1, 17), x -> Special.softmax(x, -1));
  }

  /** The rows have chunks of two lengths, and so a second stage. */
  @Test
  @Tag("large")
  void layerNormOfLongRows() {
    NdArray x = noise(FLOAT32, 128 * units + 1, 4100);
    NdArray gain = x.get(0).copy();
    NdArray bias = x.get(1).copy();
    assertLaunches(1, USUAL, x, y -> normalised(y).multiply(gain).add(bias));
  }

  @Test
  @Tag("full-opencl")
  void otherLengthsBuildNoKernel() {
    NdArray x = noise(FLOAT32, 40 * units, 60);
    NdArray other = noise(FLOAT32, 50 * units, 90).get("3:");
    withReductionsFrom(SMALL, () -> normalised(x).eval());
    long built = Device.defaultDevice().stats().kernelsBuilt();
    withReductionsFrom(SMALL, () -> normalised(other).eval());
    assertThat(Device.defaultDevice().stats().kernelsBuilt()).isEqualTo(built);
  }

  @Test
  @Tag("full-opencl")
  void otherLayoutsAndStages() {
    NdArray cube = noise(FLOAT32, 4 * units, 9, 40);
    NdArray mask = cube.get(0).greater(0).eval();
    UnaryOperator<NdArray> masked = x -> Special.softmax(Nd.where(mask, x, -9), -1);
    assertLaunches(1, SMALL, cube, masked);
    assertLaunches(1, SMALL, cube.get("::-1, :, 1:"), x -> Special.logsumexp(x, -1));
    assertLaunches(1, SMALL, cube, x -> x.subtract(x.mean(Axes.of(1).keepdims())));
    assertLaunches(1, SMALL, cube, x -> x.std(Axes.of(1, 2)));
    assertLaunches(1, 2 * SMALL, noise(FLOAT32, units + 1, 2100), x -> Special.softmax(x, -1));
    NdArray columns = noise(FLOAT32, 50, 40 * units).copy(Order.F);
    assertLaunches(1, SMALL, columns, x -> Special.logSoftmax(x, 0));
  }

  @Test
  @Tag("full-opencl")
  void otherTypes() {
    assertLaunches(1, SMALL, noise(FLOAT16, 40 * units, 70), x -> Special.softmax(x, -1));
    assertLaunches(1, SMALL, noise(COMPLEX64, 40 * units, 30), x -> x.subtract(x.mean(ROWS)));
    NdArray counts = noise(FLOAT32, 60 * units, 70).multiply(99).astype(INT32).eval();
    assertLaunches(1, SMALL, counts, x -> x.multiply(x.argmax(ROWS)));
    assertLaunches(1, SMALL, noise(FLOAT64, 40 * units, 30), x -> Special.softmax(x, -1));
  }

  /** In a square, each row's result could be broadcast over a column, which other bands write. */
  @Test
  @Tag("full-opencl")
  void stepsThatMixRowsAreLaunchedApart() {
    NdArray square = noise(FLOAT32, 60, 60);
    assertLaunches(2, SMALL, square, x -> x.subtract(x.sum(ROWS).transpose()));
    assertLaunches(2, SMALL, square, x -> x.subtract(x.sum(ROWS)).add(x.transpose()));
  }

  /** Its few work-groups would each run for long, and a launch cannot be split within one. */
  @Test
  @Tag("full-opencl")
  void aResultWithFarLongerRowsIsLaunchedApart() {
    NdArray wide = noise(FLOAT32, 400);
    assertLaunches(2, SMALL, noise(FLOAT32, 40 * units, 30), x -> wide.multiply(x.sum(ROWS)));
  }

  private static NdArray normalised(NdArray x) {
    return x.subtract(x.mean(ROWS)).divide(x.var(ROWS).add(1e-5).sqrt());
  }

  private static NdArray noise(DType dtype, long... lengths) {
    return Noise.of(dtype, lengths).eval();
  }

  private static void assertLaunches(
      int expected, long pendingFrom, NdArray x, UnaryOperator<NdArray> work) {
    try (Scope scope = Nd.scope()) {
      NdArray[] results = new NdArray[2];
      withReductionsFrom(Long.MAX_VALUE, () -> results[0] = work.apply(x).eval());
      long before = Device.defaultDevice().stats().kernelsLaunched();
      withReductionsFrom(pendingFrom, () -> results[1] = work.apply(x).eval());
      assertThat(Device.defaultDevice().stats().kernelsLaunched() - before).isEqualTo(expected);
      assertThat(NaiveElements.read(results[1]).equals(NaiveElements.read(results[0])))
          .as("the bits are those of separate launches")
          .isTrue();
    }
  }
}
