package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.jocl.CL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Sparse;
import org.ndcl.internal.backend.KernelsOnly;
import org.ndcl.internal.util.PrivateFolders;
import org.ndcl.support.DirectRoute;
import org.ndcl.support.ForkedJvm;

/** On a CPU, large work runs in Java until its kernel is built, and gives the same bits. */
@Tag("small-work")
class BackgroundBuildsTest {
  private static final int LENGTH = 1 << 17;
  private static final String BUILD = "clBuildProgram";
  private static final String LAUNCH = "clEnqueueNDRangeKernel";

  /** A new device has no kernels, and has missed none. */
  private final Device device = DirectRoute.newDevice("auto");

  /** The driver calls of the test's own thread. */
  private final List<String> calls = new ArrayList<>();

  /** Until this completes, a build in the background cannot start. */
  private final CompletableFuture<Void> firstRun = new CompletableFuture<>();

  @AfterEach
  void endInterception() {
    firstRun.complete(null);
    Driver.interceptor = null;
  }

  static Stream<Named<UnaryOperator<NdArray>>> operations() {
    return Stream.of(
        Named.of("map", x -> x.multiplyInPlace(x.exp())), Named.of("reduce", x -> x.sum()));
  }

  static Stream<Named<UnaryOperator<NdArray>>> furtherOperations() {
    return Stream.of(
        Named.of("scan", x -> Nd.cumulativeSum(x)),
        Named.of("random", x -> Generator.of(1).standardNormal(x.shape(), Nd.like(x))),
        Named.of("matmul", x -> x.reshape(64, -1).matmul(x.reshape(-1, 64))),
        Named.of("scan across", x -> Nd.cumulativeSum(x.reshape(512, -1), 0)),
        Named.of("sort", x -> Nd.sort(x)),
        Named.of("matvec", x -> x.reshape(-1, 256).matmul(x.reshape(-1, 256).get(1))),
        Named.of("segments", x -> Sparse.eye(LENGTH, Nd.like(x)).matmul(x)),
        Named.of("fft", x -> Fft.rfft(x).imag()),
        Named.of("fft of a prime length", x -> Fft.fft(x.get("1:")).real()),
        Named.of("lu", x -> Linalg.inv(square(x).add(Nd.eye(256, Nd.like(x)).multiply(999)))),
        Named.of("qr", x -> Linalg.qr(square(x)).R()),
        Named.of("cholesky", x -> Linalg.cholesky(Nd.eye(256, Nd.like(x)).add(1))),
        Named.of("sort rows", x -> Nd.argsort(x.reshape(512, -1))),
        Named.of(
            "scatter",
            x -> {
              NdArray totals = Nd.asarray(new float[4], x.device());
              // Only an update in another dtype is left to the kernel.
              totals.at(new int[LENGTH]).add(x);
              return totals;
            }));
  }

  @ParameterizedTest
  @MethodSource("operations")
  void javaRunsAtOnceAndThenTheKernelGivesTheSameBits(UnaryOperator<NdArray> operation) {
    answerBuilds(CL.CL_SUCCESS);
    double[] inJava = operation.apply(input()).toDoubleArray();
    assertThat(calls).doesNotContain(BUILD, LAUNCH);
    firstRun.complete(null);

    device.awaitKernels();
    long built = device.stats().kernelsBuilt();
    assertThat(built).isPositive();
    calls.clear();
    assertThat(Arrays.mismatch(operation.apply(input()).toDoubleArray(), inJava)).isEqualTo(-1);
    assertThat(calls).contains(LAUNCH).doesNotContain(BUILD);

    calls.clear();
    device.awaitKernels();
    assertThat(calls).as("the calls for kernels that were still missing").isEmpty();
  }

  @Tag("full")
  @ParameterizedTest
  @MethodSource("furtherOperations")
  void soDoTheOtherKernels(UnaryOperator<NdArray> operation) {
    javaRunsAtOnceAndThenTheKernelGivesTheSameBits(operation);
  }

  @Test
  void oneRunOfMidSizeWorkIsEnoughToHaveItsKernelBuilt() {
    firstRun.complete(null);
    answerBuilds(CL.CL_SUCCESS);
    NdArray x = input();
    x.get(":1000").multiply(x.get("1:1001")).eval();
    device.awaitKernels();
    assertThat(device.stats().kernelsBuilt()).isZero();

    x.get("::2").add(x.get("1::2")).eval();
    device.awaitKernels();
    assertThat(device.stats().kernelsBuilt()).isOne();
  }

