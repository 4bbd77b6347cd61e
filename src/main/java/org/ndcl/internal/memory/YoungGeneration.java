package org.ndcl.internal.memory;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.util.Parallel;

/**
 * The young generation of G1, Parallel or Serial. Java has no call that collects it, so this
 * allocates filler arrays until the JVM does. Each is garbage at once, so they cannot exhaust the
 * heap.
 *
 * <p>Filling eden works for all three. G1 has a cheaper way: it also collects when humongous arrays
 * take the old generation past its threshold for marking, frees them in that pause, and then calls
 * the marking off. An array of just over half a region counts as a whole one.
 */
final class YoungGeneration {
  /** The names of an eden and of its old generation. */
  private record Spaces(String eden, String old) {}

  private static final String G1 = "G1 Young Generation";

  /** By the name of the young collector. */
  private static final Map<String, Spaces> SPACES =
      Map.of(
          G1,
          new Spaces("G1 Eden Space", "G1 Old Gen"),
          "PS Scavenge",
          new Spaces("PS Eden Space", "PS Old Gen"),
          "Copy",
          new Spaces("Eden Space", "Tenured Gen"));

  private static final int SMALL_FILLER_BYTES = 32 << 10;

  /** One core cannot use the memory's bandwidth, and a few can. */
  private static final int MAX_THREADS = 4;

  /** Keeps the compiler from removing the allocations. */
  @SuppressWarnings("UnusedVariable")
  private static volatile byte @Nullable [] filler;

  private final GarbageCollectorMXBean collector;
  private final MemoryPoolMXBean eden;
  private final MemoryPoolMXBean old;

  // Both are 0 unless the collector is G1.
  private final long regionBytes;
  private final long markingPercent;

  private YoungGeneration(
      GarbageCollectorMXBean collector, MemoryPoolMXBean eden, MemoryPoolMXBean old) {
    this.collector = collector;
    this.eden = eden;
    this.old = old;
    boolean isG1 = collector.getName().equals(G1);
    this.regionBytes = isG1 ? VmOptions.value("G1HeapRegionSize") : 0;
    this.markingPercent = isG1 ? VmOptions.value("InitiatingHeapOccupancyPercent") : 0;
  }

  /** Null for any other collector. ZGC and Shenandoah collect on request without a long pause. */
  static @Nullable YoungGeneration find() {
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      Spaces spaces = SPACES.get(collector.getName());
      MemoryPoolMXBean eden = spaces == null ? null : pool(spaces.eden);
      MemoryPoolMXBean old = spaces == null ? null : pool(spaces.old);
      if (eden != null && old != null) {
        return new YoungGeneration(collector, eden, old);
      }
    }
    return null;
  }

  /** The heap in use outside eden, which is about what a full collection would trace. */
  long survivingBytes() {
    return Math.max(0, Collector.heapInUse() - eden.getUsage().getUsed());
  }

  /**
   * Whether the old generation could take all survivors with room to spare. If not, the heap is
   * short of memory, and should get no filler.
   */
  boolean hasRoom() {
    long max = old.getUsage().getMax();
    return survivingBytes() < max - max / 8;
  }

  /** About how many bytes {@link #collect} would write now. */
  long fillerBytes() {
    long regions = humongousRegions();
    return regions > 0 ? regions * regionBytes / 2 : edenFree();
  }

  /** Returns false if no collection came. */
  boolean collect() {
    Filling filling = new Filling();
    int threads = Math.min(Parallel.THREADS, MAX_THREADS);
    Parallel.forShares(threads, threads, filling);
    return filling.hasCollected();
  }

  /** Allocates filler, on each thread that runs it, until the next collection. */
  private final class Filling implements Parallel.Share {
    private final long count = collector.getCollectionCount();

    /** Shows a full collection. It misses a young one that promotes it. */
    private final WeakReference<Object> canary = new WeakReference<>(new Object());

    private final AtomicLong regionsLeft = new AtomicLong(humongousRegions());

    boolean hasCollected() {
      return collector.getCollectionCount() != count || canary.refersTo(null);
    }

    @Override
    public void run(int share) {
      try {
        for (long left = Runtime.getRuntime().maxMemory(); left > 0 && !hasCollected(); ) {
          int bytes =
              regionsLeft.getAndDecrement() > 0 ? (int) (regionBytes / 2) : SMALL_FILLER_BYTES;
          filler = new byte[bytes];
          filler = null;
          left -= bytes;
        }
      } catch (OutOfMemoryError e) {
        // The application has filled the heap meanwhile, and the JVM has collected all that it can.
      }
    }
  }

  /**
   * How many regions take G1 past its threshold, or 0 if filling eden is cheaper or the heap would
   * have to grow. G1 does not react while it is marking, so eden must stay the way out.
   */
  private long humongousRegions() {
    if (regionBytes == 0) {
      return 0;
    }
    long heap = Runtime.getRuntime().totalMemory();
    long gap = heap / 100 * markingPercent - old.getUsage().getUsed();
    long regions = Math.max(0, gap) / regionBytes + 2;
    long bytes = regions * regionBytes;
    return bytes / 2 < edenFree() && Collector.heapInUse() + bytes < heap - heap / 8 ? regions : 0;
  }

  private long edenFree() {
    MemoryUsage usage = eden.getUsage();
    return usage.getCommitted() - usage.getUsed();
  }

  private static @Nullable MemoryPoolMXBean pool(String name) {
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      if (pool.getName().equals(name)) {
        return pool;
      }
    }
    return null;
  }
}
