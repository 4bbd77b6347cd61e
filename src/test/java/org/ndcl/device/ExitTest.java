package org.ndcl.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.FLOAT32;

import com.sun.jna.NativeLibrary;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.support.ConcurrentWork;
import org.ndcl.support.ForkedJvm;

/** A JVM ends with its own status, whatever the driver is doing at that moment. */
@Tag("large")
@Tag("opencl")
@EnabledOnOs(OS.LINUX)
class ExitTest {
  private static final int REPEATS = 4;
  private static final int MAX_DELAY_MILLIS = 2500;

  enum Ending {
    RETURN_WITH_WORK_QUEUED(0),
    EXIT_WITH_WORK_QUEUED(3),
    RETURN_WHILE_BUILDING(0),
    EXIT_WHILE_BUILDING(3),
    EXIT_WHILE_LAUNCHING(3),
    SIGTERM_WHILE_BUILDING(128 + 15),
    FIRST_KERNEL_IN_A_HOOK(0),
    LATER_KERNEL_IN_A_HOOK(0);

    final int status;

    Ending(int status) {
      this.status = status;
    }
  }

  @TempDir Path folder;

  @Test
  void anExitInTheMiddleOfABuildIsClean() throws Exception {
    assertClean(Ending.EXIT_WHILE_BUILDING, 2500);
  }

  @Tag("full")
  @ParameterizedTest
  @EnumSource
  void everyEndingIsCleanAtAnyMoment(Ending ending) throws Exception {
    Random random = new Random(ending.ordinal());
    for (int i = 0; i < (ending.name().contains("WHILE") ? REPEATS : 1); i++) {
      assertClean(ending, random.nextInt(MAX_DELAY_MILLIS));
    }
  }

  private void assertClean(Ending ending, int delay) throws Exception {
    Path log = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(ForkedJvm.command(Program.class, List.of(), ending.name(), "" + delay))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    // A kernel from the driver's cache would never reach its compiler.
    builder.environment().put("POCL_CACHE_DIR", Files.createTempDirectory(folder, "").toString());
    Process process = builder.start();
    try {
      boolean ended = process.waitFor(2, TimeUnit.MINUTES);
      String story = ending + " after " + delay + " ms printed:\n" + Files.readString(log);
      assertThat(ended).as("%s", story).isTrue();
      assertThat(process.exitValue()).as("%s", story).isEqualTo(ending.status);
      assertThat(story).contains("done").doesNotContain("Exception");
      assertThat(folder).isDirectoryNotContaining("glob:**hs_err*");
    } finally {
      process.destroyForcibly();
    }
  }

  static final class Program {
    private static final int LENGTH = 1 << 20;

    public static void main(String[] args) throws Exception {
      Ending ending = Ending.valueOf(args[0]);
      lingerAtExit();
      Device.defaultDevice();
      switch (ending) {
        case RETURN_WITH_WORK_QUEUED, EXIT_WITH_WORK_QUEUED -> queueNewKernel(1);
        case FIRST_KERNEL_IN_A_HOOK, LATER_KERNEL_IN_A_HOOK -> {
          if (ending == Ending.LATER_KERNEL_IN_A_HOOK) {
            queueNewKernel(1);
          }
          Runtime.getRuntime().addShutdownHook(new Thread(Program::computeAndQueue));
          return;
        }
        default -> {
          keepBusy(ending != Ending.EXIT_WHILE_LAUNCHING);
          Thread.sleep(Long.parseLong(args[1]));
        }
      }
      System.out.println("done");
      if (ending == Ending.SIGTERM_WHILE_BUILDING) {
        new ProcessBuilder("sh", "-c", "kill " + ProcessHandle.current().pid()).start();
        Thread.sleep(Long.MAX_VALUE);
      } else if (ending.status != 0) {
        System.exit(ending.status);
      }
    }

    /**
     * As another native library might. Exit handlers run last to first, so this gives a compiler
     * that is still at work the time to trip over what the driver's handlers have destroyed.
     */
    private static void lingerAtExit() {
      NativeLibrary process = NativeLibrary.getProcess();
      process
          .getFunction("__cxa_atexit")
          .invokeVoid(new Object[] {process.getFunction("usleep"), 500_000L, null});
    }

    private static void keepBusy(boolean building) {
      ConcurrentWork.daemon(
              () -> {
                for (int round = 1; ; round++) {
                  queueNewKernel(building ? round : 1);
                }
              })
          .start();
    }

    private static void computeAndQueue() {
      assertThat(Nd.arange(LENGTH).eval().getLong(-1)).isEqualTo(LENGTH - 1);
      queueNewKernel(2);
      System.out.println("done");
    }

    private static void queueNewKernel(int steps) {
      try (Scope scope = Nd.scope()) {
        NdArray x = Nd.empty(LENGTH, FLOAT32);
        NdArray y = x;
        for (int step = 0; step < steps; step++) {
          y = y.sin();
        }
        x.assign(y);
      }
    }
  }
}
