package org.ndcl.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.support.NumPyScript;

@Tag("numpy")
class DLPackNumPyTest {
  @Test
  void numPyAndNdclShareMemoryInOneProcess() throws IOException, InterruptedException {
    String output =
        NumPyScript.run(
            "dlpack_with_numpy.py",
            System.getProperty("java.home"),
            System.getProperty("java.class.path"));
    boolean isCi = "true".equals(System.getenv("CI"));
    assumeFalse(
        output.contains("JPype is missing") && !isCi,
        "NDCL_PYTHON has no JPype, which scripts/setup --dev installs with micromamba");
    assertThat(output).contains("shared on jvm");
    if (isCi) {
      assertThat(output).contains("shared on opencl:cpu");
    }
  }
}
