package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.jna.Platform;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jocl.CL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Ndimage;
import org.ndcl.Signal;
import org.ndcl.Sparse;
import org.ndcl.core.DeviceException;
import org.ndcl.core.SvmSupport;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.opencl.direct.WorkGroupFunctions;
import org.ndcl.internal.ops.Devices;
import org.ndcl.support.ConcurrentWork;
import org.ndcl.support.DirectRoute;

/** Kernels that are called directly, on heap arrays too, give the same bits as Java loops. */
@Tag("opencl")
class DirectCallsTest {
  private static final int SIDE = 60;

  private final List<String> calls = new CopyOnWriteArrayList<>();

  @AfterEach
  void endInterception() {
    Driver.interceptor = null;
  }

  static Stream<Named<UnaryOperator<NdArray>>> operations() {
    return Stream.of(
        Named.of("reversed and transposed", x -> x.get("::-1, 3:").add(x.transpose().get(":, 3:"))),
        Named.of("a write with gaps", x -> x.get("1:-1, 1:-1:2").multiplyInPlace(3)),
        Named.of("a reduction with two states", x -> x.get("5:, ::-1").argmax(0)),
        Named.of("a table", x -> Nd.searchsorted(x.reshape(-1).get("100:"), x)),
        Named.of("a product", x -> x.get("2:").matmul(x.transpose())));
  }

  static Stream<Named<UnaryOperator<NdArray>>> furtherOperations() {
    return Stream.of(
        Named.of("scan", x -> Nd.cumulativeSum(x.get("1:"), 0)),
        Named.of("random", x -> Generator.of(1).standardNormal(x.shape(), Nd.like(x))),
        Named.of("sort", x -> Nd.argsort(x.get("1:"))),
        Named.of("segments", x -> Sparse.fromDense(x).matmul(x.get("::-1, 3:"))),
        Named.of("filter", x -> Signal.lfilter(1, new double[] {1, -0.5}, x.get("::-1, 1:"))),
        Named.of("fft", x -> Fft.rfft(x.get("1:, 1:")).imag()),
        Named.of("stencil", x -> Ndimage.gaussianFilter(x.get("::-1, 1:"), 1)),
        Named.of("lu", x -> Linalg.inv(x.add(Nd.eye(SIDE, Nd.like(x)).multiply(99)))),
        Named.of("qr", x -> Linalg.qr(x).R()));
  }

  @ParameterizedTest
  @MethodSource("operations")
  void stagedArraysGetTheBitsOfJava(UnaryOperator<NdArray> operation) {
    NdArray model = input(Device.of("jvm"));
    NdArray x = input(DirectRoute.device());
    record(CL.CL_SUCCESS);
    assertThat(operation.apply(x).toDoubleArray())
        .isEqualTo(operation.apply(model).toDoubleArray());
    assertThat(x.toDoubleArray()).isEqualTo(model.toDoubleArray());
    assertThat(calls).contains(DirectCalls.CALL);
  }

  @Tag("full")
  @ParameterizedTest
  @MethodSource("furtherOperations")
  void soDoThoseOfTheOtherPrimitives(UnaryOperator<NdArray> operation) {
    stagedArraysGetTheBitsOfJava(operation);
  }

  @Test
  void aSmallOperandStaysOnTheHeapBesideALargeOne() {
    Device device = DirectRoute.device();
    NdArray rows = Nd.asarray(new double[4000][SIDE], device);
    NdArray row = Nd.asarray(IntStream.range(0, SIDE).asDoubleStream().toArray(), device);
    long inUse = device.stats().bytesInUse();
    rows.addInPlace(row);
    assertThat(rows.get(-1).toDoubleArray()).isEqualTo(row.toDoubleArray());
    assertThat(device.stats().bytesInUse()).isLessThanOrEqualTo(inUse);
  }

  @Test
  void threadsThatWriteInterleavedColumnsLoseNoUpdate() throws Exception {
    NdArray board = Nd.asarray(new double[1000][6], DirectRoute.device());
    ConcurrentWork.run(
        6,
        ConcurrentWork::daemon,
        worker -> {
          for (int step = 0; step < 200; step++) {
            board.get(":, " + worker).addInPlace(1);
          }
        });
    assertThat(board.toDoubleArray()).containsOnly(200);
  }

