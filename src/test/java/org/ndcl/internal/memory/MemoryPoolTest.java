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
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.UsmType;

@Tag("host")
class MemoryPoolTest {
  private static final long KIB = 1024;
  private static final long CAPACITY = 64 * KIB;
  private static final Collector.Cost COST = new Collector.Cost(10_000_000, 0);

  /** A device that has less to give than it reports, as one that is shared does. */
  private static final class SmallDevice implements MemoryPool.Source {
    final AtomicLong allocated = new AtomicLong();
    long available = CAPACITY;
    Runnable duringAllocation = () -> {};
    @Nullable HostBudget host;

    @Override
    public @Nullable HostBudget hostBudget() {
      return host;
    }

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
                  method.getName().equals("free")
                      ? allocated.addAndGet(-bytes)
                      : (Object) method.getName().equals("isReusable"));
    }
  }

  /** Frees the memory in a list. */
  private record HoldingEvictor(List<Memory> held) implements Evictor {
    @Override
    public boolean evict(boolean isFull) {
      boolean holdsAny = !held.isEmpty();
      held.forEach(Memory::close);
      held.clear();
      return holdsAny;
    }

    @Override
    public long surplusBytes() {
      return 0;
    }
  }

  /** Stands for results that other threads are busy with. */
  private record BusyEvictor(long surplusBytes) implements Evictor {
    @Override
    public boolean evict(boolean isFull) {
      return false;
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
    GcTrigger gcTrigger = new GcTrigger(0);
    for (int i = 0; i < 20_000; i++) {
      assertThat(i > 10_000 || !gcTrigger.isRequired(0, 1L << 40, COST)).isTrue();
      gcTrigger.add(256);
    }
    assertThat(gcTrigger.isRequired(0, 1L << 40, COST)).isTrue();
  }

  @Test
  void aCollectionIsWorthwhileOnceFreshPagesHaveCostAsMuchOrMuchTimeHasPassed() {
    GcTrigger gcTrigger = new GcTrigger(0);
    long muchLater = 100 * COST.nanos();
    gcTrigger.add(GcTrigger.MIN_GROWTH - 1);
    assertThat(gcTrigger.isWorthwhile(COST, muchLater)).isFalse();
    gcTrigger.add(1);
    assertThat(gcTrigger.isWorthwhile(COST, muchLater)).isTrue();
    assertThat(gcTrigger.isWorthwhile(COST, COST.nanos())).isFalse();
    gcTrigger.countFresh(GcTrigger.MIN_GROWTH);
    assertThat(gcTrigger.isWorthwhile(COST, COST.nanos())).isTrue();
    gcTrigger.collected(false, 0, COST.nanos());
    assertThat(gcTrigger.isWorthwhile(COST, muchLater)).as("if all survived").isFalse();
  }

  @Test
  void aFullDeviceLendsNoMoreThanPendingResultsHoldInSurplus() {
    device.available = Long.MAX_VALUE;
    pool.evictor(() -> new BusyEvictor(8 * KIB));
    Memory input = pool.allocate(32 * KIB, DEVICE);
    try (Memory other = pool.allocate(32 * KIB, DEVICE);
        Memory result = pool.allocate(8 * KIB, DEVICE)) {
      assertThatExceptionOfType(DeviceMemoryException.class)
          .isThrownBy(() -> pool.allocate(KIB, DEVICE));
      assertThat(pool.bytesFree()).isEqualTo(-8 * KIB);
      input.close();
      assertThat(pool.bytesInUse()).isEqualTo(40 * KIB);
      assertThat(device.allocated.get()).isLessThanOrEqualTo(CAPACITY);
    }
    assertThat(pool.bytesFree()).isEqualTo(CAPACITY);
  }

  @Test
  void garbageAndIdleBlocksOfAllPoolsLeaveTheJvmItsShareOfTheHost() {
    HostBudget host = new HostBudget(CAPACITY, () -> 40 * KIB);
    device.host = host;
    MemoryPool other = new MemoryPool("other", device);
    List.of(other.allocate(8 * KIB, DEVICE), other.allocate(8 * KIB, DEVICE))
        .forEach(Memory::close);
    assertThat(other.bytesPooled()).isEqualTo(16 * KIB);
    device.duringAllocation = () -> assertThat(device.allocated.get()).isLessThan(22 * KIB);
    try (Memory live = pool.allocate(10 * KIB, DEVICE)) {
      for (int i = 0; i < 12; i++) {
        pool.allocate(2 * KIB, DEVICE);
      }
    }
    assertThat(other.bytesPooled()).isLessThan(16 * KIB);
  }

  @Test
  void liveArraysMayTakeTheJvmsShare() {
    device.host = new HostBudget(CAPACITY, () -> CAPACITY);
    try (Memory one = pool.allocate(32 * KIB, DEVICE);
        Memory two = pool.allocate(32 * KIB, DEVICE)) {
      assertThat(pool.bytesInUse()).isEqualTo(CAPACITY);
    }
  }

  @Test
  void whereMemoryIsPlentifulABlockServesARequestOfOverHalfItsSize() {
    device.host = new HostBudget(1L << 30, () -> 0);
    Memory first = pool.allocate(8 * KIB, DEVICE);
    first.close();
    try (Memory half = pool.allocate(4 * KIB, DEVICE);
        Memory more = pool.allocate(5 * KIB, DEVICE)) {
      assertThat(half.block() == first.block()).isFalse();
      assertThat(more.block() == first.block()).isTrue();
      assertThat(pool.bytesInUse()).isEqualTo(12 * KIB);
    }
  }

  @Test
  void aBlockThatIsNotReusedGoesBackThoughThePoolIsBusy() {
    pool.allocate(8 * KIB, DEVICE).close();
    for (int i = 0; i <= Housekeeper.IDLE_TICKS; i++) {
      pool.allocate(KIB, DEVICE).close();
      pool.tick();
    }
    assertThat(device.allocated).hasValue(KIB);
    for (int i = 0; i < Housekeeper.IDLE_TICKS; i++) {
      pool.tick();
    }
    assertThat(device.allocated).hasValue(0);
  }

  @Test
  void aWeakCacheSurvivesACollectionOnlyWhileItIsPinned() {
    Memory table = pool.allocate(KIB, DEVICE);
    WeakCaches.add(table);
    List<Object> pinned = WeakCaches.pin();
    table = null;
    pool.collect();
    assertThat(pool.bytesInUse()).isEqualTo(KIB);
    pinned.clear();
    pool.collect();
    assertThat(pool.bytesInUse()).isZero();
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

  @Test
  void scopesOfASteadySizeCauseNoMoreCollections() {
    device.available = Long.MAX_VALUE;
    pool.evictor(() -> new HoldingEvictor(new ArrayList<>()));
    long before = 0;
    for (int round = 0; round < 5; round++) {
      before = round == 1 ? pool.collections() : before;
      Stream.generate(() -> pool.allocate(8 * KIB, DEVICE))
          .limit(8)
          .toList()
          .forEach(Memory::close);
    }
    assertThat(pool.collections()).isEqualTo(before);
  }
}
