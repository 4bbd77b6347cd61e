package org.ndcl.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.ndcl.core.UsmType.DEVICE;
import static org.ndcl.core.UsmType.SHARED;

import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.UsmType;

@Tag("host")
class MemoryPoolTest {
  private static final long KIB = 1024;
  private static final long CAPACITY = 64 * KIB;

  /** A device that has less to give than it reports, as one that is shared does. */
  private static final class SmallDevice implements MemoryPool.Source {
    final AtomicLong allocated = new AtomicLong();
    long available = CAPACITY;
    Runnable duringAllocation = () -> {};

    @Override
    public long capacity() {
      return CAPACITY;
    }

    @Override
    public long largestBlock() {
      return CAPACITY / 2;
    }

    @Override
    public Block tryAllocate(long bytes, UsmType usmType) {
      duringAllocation.run();
      if (allocated.get() + bytes > available) {
        return null;
      }
      allocated.addAndGet(bytes);
      return (Block)
          Proxy.newProxyInstance(
              Block.class.getClassLoader(),
              new Class<?>[] {Block.class},
              (block, method, args) ->
                  method.getName().equals("free") ? allocated.addAndGet(-bytes) : (Object) true);
    }
  }

  /** Watches one array, and frees the memory in a list. */
  private record HoldingEvictor(List<Memory> held) implements Evictor {
    @Override
    public int watchedArrays() {
      return 1;
    }

    @Override
    public boolean evict() {
      boolean holdsAny = !held.isEmpty();
      held.forEach(Memory::close);
      held.clear();
      return holdsAny;
    }
  }

  private final SmallDevice device = new SmallDevice();
  private final MemoryPool pool = new MemoryPool("small", device);

  @Test
  void reusesABlockOnlyWithinItsClass() {
    Memory first = pool.allocate(4000, DEVICE);
    first.close();
    try (Memory otherType = pool.allocate(4000, SHARED);
        Memory similar = pool.allocate(4090, DEVICE)) {
      assertThat(otherType.block() == first.block()).isFalse();
      assertThat(similar.block() == first.block()).isTrue();
    }
  }

  @Test
  void keepsAtMostAQuarterOfTheDeviceIdle() {
    for (long size = KIB; size <= 16 * KIB; size += KIB) {
      pool.allocate(size, DEVICE).close();
      assertThat(device.allocated.get()).isEqualTo(pool.bytesPooled()).isBetween(size, 16 * KIB);
    }
    pool.close();
    assertThat(device.allocated).hasValue(0);
  }

  @Test
  void aFailedAllocationCollectsGarbageAndDrainsThePool() {
    device.available = 20 * KIB;
    pool.allocate(8 * KIB, DEVICE);
    pool.allocate(4 * KIB, DEVICE).close();
    try (Memory large = pool.allocate(20 * KIB, DEVICE)) {
      assertThat(device.allocated).hasValue(20 * KIB);
    }
  }

  @Test
  void aFailedAllocationEvictsThoughTheDeviceSeemsNearlyEmpty() {
    device.available = 20 * KIB;
    List<Memory> held = new ArrayList<>(List.of(pool.allocate(8 * KIB, DEVICE)));
    pool.evictor(() -> new HoldingEvictor(held));
    pool.allocate(20 * KIB, DEVICE).close();
    assertThat(held).isEmpty();
  }

  @Test
  void aFullDeviceRefusesWithTheSizesAndRecovers() {
    device.available = Long.MAX_VALUE;
    try (Memory one = pool.allocate(32 * KIB, DEVICE);
        Memory two = pool.allocate(32 * KIB, DEVICE)) {
      assertThatExceptionOfType(DeviceMemoryException.class)
          .isThrownBy(() -> pool.allocate(KIB, DEVICE))
          .withMessageContainingAll("1024 bytes on small", "65536 of its 65536");
    }
    pool.allocate(KIB, DEVICE).close();
    assertThat(pool.bytesInUse()).isZero();
  }

  @Test
  void anAllocationUnderWayCountsAgainstTheCapacity() {
    device.available = Long.MAX_VALUE;
    try (Memory half = pool.allocate(32 * KIB, DEVICE)) {
      device.duringAllocation =
          () -> {
            device.duringAllocation = () -> {};
            assertThatExceptionOfType(DeviceMemoryException.class)
                .isThrownBy(() -> pool.allocate(KIB, DEVICE));
          };
      pool.allocate(32 * KIB, DEVICE).close();
    }
    assertThat(pool.peakBytes()).isEqualTo(CAPACITY);
  }

  @Test
  void borrowedMemoryThatIsGarbageGoesBack() {
    AtomicLong out = new AtomicLong();
    for (int i = 0; i < 12; i++) {
      out.incrementAndGet();
      pool.adopt(HeapArray.of(DType.INT8, 1), 16 * KIB, out::decrementAndGet);
      assertThat(out.get()).isLessThanOrEqualTo(4);
    }
  }

  @Test
  void manySmallBlocksAreWorthACollection() {
    GcTrigger gcTrigger = new GcTrigger();
    for (int i = 0; i < 20_000; i++) {
      assertThat(i > 10_000 || !gcTrigger.claimCollection(1L << 40)).isTrue();
      gcTrigger.add(256);
    }
    assertThat(gcTrigger.claimCollection(1L << 40)).isTrue();
    assertThat(gcTrigger.claimCollection(1L << 40)).as("a second thread's claim").isFalse();
  }

  @Test
  void theLimitIsWrittenAsXmxIs() {
    assertThat(Stream.of("1000", "4k", "512m", "2G", "1t").map(MemoryLimit::parse))
        .containsExactly(1000L, 4096L, 512L << 20, 2L << 30, 1L << 40);
    for (String bad : List.of("", "0", "-1", "1.5g", "2gb", "m", "9999999999t")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> MemoryLimit.parse(bad))
          .withMessageContainingAll("-Dndcl.memoryLimit=" + bad, "512m");
    }
  }

  /** They leave one block free, since taking the last one always gives the evictor a turn. */
  @Test
  void scopesOfASteadySizeCauseNoMoreCollections() {
    device.available = Long.MAX_VALUE;
    pool.evictor(() -> new HoldingEvictor(new ArrayList<>()));
    long before = 0;
    for (int round = 0; round < 5; round++) {
      before = round == 1 ? Cleanup.collections() : before;
      Stream.generate(() -> pool.allocate(8 * KIB, DEVICE))
          .limit(7)
          .toList()
          .forEach(Memory::close);
    }
    assertThat(Cleanup.collections()).isEqualTo(before);
  }
}
