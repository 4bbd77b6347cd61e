package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.ndcl.core.DType.FLOAT64;

import com.sun.jna.NativeLibrary;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.CustomKernel;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DeviceException;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.util.PrivateFolders;
import org.ndcl.support.ForkedJvm;

/** A CPU device goes on computing whatever happens to its kernel cache or to the disk. */
@Tag("opencl")
@Tag("svm")
@Tag("large")
@EnabledOnOs(OS.LINUX)
class DiskTroubleTest {
  /** Small work runs in Java, as by default, but the tests' arrays need not be large. */
  private static final List<String> OPTIONS = List.of("-Dndcl.jvmThreshold=64");

  private static final int LENGTH = 4096;
  private static final String FOLDER_LINE = "PoCL's folder: ";

  @TempDir Path caches;

  @Test
  void throughADeletedCacheAFullDiskAKillAndATruncatedFile() throws IOException {
    Map<String, String> environment =
        Map.of("XDG_CACHE_HOME", caches.toString(), "POCL_CACHE_DIR", "");
    String first = ForkedJvm.run(Troubled.class, environment, OPTIONS);
    assertThat(first).containsOnlyOnce("ndcl: ");

    List<File> files = PrivateFolders.list(caches.resolve("ndcl/kernels").toFile());
    assertThat(files).hasSize(2);
    Path damaged = files.get(0).toPath();
    int half = (int) Files.size(damaged) / 2;
    Files.write(damaged, Arrays.copyOf(Files.readAllBytes(damaged), half));
    Object intact = Files.getAttribute(files.get(1).toPath(), "fileKey");

    String later = ForkedJvm.run(Later.class, environment, OPTIONS);
    assertThat(later).doesNotContain("ndcl: ");
    assertThat(Files.size(damaged)).as("the rebuilt kernel's size").isGreaterThan(half);
    assertThat(Files.getAttribute(files.get(1).toPath(), "fileKey"))
        .as("the intact kernel's file, which a build would replace")
        .isEqualTo(intact);
    assertThat(folderIn(first)).doesNotExist();
    assertThat(folderIn(later)).doesNotExist();
  }

  @Tag("full")
  @Test
  void poclKeepsItsKernelsWhereItsOwnVariableSays() {
    Path chosen = caches.resolve("chosen");
    ForkedJvm.run(
        Later.class,
        Map.of("XDG_CACHE_HOME", caches.toString(), "POCL_CACHE_DIR", chosen.toString()),
        OPTIONS);
    Path kernels = (isPocl() ? chosen : caches).resolve("ndcl/kernels");
    assertThat(kernels.toFile().list()).hasSize(2);
  }

  private static Path folderIn(String output) {
    String line = output.lines().filter(one -> one.startsWith(FOLDER_LINE)).findFirst().orElse("");
    return Path.of(line.substring(FOLDER_LINE.length()));
  }

  private static boolean isPocl() {
    return ((OpenClBackend) Devices.current()).launcher().info().isCpuOf(DeviceInfo.POCL);
  }

  private static Path poclFolder() {
    return Path.of(System.getProperty(PoclFolder.PROPERTY + ProcessHandle.current().pid()));
  }

  private static long kernelsBuilt() {
    return Device.defaultDevice().stats().kernelsBuilt();
  }

  /** The same operation on {@code jvm} gives the expected values, before and after its builds. */
  private static void check(int length, UnaryOperator<NdArray> operation) {
    double[] values = new double[length];
    Arrays.setAll(values, i -> i * 7 % 11);
    double[] expected = operation.apply(Nd.asarray(values, Device.of("jvm"))).toDoubleArray();
    for (int run = 0; run < 2; run++) {
      assertThat(operation.apply(Nd.asarray(values)).toDoubleArray()).isEqualTo(expected);
      Device.defaultDevice().awaitKernels();
    }
  }

  static final class Troubled {
    private static final int RLIMIT_FSIZE = 1;

    private Troubled() {}

    public static void main(String[] args) {
      check(LENGTH, x -> x.add(1));
      Path kernels = Path.of(System.getenv("XDG_CACHE_HOME"), "ndcl");
      PrivateFolders.delete(kernels.toFile());
      PrivateFolders.delete(poclFolder().toFile());
      // For a larger launch, PoCL opens the kernel's file again.
      check(16 * LENGTH, x -> x.add(1));
      check(LENGTH, x -> x.multiply(3));
      assertThat(kernelsBuilt()).isEqualTo(2);

      long usual = limitFileSize(2048);
      try {
        checkEveryPrimitive();
        if (isPocl()) {
          assertThat(kernelsBuilt()).isEqualTo(2);
          CustomKernel.Elementwise custom =
              CustomKernel.elementwise("double f(double x) { return x; }", "f", FLOAT64, FLOAT64);
          assertThatExceptionOfType(DeviceException.class)
              .isThrownBy(() -> custom.apply(Nd.asarray(new double[1])))
              .withMessageContaining("make room");
        }
      } finally {
        limitFileSize(usual);
      }
      long built = kernelsBuilt();
      check(LENGTH, x -> x.divide(4));
      assertThat(kernelsBuilt()).isEqualTo(built + 1);
      System.out.println(FOLDER_LINE + poclFolder());
      // As a kill does, this runs no shutdown hook.
      Runtime.getRuntime().halt(0);
    }

    private static void checkEveryPrimitive() {
      List<UnaryOperator<NdArray>> operations = new ArrayList<>();
      operations.add(x -> x.multiply(3));
      operations.add(x -> x.subtractInPlace(x.multiply(x)));
      operations.add(x -> x.reshape(64, -1).sum(0));
      operations.add(x -> Nd.cumulativeSum(x));
      operations.add(x -> x.get(x.greater(2)));
      operations.add(x -> Nd.nonzero(x).get(0));
      operations.add(
          x -> {
            x.at(new int[LENGTH]).add(1);
            return x;
          });
      operations.add(x -> Nd.sort(x));
      operations.add(x -> Generator.of(1).random(x.shape(), Nd.like(x)));
      operations.add(x -> x.reshape(64, -1).matmul(x.reshape(-1, 64)));
      operations.add(x -> Linalg.cholesky(Nd.eye(64, Nd.like(x)).multiply(4)));
      operations.add(x -> Fft.ifft(Fft.fft(x.add(1))).real().round());
      operations.forEach(operation -> check(LENGTH, operation));
    }

    /** Fills the disk for this process alone, and returns the limit that it had. */
    private static long limitFileSize(long bytes) {
      long[] limits = new long[2];
      call("getrlimit", limits);
      call("setrlimit", new long[] {bytes, limits[1]});
      return limits[0];
    }

    private static void call(String function, long[] limits) {
      Object[] arguments = {RLIMIT_FSIZE, limits};
      assertThat(NativeLibrary.getProcess().getFunction(function).invokeInt(arguments)).isZero();
    }
  }

  static final class Later {
    private Later() {}

    public static void main(String[] args) throws IOException {
      check(LENGTH, x -> x.multiply(3));
      check(LENGTH, x -> x.divide(4));
      assertThat(kernelsBuilt()).isEqualTo(2);
      Process child = new ProcessBuilder("printenv", "POCL_CACHE_DIR").start();
      assertThat(child.getInputStream()).hasContent(System.getenv("POCL_CACHE_DIR") + "\n");
      System.out.println(FOLDER_LINE + poclFolder());
    }
  }
}
