package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT64;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.CustomKernel;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.Selection;
import org.ndcl.Signal;
import org.ndcl.Sparse;
import org.ndcl.core.Axes;
import org.ndcl.core.DeviceException;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.ops.Devices;
import org.ndcl.support.DriverCalls;
import org.ndcl.support.DriverCalls.Kind;
import org.ndcl.support.MockGpu;
import org.ndcl.support.Noise;

/** Launches that a GPU would refuse, or be reset for. */
class GpuLimitsTest {
  private static final double USUAL_OPERATIONS = GpuLimits.operationsPerUnit;
  private static final Map<String, UnaryOperator<NdArray>> OPERATIONS = operations();
  private static final List<String> COMMON = List.of("update", "sum");

  @AfterEach
  void restore() {
    GpuLimits.operationsPerUnit = USUAL_OPERATIONS;
    Kernel.largestGroup = Long.MAX_VALUE;
    Driver.interceptor = null;
  }

  @Tag("opencl")
  @Tag("schedules")
  @Test
  void aSplitLaunchGivesTheSameBits() {
    assumeFalse(Devices.current().usesCpuSchedule());
    COMMON.forEach(name -> checkSplit(name, 80 * computeUnits()));
  }

  @Tag("opencl")
  @Tag("schedules")
  @Test
  void aKernelThatAllowsOnlySmallGroupsIsPlannedAgain() {
    assumeFalse(Devices.current().usesCpuSchedule());
    for (String name : COMMON) {
      Kernel.largestGroup = Long.MAX_VALUE;
      checkAgainstJvm(name, 80);
      long built = Device.defaultDevice().stats().kernelsBuilt();
      Kernel.largestGroup = 48;
      checkAgainstJvm(name, 80);
      assertThat(Device.defaultDevice().stats().kernelsBuilt()).as(name).isGreaterThan(built);
    }
  }

  /** Fusion gives a kernel more registers, and so perhaps a smaller work-group. */
  @Tag("opencl")
  @Tag("schedules")
  @Test
  void aSmallerGroupAddsInTheSameOrder() {
    assumeFalse(Devices.current().usesCpuSchedule());
    for (int length : new int[] {501, 2001, 2048}) {
      Kernel.largestGroup = Long.MAX_VALUE;
      NdArray x = Noise.of(FLOAT32, 9, length);
      float[] expected = x.sum(1).toFloatArray();
      Kernel.largestGroup = 16;
      assertThat(x.sum(1).toFloatArray()).isEqualTo(expected);
    }
  }

  @Tag("opencl")
  @Test
  void aLaunchThatLacksMemoryIsRepeatedOnceThePoolIsEmpty() {
    Device device = Device.defaultDevice();
    NdArray x = Nd.asarray(new float[4096]);
    Nd.asarray(new float[8192]).release();
    countLaunches(earlier -> device.stats().bytesPooled() > 0 ? CL.CL_OUT_OF_RESOURCES : 0);
    assertThat(device.stats().bytesPooled()).isPositive();
    assertThat(x.addInPlace(1).toFloatArray()).containsOnly(1);

    countLaunches(earlier -> CL.CL_OUT_OF_RESOURCES);
    assertThatExceptionOfType(DeviceMemoryException.class)
        .isThrownBy(() -> x.addInPlace(1))
        .withMessageContaining("CL_OUT_OF_RESOURCES")
        .withMessageContaining("bytes are in use");
    Driver.interceptor = null;
    assertThat(x.addInPlace(1).toFloatArray()).containsOnly(2);
  }

  @Tag("opencl")
  @Tag("schedules")
  @Test
  void aSplitLaunchGoesOnFromThePartThatLackedMemory() {
    assumeFalse(Devices.current().usesCpuSchedule());
    Device device = Device.defaultDevice().withOwnQueue();
    NdArray x = Nd.zeros(4096 * computeUnits(), FLOAT32, UsmType.SHARED, device).eval();
    NdArray counts = Nd.zeros(3, INT64, device).eval();
    Selection bins = counts.at(Nd.asarray(new long[3 * 4096 * computeUnits()], device));
    GpuLimits.operationsPerUnit = 1;
    runTwiceRefusingALastPart(() -> x.addInPlace(1));
    try (var mapping = x.map()) {
      runTwiceRefusingALastPart(() -> x.addInPlace(1));
    }
    assertThat(x.toFloatArray()).containsOnly(4);
    runTwiceRefusingALastPart(() -> bins.add(1));
    assertThat(counts.toLongArray()).containsExactly(6 * 4096 * computeUnits(), 0, 0);
  }