  /** This stack is smaller than a kernel's private arrays may be. */
  @Test
  void aThreadWithASmallStackGetsItsResult() {
    NdArray x = input(DirectRoute.device()).get("5:, ::-1");
    long[] expected = x.argmax(0).toLongArray();

    record(CL.CL_SUCCESS);
    CompletableFuture<long[]> result =
        CompletableFuture.supplyAsync(
            () -> x.argmax(0).toLongArray(),
            task -> new Thread(null, task, "small", 160 << 10).start());
    assertThat(result.join()).isEqualTo(expected);
    assertThat(calls).contains(DirectCalls.CALL);
  }

  @Test
  void aFailedCallChangesNoArrayAndLeavesTheRouteUsable() {
    NdArray x = input(DirectRoute.device());
    double[] before = x.toDoubleArray();
    record(CL.CL_INVALID_KERNEL_ARGS);
    // More often than there are instances to borrow.
    for (int attempt = 0; attempt < 1000; attempt++) {
      assertThatExceptionOfType(DeviceException.class)
          .isThrownBy(() -> x.get("1:-1, 1:-1:2").multiplyInPlace(3));
    }
    assertThat(x.toDoubleArray()).isEqualTo(before);
    record(CL.CL_SUCCESS);
    x.get("1:-1, 1:-1:2").multiplyInPlace(3);
    assertThat(calls).contains(DirectCalls.CALL);
  }

  @Test
  void aCallThatLacksMemoryRunsOnceInJava() {
    NdArray model = input(Device.of("jvm"));
    NdArray x = input(DirectRoute.device());
    record(CL.CL_OUT_OF_RESOURCES);
    x.get("1:-1, 1:-1:2").multiplyInPlace(3);
    model.get("1:-1, 1:-1:2").multiplyInPlace(3);
    assertThat(calls).contains(DirectCalls.CALL);
    assertThat(x.toDoubleArray()).isEqualTo(model.toDoubleArray());
  }

  @Test
  void aBuiltKernelRunsDuringAnotherThreadsBuild() {
    NdArray x = input(DirectRoute.device());
    double[] expected = x.matmul(x).toDoubleArray();
    Device fresh = DirectRoute.newDevice("always");
    List<double[]> meanwhile = new ArrayList<>();
    Driver.interceptor =
        call -> {
          if (call.equals("clBuildProgram") && meanwhile.isEmpty()) {
            meanwhile.add(ConcurrentWork.elsewhere(() -> x.matmul(x).toDoubleArray()).join());
          }
          return CL.CL_SUCCESS;
        };
    input(fresh).matmul(input(fresh));
    assertThat(meanwhile).containsExactly(expected);
  }

  @Test
  void onlyTestedVersionsAreCalledAndOnlyIfAllowed() {
    assertThat(List.of("3.1", "3.1+debian", "7.1")).allMatch(WorkGroupFunctions::isTested);
    assertThat(List.of("", "1.8", "3.10", "7.1-pre main", "8.0"))
        .noneMatch(WorkGroupFunctions::isTested);
    DeviceInfo info = OpenClBackend.require("test", Devices.current()).launcher().info();
    assumeTrue(info.svm() == SvmSupport.FINE && Platform.isLinux() && Platform.isIntel());
    assertThat(DirectRoute.callsDirectly(DirectRoute.newDevice("auto")))
        .isEqualTo(
            info.isCpuOf(DeviceInfo.POCL) && WorkGroupFunctions.isTested(info.driverVersion()));
    assertThat(DirectRoute.callsDirectly(DirectRoute.newDevice("never"))).isFalse();
  }

  private static NdArray input(Device device) {
    double[] values = new double[SIDE * SIDE];
    Arrays.setAll(values, i -> Math.sin(i) * (i % 7));
    return Nd.asarray(values, device).reshape(SIDE, SIDE);
  }

  private void record(int status) {
    calls.clear();
    Driver.interceptor =
        call -> {
          calls.add(call);
          return call.equals(DirectCalls.CALL) ? status : CL.CL_SUCCESS;
        };
  }
}
