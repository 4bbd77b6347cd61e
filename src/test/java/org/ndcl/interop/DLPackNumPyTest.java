package org.ndcl.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.ndcl.support.NumPyScript;

@Tag("numpy")
class DLPackNumPyTest {
  private static final Path POCL = Path.of("/etc/OpenCL/vendors/pocl.icd");
  private static final Path OCLGRIND = Path.of("/usr/lib/oclgrind/liboclgrind-rt-icd.so");

  @Test
  void numPyAndNdclShareMemoryInOneProcess(@TempDir Path vendors)
      throws IOException, InterruptedException {
    // The configuration that runs this hides the machine's drivers.
    if (Files.exists(POCL)) {
      Files.copy(POCL, vendors.resolve("pocl.icd"));
    }
    if (Files.exists(OCLGRIND)) {
      Files.writeString(vendors.resolve("oclgrind.icd"), OCLGRIND.toString());
    }
    String output =
        NumPyScript.run(
            "dlpack_with_numpy.py",
            System.getProperty("java.home"),
            System.getProperty("java.class.path"),
            vendors);
    boolean isCi = "true".equals(System.getenv("CI"));
    assumeFalse(
        output.contains("JPype is missing") && !isCi,
        "NDCL_PYTHON has no JPype, which scripts/setup --dev installs with micromamba");
    assertThat(output).contains("shared on jvm").doesNotContain("Exception ignored");
    if (isCi) {
      assertThat(output).contains("shared on opencl:cpu", "copied to opencl:gpu");
    }
  }
}
