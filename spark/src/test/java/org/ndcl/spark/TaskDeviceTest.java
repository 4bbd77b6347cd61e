package org.ndcl.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark's addresses on a machine whose driver lists an integrated GPU before the cards. */
@Tag("full")
class TaskDeviceTest {
  private static final Path POCL = Path.of("/etc/OpenCL/vendors/pocl.icd");

  @Test
  void theFirstAddressesAreTheDiscreteCards(@TempDir Path folder) throws IOException {
    assumeTrue(
        Files.exists(POCL) && Files.exists(Path.of("/usr/include/CL/cl_layer.h")),
        "scripts/setup mock-gpu has not been run");
    Path layer = folder.resolve("mock-gpu.so");
    run(Map.of(), "gcc", "-shared", "-fPIC", "-o" + layer, "../src/test/c/mock-gpu.c");
    Files.copy(POCL, folder.resolve("pocl.icd"));
    Map<String, String> machine =
        Map.of(
            "OPENCL_LAYERS",
            layer.toString(),
            "OCL_ICD_VENDORS",
            folder.toString(),
            "POCL_DEVICES",
            "pthread pthread pthread",
            "MOCK_DEVICES",
            "meteor-lake,h100,small-card");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    assertThat(run(machine, java, "-cp", classPath, TaskDeviceTest.class.getName()))
        .contains("0 is h100", "1 is small-card", "2 is meteor-lake");
  }

  public static void main(String[] args) {
    for (String address : new String[] {"0", "1", "2"}) {
      System.out.println(address + " is " + TaskDevice.at(address).name());
    }
  }

  private static String run(Map<String, String> environment, String... command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(output).isZero();
    return output;
  }
}
