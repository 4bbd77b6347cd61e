package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.UsmType;
import org.ndcl.interop.Arrow;
import org.ndcl.interop.DLPack;
import org.ndcl.support.DirectRoute;
import org.ndcl.support.ForkedJvm;

/**
 * On a machine whose OpenCL is missing or broken, the library computes and says once why it is
 * slower.
 */
class BrokenSetupTest {
  @TempDir Path folder;

  @Tag("host")
  @Test
  void withoutADriver() {
    assertAdvice(run(Map.of("OCL_ICD_VENDORS", folder.toString())), "on jvm", "pocl-opencl-icd");
  }

  @Tag("opencl")
  @Tag("large")
  @Test
  void withoutALoader() throws IOException {
    for (String name : List.of("libOpenCL.so", "libOpenCL.so.1")) {
      Files.writeString(folder.resolve(name), "no library");
    }
    assertAdvice(
        run(Map.of("LD_LIBRARY_PATH", folder.toString())), "on jvm", "loader did not load");
  }

  @Tag("opencl")
  @Tag("large")
  @Test
  void withBrokenDriverFiles() throws IOException {
    Files.writeString(folder.resolve("missing.icd"), folder.resolve("gone.so") + "\n");
    Files.writeString(folder.resolve("no-driver.icd"), "libm.so.6\n");
    Files.write(folder.resolve("noise.icd"), new byte[] {-1, 0, 10, 7});
    Files.createFile(folder.resolve("empty.icd"));
    assertAdvice(run(Map.of("OCL_ICD_VENDORS", folder.toString())), "on jvm", "missing.icd");
    Files.write(folder.resolve("zeros.icd"), new byte[20]);
    assertAdvice(
        run(Map.of("OCL_ICD_VENDORS", folder.toString())), "on jvm", "zeros.icd is damaged");
  }

  @Tag("small-work")
  @Test
  void withAnUnwritableKernelCache() throws IOException {
    Path caches = Files.createFile(folder.resolve("caches"));
    Path temporary = Files.createDirectory(folder.resolve("temporary"));
    String output =
        run(Map.of("XDG_CACHE_HOME", caches.toString()), "-Djava.io.tmpdir=" + temporary);
    assertAdvice(output, "on opencl:cpu:0", "kernel cache " + caches);
    assertThat(temporary).isDirectoryNotContaining("glob:**ndcl*");
  }

  @Tag("small-work")
  @Test
  void withoutJna() throws IOException {
    Path unusable = Files.createFile(folder.resolve("file")).resolve("jna");
    String output =
        run(
            WithoutJna.class,
            Map.of(),
            "-Djna.tmpdir=" + unusable,
            "-Xmx64m",
            "--add-opens=java.base/java.nio=ALL-UNNAMED");
    assertAdvice(output, "on jvm", "set -Djna.tmpdir");
    assertThat(output).doesNotContainIgnoringCase("install");
  }

  @Tag("small-work")
  @Test
  void withNoDirectMemoryToSpareAndNoManagementModule() {
    assumeTrue(DirectRoute.callsDirectly(Device.defaultDevice()));
    List<String> options =
        List.of(
            "--limit-modules=java.base,java.logging",
            "-XX:MaxDirectMemorySize=64k",
            "-Xlog:gc",
            "-Dndcl.directCalls=always");
    assertThat(ForkedJvm.run(LeanRuntime.class, options))
        .contains("20000.0 by 1 kernel", "200.0", "lacks the module jdk.management")
        .doesNotContain("System.gc()");
  }

  private static String run(Map<String, String> environment, String... options) {
    return run(Compute.class, environment, options);
  }

  private static String run(Class<?> main, Map<String, String> environment, String... options) {
    Map<String, String> undecided = new HashMap<>(environment);
    undecided.put("NDCL_DEVICE", "");
    List<String> flags = new ArrayList<>(List.of(options));
    flags.add("-Dndcl.device=");
    return ForkedJvm.run(main, undecided, flags);
  }

  private static void assertAdvice(String output, String device, String reason) {
    assertThat(output).contains("400000.0 " + device, reason).containsOnlyOnce(" ndcl: ");
  }

  static final class Compute {
    private Compute() {}

    public static void main(String[] args) {
      for (int i = 0; i < 2; i++) {
        NdArray x = Nd.ones(200_000);
        System.out.println(x.add(x).sum().getDouble() + " on " + x.device().id());
        x.device().awaitKernels();
      }
    }
  }

  static final class LeanRuntime {
    private LeanRuntime() {}

    public static void main(String[] args) {
      double[] ones = DoubleStream.generate(() -> 1).limit(20_000).toArray();
      NdArray x = Nd.asarray(ones);
      double last = x.multiply(ones.length).getDouble(-1);
      System.out.println(last + " by " + x.device().stats().kernelsBuilt() + " kernel");
      // This one's kernel needs scratch memory, so it runs in Java.
      System.out.println(x.reshape(100, 200).matmul(x.reshape(200, 100)).getDouble(0, 0));
      try {
        Nd.ones(1_000_000).eval();
      } catch (DeviceMemoryException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  static final class WithoutJna {
    private WithoutJna() {}

    public static void main(String[] args) {
      Compute.main(args);
      // Together these take more than the limit, so their memory must be freed.
      for (int mebi = 1; mebi <= 16; mebi++) {
        NdArray bytes = Nd.ones(mebi << 20, DType.INT8).eval();
        assertThat(bytes.getLong(-1)).isOne();
      }
      assertThatExceptionOfType(DeviceMemoryException.class)
          .isThrownBy(() -> Nd.ones(128 << 20, DType.INT8).eval());

      NdArray x = Nd.asarray(new double[] {1, 2}, UsmType.SHARED);
      for (ThrowingCallable call :
          List.<ThrowingCallable>of(x::map, () -> DLPack.export(x), () -> DLPack.from(8))) {
        assertThatExceptionOfType(UnsupportedOperationException.class)
            .isThrownBy(call)
            .withMessageContaining("set -Djna.tmpdir");
      }
      try (BufferAllocator allocator = new RootAllocator();
          FieldVector vector = Arrow.toVector(x, "x", allocator)) {
        assertThat(Arrow.from(vector).toDoubleArray()).containsExactly(1, 2);
        assertThatIllegalArgumentException()
            .isThrownBy(() -> Arrow.from(vector, Copy.NEVER))
            .withMessageContaining("set -Djna.tmpdir");
      }
    }
  }
}
