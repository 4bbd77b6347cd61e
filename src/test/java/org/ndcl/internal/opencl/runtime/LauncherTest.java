package org.ndcl.internal.opencl.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jocl.CL;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.internal.memory.ByteRange;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.ops.Devices;

@Tag("opencl")
class LauncherTest {
  private final Launcher launcher = ((OpenClBackend) Devices.current()).launcher();
  private final List<String> calls = new ArrayList<>();

  @AfterEach
  void endFaults() {
    Driver.interceptor = null;
  }

  @Test
  void noLaunchOfSeveralIsQueuedIfTheLastCannotBeBuilt() {
    Launch built = launchOf(KernelSource.custom("empty", "kernel void empty(long unused) {}"));
    Launch failing = launchOf(sourceWith("FAILING"));
    launcher.build(built.source());
    answer("clBuildProgram|clSetKernelArg", CL.CL_OUT_OF_RESOURCES);
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(
            () ->
                launcher.launchAll(
                    () -> Stream.of(built, failing), List.of(), new ByteRange(0, 0)));
    assertThat(calls).containsOnly("clBuildProgram");
  }

  @Test
  void aRejectedSourceIsNotCompiledAgain() {
    assumeFalse(
        launcher.info().name().contains("Oclgrind"),
        "Oclgrind reports a failed build as a misuse of OpenCL");
    KernelSource source = sourceWith("REJECTED").define("WRONG", "\n#error wrong");
    answer("clBuildProgram", CL.CL_SUCCESS);
    assertThatExceptionOfType(BuildException.class).isThrownBy(() -> launcher.build(source));
    assertThat(calls).isNotEmpty();
    calls.clear();
    assertThatExceptionOfType(BuildException.class)
        .isThrownBy(() -> launcher.build(source))
        .withMessageContaining("CL_BUILD_PROGRAM_FAILURE");
    assertThat(calls).isEmpty();
  }

  /** The macro makes the source one that no other test builds. */
  private static KernelSource sourceWith(String macro) {
    return new KernelSource("index/locate").define("LANES", 1).define("RUN", 4).define(macro, 1);
  }

  private static Launch launchOf(KernelSource source) {
    return new Launch(source, KernelArguments.of(0), 1, 1);
  }

  /** Records the calls that match, and fails them unless the status is success. */
  private void answer(String pattern, int status) {
    Thread thread = Thread.currentThread();
    Driver.interceptor =
        call -> {
          if (Thread.currentThread() != thread || !call.matches(pattern)) {
            return CL.CL_SUCCESS;
          }
          calls.add(call);
          return status;
        };
  }
}
