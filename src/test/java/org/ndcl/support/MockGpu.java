package org.ndcl.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs a class in a JVM whose OpenCL devices are PoCL's, described as GPUs by the layer in {@code
 * src/test/c/mock-gpu.c}. No device is named there, as on a user's machine. Tag the test {@code
 * host} and {@code full}. The class can list its calls to the driver with {@link DriverCalls}.
 */
public final class MockGpu {
  private static final Path SOURCE = Path.of("src", "test", "c", "mock-gpu.c");
  private static final Path FOLDER = Path.of("target", "mock-gpu").toAbsolutePath();
  private static final Path LAYER = FOLDER.resolve("mock-gpu.so");
  private static final Path POCL = Path.of("/etc/OpenCL/vendors/pocl.icd");

  private static boolean isBuilt;

  private final Map<String, String> environment = new HashMap<>();
  private final List<String> jvmOptions = new ArrayList<>(List.of("-Dndcl.device="));

  private MockGpu() {}

  /**
   * Each name is a row of the layer's table, such as {@code h100}, or {@code cpu} for PoCL's own.
   */
  public static MockGpu of(String... devices) {
    return new MockGpu()
        .with("MOCK_DEVICES", String.join(",", devices))
        .with("POCL_DEVICES", String.join(" ", Collections.nCopies(devices.length, "pthread")))
        .with("OPENCL_LAYERS", LAYER)
        .with("OCL_ICD_VENDORS", FOLDER)
        .with("NDCL_DEVICE", "");
  }

  /** Sets a variable, such as one of those that the layer's head lists. */
  public MockGpu with(String variable, Object value) {
    environment.put(variable, value.toString());
    return this;
  }

  public MockGpu withJvmOptions(String... options) {
    jvmOptions.addAll(List.of(options));
    return this;
  }

  /** Returns all that the program printed, after asserting that it succeeded. */
  public String run(Class<?> main, String... args) {
    try {
      build();
      Path log = Files.createTempFile(FOLDER, "calls", ".log");
      try {
        return ForkedJvm.run(main, with(DriverCalls.LOG, log).environment, jvmOptions, args);
      } finally {
        Files.delete(log);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static synchronized void build() throws IOException {
    if (isBuilt) {
      return;
    }
    boolean hasTools =
        Files.exists(POCL)
            && Files.exists(Path.of("/usr/bin/gcc"))
            && Files.exists(Path.of("/usr/include/CL/cl_layer.h"));
    assumeTrue(
        hasTools || "true".equals(System.getenv("CI")), "scripts/setup mock-gpu has not been run");
    Files.createDirectories(FOLDER);
    Files.copy(POCL, FOLDER.resolve("pocl.icd"), StandardCopyOption.REPLACE_EXISTING);
    Process compiler =
        new ProcessBuilder(
                "gcc", "-shared", "-fPIC", "-O1", "-Wall", "-Werror", "-o" + LAYER, "" + SOURCE)
            .redirectErrorStream(true)
            .start();
    String output = new String(compiler.getInputStream().readAllBytes(), UTF_8);
    assertThat(compiler.onExit().join().exitValue()).as("gcc printed:%n%s", output).isZero();
    isBuilt = true;
  }
}