  @Tag("opencl")
  @Tag("schedules")
  @Test
  void anArrayThatSomePartsHaveUpdatedIsNeverRead() {
    assumeFalse(Devices.current().usesCpuSchedule());
    NdArray x = matrix(64 * computeUnits(), Device.defaultDevice().withOwnQueue());
    GpuLimits.operationsPerUnit = 1;
    countLaunches(earlier -> earlier > 0 ? CL.CL_OUT_OF_RESOURCES : 0);
    assertThatExceptionOfType(DeviceException.class).isThrownBy(() -> x.addInPlace(1));
    assertThatExceptionOfType(DeviceException.class).isThrownBy(x::toFloatArray);

    // The default device has the same pool, and another queue.
    Driver.interceptor = null;
    Shape shape = x.shape();
    x.release();
    assertThat(Nd.ones(shape, FLOAT32).toFloatArray()).containsOnly(1);
  }

  @Tag("opencl")
  @Tag("schedules")
  @Test
  void aKernelThatNeedsTooMuchLocalMemoryIsPlannedAgain() {
    assumeFalse(Devices.current().usesCpuSchedule());
    Launcher launcher = ((OpenClBackend) Devices.current()).launcher();
    long bytesPerItem = launcher.info().localMemory() * 3 / 2 / launcher.groupSize();
    List<Integer> tried = new ArrayList<>();
    launcher.runFitted(
        1,
        false,
        fitted -> {
          tried.add(fitted.groupSize());
          String text =
              "kernel void stage(long i, global char *x) { local char tile[%d];"
                  + " tile[get_local_id(0)] = x[0]; barrier(CLK_LOCAL_MEM_FENCE); x[1] = tile[i]; }";
          KernelSource source =
              KernelSource.custom(
                  "stage", String.format(Locale.ROOT, text, bytesPerItem * fitted.groupSize()));
          fitted.require(new Launch(source, KernelArguments.of(0), 1, fitted.groupSize()));
        });
    assertThat(tried).containsExactly(launcher.groupSize(), launcher.groupSize() / 2);
  }

  @Tag("host")
  @Test
  void localMemoryShrinksWithTheGroupUntilAKernelFits() {
    List<String> tried = new ArrayList<>();
    String refusal = "ptxas error: Entry function 'k' uses too much shared data";
    new GpuLimits(256, 32768, 1)
        .narrowUntilFitting(
            limits -> {
              tried.add(limits.groupSize() + " " + limits.localMemory());
              if (limits.groupSize() > 64) {
                throw new BuildException(new DeviceException(refusal));
              }
            });
    assertThat(tried).containsExactly("256 32768", "128 16384", "64 8192");
  }

  @Tag("host")
  @Tag("full")
  @Test
  void everyPrimitiveKeepsToAKernelsLimitAndCanBeSplit() {
    MockGpu.of("apple")
        .with("MOCK_KERNEL_GROUP", 48)
        .withJvmOptions("-Dndcl.device=gpu")
        .run(EveryPrimitive.class);
  }

  @Tag("host")
  @Tag("full")
  @Test
  void onlyLongLaunchesAreSplit() {
    MockGpu.of("small-card").with("MOCK_DRY", 1).run(LongLaunches.class);
  }

  static final class EveryPrimitive {
    private EveryPrimitive() {}

    public static void main(String[] args) {
      for (String name : OPERATIONS.keySet()) {
        checkAgainstJvm(name, 300);
        checkSplit(name, 300);
      }
    }
  }

  static final class LongLaunches {
    private LongLaunches() {}

    public static void main(String[] args) {
      NdArray small = Nd.empty(Shape.of(1024, 1024), FLOAT32);
      NdArray large = Nd.empty(Shape.of(16384, 16384), FLOAT32);
      assertThat(launchesOf(() -> small.add(small).eval())).isOne();
      assertThat(launchesOf(() -> small.matmul(small).eval())).isOne();
      // At 100 GFLOPS this product takes 88 s.
      assertThat(launchesOf(() -> large.matmul(large).eval())).isBetween(100, 1000);
      assertThat(launchesOf(() -> large.exp().eval())).isBetween(2, 20);
    }

    private static int launchesOf(Runnable work) {
      return DriverCalls.during(work).of(Kind.LAUNCH).size();
    }
  }

