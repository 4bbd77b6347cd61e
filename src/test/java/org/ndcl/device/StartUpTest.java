package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Copy;
import org.ndcl.internal.opencl.Discovery;
import org.ndcl.support.DirectRoute;
import org.ndcl.support.ForkedJvm;

/** Without a GPU, small work loads no driver, and nothing but the time shows that. */
class StartUpTest {
  private static final String MARK = "small work is done";

  @TempDir Path folder;

  @Tag("small-work")
  @Test
  void smallWorkLoadsNoDriverAndIsOnTheCpu() {
    assumeFalse(Discovery.mayFindGpu(), "the drivers load at once where there may be a GPU");
    String output = run(Map.of("NDCL_DEVICE", ""));
    assertThat(output).contains("on opencl:cpu:0").doesNotContain("ndcl: ");
    String loaded = output.substring(0, output.indexOf(MARK));
    assertThat(List.of("org.jocl.CL ", "com.sun.jna.Native ", "LogManager ", "ManagementFactory "))
        .allMatch(output::contains)
        .noneMatch(loaded::contains);
  }

  @Tag("small-work")
  @ParameterizedTest
  @ValueSource(strings = {"by itself", "when asked"})
  void smallWorkThatRecursGetsItsKernel(String how) {
    assumeTrue(!Discovery.mayFindGpu() && DirectRoute.callsDirectly(Device.defaultDevice()));
    List<String> options = List.of("-Dndcl.device=", "-XX:TieredStopAtLevel=1");
    assertThat(ForkedJvm.run(Recurring.class, Map.of("NDCL_DEVICE", ""), options, how))
        .contains("1 kernel, the same bits, 0 bytes on the device")
        .doesNotContain("ndcl: ");
  }

  @Tag("small-work")
  @Test
  void anExitWhileTheDriverLoadsUnaskedWarnsOfNothing() {
    assumeTrue(!Discovery.mayFindGpu() && DirectRoute.callsDirectly(Device.defaultDevice()));
    List<String> options = List.of("-Dndcl.device=", "-XX:TieredStopAtLevel=1");
    assertThat(ForkedJvm.run(EndsEarly.class, Map.of("NDCL_DEVICE", ""), options))
        .doesNotContain("ndcl: ", "Exception");
  }

  @Tag("small-work")
  @Test
  void largeInputsWaitOnTheHeapUntilTheDriverLoads() {
    assumeFalse(Discovery.mayFindGpu(), "the drivers load at once where there may be a GPU");
    List<String> options = List.of("-Dndcl.device=", "-Xmx256m", "-XX:TieredStopAtLevel=1");
    assertThat(ForkedJvm.run(LargeInputs.class, Map.of("NDCL_DEVICE", ""), options))
        .contains("all have moved")
        .doesNotContain("ndcl: ");
  }

  @Tag("host")
  @Test
  void smallWorkIsOnJvmIfTheDriverTurnsOutToBeBroken() throws IOException {
    Files.writeString(folder.resolve("pocl.icd"), folder.resolve("libpocl.so.2") + "\n");
    assertThat(run(Map.of("NDCL_DEVICE", "", "OCL_ICD_VENDORS", folder.toString())))
        .contains("on jvm")
        .containsOnlyOnce(" ndcl: ");
  }

  private static String run(Map<String, String> environment) {
    List<String> options = List.of("-Dndcl.device=", "-verbose:class", "-XX:TieredStopAtLevel=1");
    return ForkedJvm.run(SmallWork.class, environment, options);
  }

  static final class Recurring {
    private Recurring() {}

    public static void main(String[] args) {
      NdArray x = Nd.asarray(IntStream.range(0, 20_000).asDoubleStream().toArray());
      double[] inJava = x.sin().toDoubleArray();
      boolean asks = args[0].equals("when asked");
      for (int run = 0; asks ? run < 20 : !hasKernel(); run++) {
        x.sin().eval().release();
      }
      Device device = x.device();
      device.awaitKernels();
      System.out.println(
          device.stats().kernelsBuilt()
              + (Arrays.equals(x.sin().toDoubleArray(), inJava) ? " kernel, the same bits, " : " ")
              + device.stats().peakBytes()
              + " bytes on the device");
    }