  /** Without that statement, the idle launch of a kernel would crash the process. */
  @Test
  void eachKernelOfTheCpuScheduleCanBeLaunchedIdle() throws IOException {
    Pattern start = Pattern.compile("(?m)^(CPU_KERNEL|kernel void) [^{]*\\{\\s*(\\w+)");
    List<String> firstWords = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("src/main/resources/kernels"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!file.toString().matches(".*(_gpu|custom_map)\\.cl")) {
          start.matcher(Files.readString(file)).results().forEach(m -> firstWords.add(m.group(2)));
        }
      }
    }
    assertThat(firstWords).containsOnly("RETURN_IF_IDLE");
  }

  @Test
  void javaCarriesOnAfterAFailedBuildWhichIsTriedAgain() {
    firstRun.complete(null);
    answerBuilds(CL.CL_OUT_OF_RESOURCES);
    double sum = input().sum().getDouble();
    device.awaitKernels();
    assertThat(input().sum().getDouble()).isEqualTo(sum);
    assertThat(device.stats().kernelsBuilt()).isZero();

    answerBuilds(CL.CL_SUCCESS);
    assertThat(input().sum().getDouble()).isEqualTo(sum);
    device.awaitKernels();
    assertThat(device.stats().kernelsBuilt()).isOne();
  }

  @Test
  void kernelsOnlyWaitsForTheBuildAndExplainSaysWhichItWillBe() {
    firstRun.complete(null);
    answerBuilds(CL.CL_SUCCESS);
    NdArray x = input();
    assertThat(x.add(1).explain()).startsWith("1 OpenCL kernel").contains("a Java loop computes");
    try (KernelsOnly kernelsOnly = KernelsOnly.open()) {
      assertThat(x.add(1).explain()).startsWith("1 OpenCL kernel").doesNotContain("Java");
      x.sum();
    }
    assertThat(calls).containsSubsequence(BUILD, LAUNCH);
  }

  @Test
  void aSteadyProgramGetsItsKernelAndLeavesItWholeInTheCache(@TempDir Path caches)
      throws IOException {
    String output =
        ForkedJvm.run(
            Steady.class,
            Map.of("XDG_CACHE_HOME", caches.toString(), "POCL_CACHE_DIR", ""),
            // Code from this compiler learns of each fault through a signal.
            List.of("-XX:TieredStopAtLevel=1"));
    assertThat(output).contains("at first 0 kernels", "faults caught").doesNotContain("ndcl: ");
    List<File> files = PrivateFolders.list(caches.resolve("ndcl/kernels").toFile());
    assertThat(files).hasSize(1);
    try (ZipFile zip = new ZipFile(files.get(0))) {
      assertThat(Collections.list(zip.entries()))
          .as("PoCL's files, one of which only a launch makes")
          .anyMatch(entry -> entry.getName().endsWith(".so"));
    }
  }

  private static NdArray square(NdArray x) {
    return x.reshape(2, 256, 256).get(0);
  }

  /** Its values include both zeros, which a sort must leave in their order. */
  private NdArray input() {
    double[] values = new double[LENGTH];
    Arrays.setAll(values, i -> Math.sin(i) * (i % 7));
    return Nd.asarray(values, device);
  }

  private void answerBuilds(int status) {
    Thread thread = Thread.currentThread();
    Driver.interceptor =
        call -> {
          if (Thread.currentThread() != thread && call.equals("clCreateProgramWithSource")) {
            firstRun.join();
          }
          String name = call.equals(DirectCalls.CALL) ? LAUNCH : call;
          if (Thread.currentThread() == thread && (name.equals(BUILD) || name.equals(LAUNCH))) {
            calls.add(name);
          }
          return call.equals(BUILD) ? status : CL.CL_SUCCESS;
        };
  }

  /** Computes until a kernel is built, and then exits, with its first launch still to come. */
  static final class Steady {
    private static volatile boolean isDone;

    private Steady() {}

    public static void main(String[] args) {
      Device device = Device.defaultDevice();
      NdArray x = Nd.asarray(new double[LENGTH]);
      x.add(1).eval();
      System.out.println("at first " + device.stats().kernelsBuilt() + " kernels");
      CompletableFuture<Void> faults =
          CompletableFuture.runAsync(() -> raiseFaults(args), task -> new Thread(task).start());
      while (device.stats().kernelsBuilt() == 0) {
        try (Scope scope = Nd.scope()) {
          assertThat(x.add(1).getDouble(-1)).isOne();
        }
      }
      isDone = true;
      faults.join();
      System.out.println("faults caught");
    }

    private static void raiseFaults(String[] none) {
      int[][] missing = new int[1][];
      List<Runnable> faults =
          List.of(
              () -> System.out.println(7 / none.length),
              () -> System.out.println(missing[0].length));
      while (!isDone) {
        for (Runnable fault : faults) {
          try {
            fault.run();
            throw new AssertionError("a fault threw nothing");
          } catch (ArithmeticException | NullPointerException expected) {
            LockSupport.parkNanos(100_000);
          }
        }
      }
    }
  }
}