  private static Map<String, UnaryOperator<NdArray>> operations() {
    CustomKernel.Elementwise twice =
        CustomKernel.elementwise(
            "float twice(float x) { return 2 * x; }", "twice", FLOAT32, FLOAT32);
    Map<String, UnaryOperator<NdArray>> all = new LinkedHashMap<>();
    all.put("update", x -> x.addInPlace(1));
    all.put("sum", x -> x.sum(1));
    all.put(
        "rows",
        x -> {
          NdArray tall = Nd.tile(x, 12, 1).eval();
          return tall.subtract(tall.sum(Axes.of(1).keepdims()));
        });
    all.put("transposition", x -> x.transpose().copy(Order.C));
    all.put("scan", x -> Nd.cumulativeSum(x.reshape(-1)));
    all.put("mask", x -> x.get(x.greater(0)));
    all.put(
        "scatter",
        x -> {
          x.at(IntStream.range(0, 200).map(i -> i * 7 % 150).toArray()).add(1);
          return x;
        });
    all.put("sort", x -> Nd.sort(x.reshape(-1)));
    all.put("random", x -> Generator.of(1).random(x.shape(), Nd.like(x)));
    all.put("product", x -> x.matmul(x));
    all.put(
        "solution",
        x -> Linalg.solve(x.add(Nd.eye(x.shape().get(0), Nd.like(x)).multiply(2000)), x));
    all.put("segments", x -> Sparse.fromDense(x.reshape(1, -1)).matmul(x.reshape(-1)));
    all.put("filter", x -> Signal.lfilter(1, new int[] {1, -1}, Nd.tile(x.reshape(-1), 16)));
    all.put("transform", x -> Fft.fft(x).real());
    all.put("stencil", x -> Ndimage.medianFilter(x, 3));
    all.put("custom", x -> x.device().equals(Device.of("jvm")) ? x.multiply(2) : twice.apply(x));
    return all;
  }

  /** A launch is split only if it has more work-groups than this. */
  private static int computeUnits() {
    return ((OpenClBackend) Devices.current()).launcher().info().computeUnits();
  }

  /** Small integers, whose sums are exact in any order. */
  private static NdArray matrix(int side, Device device) {
    float[] values = new float[side * side];
    for (int i = 0; i < values.length; i++) {
      values[i] = i * 31 % 7 - 3;
    }
    return Nd.asarray(values, Shape.of(side, side), device);
  }

  private static float[] run(String name, int side, Device device) {
    return OPERATIONS.get(name).apply(matrix(side, device)).toFloatArray();
  }

  private static void checkAgainstJvm(String name, int side) {
    float[] expected = run(name, side, Device.of("jvm"));
    float[] actual = run(name, side, Device.defaultDevice());
    assertThat(actual).as(name).hasSameSizeAs(expected);
    double error =
        IntStream.range(0, actual.length)
            .mapToDouble(i -> Math.abs(actual[i] - expected[i]))
            .max()
            .orElseThrow();
    assertThat(error)
        .as(name)
        .isLessThanOrEqualTo(Map.of("transform", 1e-3, "solution", 1e-7).getOrDefault(name, 0.0));
  }

  private static void checkSplit(String name, int side) {
    AtomicInteger whole = countLaunches(earlier -> 0);
    float[] expected = run(name, side, Device.defaultDevice());
    GpuLimits.operationsPerUnit = 1;
    AtomicInteger split = countLaunches(earlier -> 0);
    assertThat(run(name, side, Device.defaultDevice())).as(name).isEqualTo(expected);
    assertThat(split.get()).as(name).isGreaterThan(whole.get());
    GpuLimits.operationsPerUnit = USUAL_OPERATIONS;
  }

  private static void runTwiceRefusingALastPart(Runnable update) {
    AtomicInteger counted = countLaunches(earlier -> 0);
    update.run();
    int parts = counted.get();
    AtomicInteger attempts =
        countLaunches(earlier -> earlier == parts - 1 ? CL.CL_OUT_OF_RESOURCES : 0);
    update.run();
    assertThat(attempts).hasValue(parts + 1).hasValueGreaterThan(2);
  }

  /** Counts this thread's launches, and answers each by the number of those before it. */
  private static AtomicInteger countLaunches(IntUnaryOperator status) {
    Thread thread = Thread.currentThread();
    AtomicInteger count = new AtomicInteger();
    Driver.interceptor =
        call ->
            Thread.currentThread() == thread && call.equals("clEnqueueNDRangeKernel")
                ? status.applyAsInt(count.getAndIncrement())
                : CL.CL_SUCCESS;
    return count;
  }
}