    private static boolean hasKernel() {
      return Discovery.hasLoaded() && Device.defaultDevice().stats().kernelsBuilt() > 0;
    }
  }

  static final class LargeInputs {
    private static final int LENGTH = 1 << 17;
    private static final long BYTES = 8L * LENGTH;

    private LargeInputs() {}

    public static void main(String[] args) {
      double[] values = IntStream.range(0, LENGTH).asDoubleStream().toArray();
      NdArray read = Nd.asarray(values);
      NdArray updated = Nd.asarray(values);
      NdArray replaced = Nd.asarray(values);
      NdArray summed = Nd.asarray(new double[4 * LENGTH]);
      NdArray pending = updated.get(":1000").add(1);
      updated.at(":1000").add(read.get("1000:2000"));
      assertThat(updated.get(new int[] {1, 1000}).toDoubleArray()).containsExactly(1002, 1000);
      assertThat(Discovery.hasLoaded()).isFalse();

      // These exceed a 32nd of the heap.
      List<NdArray> more = List.of(Nd.asarray(values), Nd.asarray(values));
      assertThat(Discovery.hasLoaded()).isTrue();
      Device device = read.device();
      long before = device.stats().bytesInUse();
      updated.at(":1000").add(updated.get("1000:2000"));
      assertThat(read.get(":10000").sum().getDouble()).isEqualTo(49_995_000);
      assertThat(device.stats().bytesInUse() - before).isEqualTo(2 * BYTES);
      assertThat(updated.get(new int[] {1, 1000}).toDoubleArray()).containsExactly(2003, 1000);
      assertThat(pending.getDouble(1)).isEqualTo(2);

      NdArray earlier = replaced.negative();
      replaced.addInPlace(more.get(0));
      assertThat(replaced.add(earlier).toDoubleArray()).isEqualTo(values);

      // As for any large array, a write computes a pending sum, and keeps no old memory for it.
      summed.addInPlace(1);
      NdArray sum = summed.sum();
      before = device.stats().bytesInUse();
      summed.addInPlace(1);
      assertThat(device.stats().bytesInUse() - before).isLessThan(BYTES);
      assertThat(sum.getDouble()).isEqualTo(4 * LENGTH);
      System.out.println("all have moved");
    }
  }

  static final class EndsEarly {
    private EndsEarly() {}

    public static void main(String[] args) {
      NdArray x = Nd.asarray(IntStream.range(0, 20_000).asDoubleStream().toArray());
      while (!Discovery.hasLoaded()
          && Thread.getAllStackTraces().keySet().stream()
              .noneMatch(thread -> thread.getName().equals("ndcl-load"))) {
        x.sin().eval().release();
      }
    }
  }

  static final class SmallWork {
    private SmallWork() {}

    public static void main(String[] args) {
      NdArray x = Nd.arange(4.0);
      NdArray pending = x.add(1);
      x.at(new int[] {0, 0}).add(1);
      NdArray matrix = Nd.eye(4).add(Generator.of(1).random(x.shape()));
      List<NdArray> results =
          List.of(
              x.get(x.greater(1)).sum(),
              Nd.sort(x.exp()),
              Linalg.solve(matrix, matrix.matmul(x)),
              Fft.fft(x));
      System.out.println(results + MARK);

      Device device = Device.all().get(0);
      assertThat(device.stats().kernelsLaunched()).isGreaterThan(results.size());
      assertThat(List.of(x.device(), pending.device(), Device.defaultDevice()))
          .containsOnly(device);
      assertThat(pending.add(Nd.ones(4, device)).toDoubleArray()).containsExactly(2, 3, 4, 5);
      Nd.asarray(x, device, Copy.NEVER).fill(7);
      assertThat(Nd.ones(100_000, 4).multiply(x).sum().getDouble()).isEqualTo(2_800_000);
      if (!device.id().equals("jvm")) {
        assertThatIllegalArgumentException().isThrownBy(() -> x.add(Nd.ones(4, Device.of("jvm"))));
      }
      System.out.println("on " + device);
    }
  }
}
