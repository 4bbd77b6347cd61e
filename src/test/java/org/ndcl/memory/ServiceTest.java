package org.ndcl.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Shape;
import org.ndcl.support.ForkedJvm;

/** What ndcl costs the application around it: pauses, memory and threads. */
@Tag("large")
class ServiceTest {
  private static final long MIB = 1 << 20;
  private static final Device DEVICE = Device.defaultDevice();

  @Tag("host")
  @ParameterizedTest
  @ValueSource(strings = {"-XX:+UseG1GC", "-XX:+UseParallelGC", "-XX:+UseSerialGC"})
  void temporariesCauseNoFullCollectionOfALargeHeap(String collector) {
    List<String> flags = List.of(collector, "-Xms256m", "-Xmx256m", "-XX:+DisableExplicitGC");
    assertThat(ForkedJvm.run(BesideObjects.class, flags)).contains("all freed");
  }

  @Tag("host")
  @Test
  void fillerNeverExhaustsAHeapThatIsAlmostFull() {
    List<String> flags = List.of("-XX:+UseG1GC", "-Xmx64m", "-XX:+ExitOnOutOfMemoryError");
    assertThat(ForkedJvm.run(FillingHeap.class, flags)).contains("7000 objects");
  }

  @Tag("host")
  @Test
  void garbageLeavesTheJvmItsShareOfADescribedLimit() {
    assertThat(ForkedJvm.run(InAContainer.class, List.of("-XX:MaxRAM=1g", "-Xmx640m")))
        .contains("within the limit");
  }

  @Tag("full-opencl")
  @Test
  void memoryAndThreadsGoWhenIdleAndComeBackForWork() {
    assertThat(ForkedJvm.run(Idle.class, List.of("-Dndcl.idleMillis=50"))).contains("at rest");
  }

  /** An array whose pages are never touched, which keeps these programs quick. */
  private static NdArray eightMib() {
    return Nd.empty(MIB);
  }

  static final class BesideObjects {
    private static final Set<String> FULL_COLLECTORS =
        Set.of("G1 Old Generation", "PS MarkSweep", "MarkSweepCompact");

    private BesideObjects() {}

    public static void main(String[] args) {
      List<byte[]> objects = Stream.generate(() -> new byte[1 << 16]).limit(1000).toList();
      NdArray kept = eightMib();
      long before = fullCollections();
      for (int i = 0; i < 400; i++) {
        eightMib();
      }
      assertThat(fullCollections()).isEqualTo(before);
      assertThat(DEVICE.stats().peakBytes()).isLessThan(1024 * MIB);

      // These are promoted before they die, so only a full collection finds them.
      List<NdArray> old = new ArrayList<>();
      for (int round = 0; round < 8; round++) {
        old.clear();
        Stream.generate(ServiceTest::eightMib).limit(25).forEach(old::add);
        promoteSurvivors();
      }
      assertThat(DEVICE.stats().peakBytes()).isLessThan(1280 * MIB);
      assertThat(objects.size() + old.size() + kept.size()).isEqualTo(1025 + MIB);
      System.out.println("all freed");
    }

    /** Fills the survivor space, and then eden. */
    private static void promoteSurvivors() {
      byte[][] recent = new byte[512][];
      for (int i = 0; i < 3000; i++) {
        recent[i % recent.length] = new byte[1 << 16];
      }
    }

    private static long fullCollections() {
      return ManagementFactory.getGarbageCollectorMXBeans().stream()
          .filter(collector -> FULL_COLLECTORS.contains(collector.getName()))
          .mapToLong(GarbageCollectorMXBean::getCollectionCount)
          .reduce(Long::sum)
          .orElseThrow();
    }
  }

  static final class FillingHeap {
    private FillingHeap() {}

    public static void main(String[] args) {
      List<byte[]> objects = new ArrayList<>();
      while (objects.size() < 7000) {
        objects.add(new byte[8000]);
        if (objects.size() % 10 == 0) {
          eightMib();
        }
      }
      System.out.println(objects.size() + " objects");
    }
  }

  static final class InAContainer {
    private InAContainer() {}

    public static void main(String[] args) {
      for (int i = 0; i < 400; i++) {
        eightMib();
        assertThat(DEVICE.stats().bytesInUse() + DEVICE.stats().bytesPooled()).isLessThan(96 * MIB);
      }
      System.out.println("within the limit");
    }
  }

  static final class Idle {
    private Idle() {}

    public static void main(String[] args) throws InterruptedException {
      List<NdArray> held = new ArrayList<>(List.of(Nd.full(Shape.of(MIB), 2.0).eval()));
      Nd.empty(4 * MIB);
      await(() -> bytesHeld() == 8 * MIB && !hasThreads());
      assertThat(held.get(0).getDouble(-1)).isEqualTo(2);

      // An array that dies after the threads have ended is still freed.
      held.clear();
      System.gc();
      await(() -> bytesHeld() == 0 && !hasThreads());

      eightMib().release();
      await(() -> bytesHeld() == 0 && !hasThreads());
      System.out.println("at rest");
    }

    private static long bytesHeld() {
      return DEVICE.stats().bytesInUse() + DEVICE.stats().bytesPooled();
    }

    private static boolean hasThreads() {
      return Thread.getAllStackTraces().keySet().stream()
          .anyMatch(thread -> thread.getName().startsWith("ndcl-"));
    }

    private static void await(BooleanSupplier condition) throws InterruptedException {
      for (int attempt = 0; attempt < 1000 && !condition.getAsBoolean(); attempt++) {
        Thread.sleep(20);
      }
      assertThat(condition.getAsBoolean()).as("%s", DEVICE.stats()).isTrue();
    }
  }
}
