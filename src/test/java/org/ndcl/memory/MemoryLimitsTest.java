package org.ndcl.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.DeviceStats;
import org.ndcl.core.Shape;
import org.ndcl.support.ForkedJvm;
import org.ndcl.support.Samples;

/** What a server that runs for months needs: bounded memory, with no help from the program. */
@Tag("large")
class MemoryLimitsTest {
  private static final long MIB = 1 << 20;
  private static final Device DEVICE = Device.defaultDevice();

  @Test
  @Tag("full-opencl")
  void theLimitCapsADeviceWhichWorksAfterwards() {
    assertThat(ForkedJvm.run(Capped.class, List.of("-Dndcl.memoryLimit=64m"))).contains("capped");
  }

  @Test
  @Tag("full")
  void temporariesPassThroughThoughExplicitCollectionsAreOff() {
    assertTemporariesPass(4, "-XX:+DisableExplicitGC");
  }

  @Tag("full")
  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+DisableExplicitGC"})
  void twoHundredGigabytesOfTemporariesPassThrough(String flag) {
    assertTemporariesPass(200, flag);
  }

  @Tag("full")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-XX:+UseSerialGC",
        "-XX:+UseParallelGC",
        "-XX:+UseZGC",
        "-XX:+ExplicitGCInvokesConcurrent"
      })
  void temporariesPassThroughUnderAnyCollector(String flag) {
    assertTemporariesPass(10, flag);
  }

  @Test
  @Tag("full-opencl")
  void manyOperationsAndShapesLeaveMemoryAndCachesFlat() {
    assertFlat(5_000, 1_000);
  }

  @Tag("full")
  @Test
  void soDoAMillionOperationsAndAHundredThousandShapes() {
    assertFlat(1_000_000, 100_000);
  }

  private static void assertTemporariesPass(int gigabytes, String flag) {
    assertThat(ForkedJvm.run(Temporaries.class, List.of("-Xmx256m", flag), "" + gigabytes))
        .contains("bounded");
  }

  private static void assertFlat(int operations, int shapes) {
    // A heap that is resident from the start leaves native memory as the only thing that can grow.
    List<String> flags =
        List.of("-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1");
    assertThat(ForkedJvm.run(Endurance.class, flags, "" + operations, "" + shapes))
        .contains("flat");
  }

  /** A field of the process's status that is a size, such as VmRSS. */
  private static long resident(String field) throws IOException {
    try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"))) {
      String line = lines.filter(each -> each.startsWith(field)).findFirst().orElseThrow();
      return Long.parseLong(line.replaceAll("\\D", "")) << 10;
    }
  }

  static final class Capped {
    private static final Shape EIGHT_MIB = Shape.of(MIB);

    private Capped() {}

    public static void main(String[] args) {
      assertThatExceptionOfType(DeviceMemoryException.class)
          .isThrownBy(() -> Nd.zeros(10 * MIB))
          .withMessageContainingAll("83886080 bytes", "67108864", "-Dndcl.memoryLimit");
      List<NdArray> held = new ArrayList<>();
      for (int i = 0; i < 8; i++) {
        held.add(Nd.full(EIGHT_MIB, 1.0 * i));
      }
      NdArray pending = held.get(3).add(1);
      assertThatExceptionOfType(DeviceMemoryException.class)
          .isThrownBy(pending::eval)
          .withMessageContainingAll("8388608 bytes", "67108864 of its 67108864");
      held.clear();
      assertThat(pending.getDouble(-1)).isEqualTo(4);

      // Each mask is an eighth of the array that it would keep alive while pending.
      for (int i = 0; i < 24; i++) {
        held.add(Nd.full(EIGHT_MIB, 1.0 * i).greater(11));
      }
      for (int i = 0; i < held.size(); i++) {
        assertThat(held.get(i).getBoolean(-1)).isEqualTo(i > 11);
      }
      held.clear();

      // These free nothing by being computed, and would not fit if they were.
      List<NdArray> inputs = Stream.generate(() -> Nd.ones(EIGHT_MIB)).limit(5).toList();
      for (int i = 0; i < 12; i++) {
        held.add(inputs.get(0).add(inputs.get(1)));
        assertThat(Nd.ones(EIGHT_MIB).getDouble(0)).isOne();
      }
      assertThat(held.get(0).add(inputs.get(4)).getDouble(0)).isEqualTo(3);
      DeviceStats stats = DEVICE.stats();
      assertThat(stats.peakBytes()).isEqualTo(64 * MIB);
      assertThat(stats.bytesInUse() + stats.bytesPooled()).isLessThanOrEqualTo(64 * MIB);
      System.out.println("capped");
    }
  }

  static final class Temporaries {
    private Temporaries() {}

    public static void main(String[] args) throws IOException {
      NdArray x = Nd.zeros(4 * MIB);
      long steps = Long.parseLong(args[0]) * 32;
      for (long i = 0; i < steps; i++) {
        x = x.add(1).eval();
      }
      assertThat(x.getDouble(-1)).isEqualTo(steps);
      assertThat(DEVICE.stats().peakBytes()).isLessThan(1024 * MIB);
      assertThat(resident("VmHWM")).isLessThan(1536 * MIB);
      System.out.println("bounded by " + resident("VmHWM") / MIB + " MiB");
    }
  }

  static final class Endurance {
    private static final int ROUNDS = 5;

    private Endurance() {}

    public static void main(String[] args) throws IOException, InterruptedException {
      int operations = Integer.parseInt(args[0]) / ROUNDS;
      int shapes = Integer.parseInt(args[1]) / ROUNDS;
      long[] resident = new long[ROUNDS];
      long[] built = new long[ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        operate(operations);
        for (int i = 0; i < shapes; i++) {
          useShape(i * ROUNDS + round);
        }
        Samples.assertAfterCollection(() -> DEVICE.stats().bytesInUse() == 0);
        resident[round] = resident("VmRSS") - DEVICE.stats().bytesPooled();
        built[round] = DEVICE.stats().kernelsBuilt();
      }
      assertThat(built[ROUNDS - 1]).isEqualTo(built[0]).isLessThan(20);
      assertThat(resident[ROUNDS - 1] - resident[1])
          .as(Arrays.toString(resident))
          .isLessThan(32 * MIB);
      assertThat(DEVICE.stats().bytesPooled()).isLessThan(768 * MIB);
      System.out.println("flat at " + Arrays.toString(resident));
    }

    private static void operate(int times) {
      NdArray x = Nd.zeros(16);
      for (int i = 0; i < times; i++) {
        x = x.add(1).eval();
      }
      assertThat(x.getDouble(-1)).isEqualTo(times);
    }

    private static void useShape(int number) {
      Shape shape = Shape.of(2 + number % 47, 2 + number / 47 % 47, 2 + number / (47 * 47));
      assertThat(Nd.ones(shape).add(1).sum().getDouble()).isEqualTo(2.0 * shape.size());
    }
  }
}
