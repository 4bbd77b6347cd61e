package org.ndcl.internal.memory;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.lang.ref.WeakReference;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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
  /** The name of each young collector's eden. */
  private static final Map<String, String> EDENS =
      Map.of(
          "G1 Young Generation", "G1 Eden Space",
          "PS Scavenge", "PS Eden Space",
          "Copy", "Eden Space");

  private static final int SMALL_FILLER_BYTES = 32 << 10;

  /** Keeps the compiler from removing the allocations. */
  @SuppressWarnings("UnusedVariable")
  private static volatile byte @Nullable [] filler;

  private final GarbageCollectorMXBean collector;
  private final MemoryPoolMXBean eden;

  /** Null unless the collector is G1. */
  private final @Nullable MemoryPoolMXBean g1Old = pool("G1 Old Gen");

  private final long regionBytes = g1Old == null ? 0 : VmOptions.value("G1HeapRegionSize");
  private final long markingPercent =
      g1Old == null ? 0 : VmOptions.value("InitiatingHeapOccupancyPercent");

  private YoungGeneration(GarbageCollectorMXBean collector, MemoryPoolMXBean eden) {
    this.collector = collector;
    this.eden = eden;
  }

  /** Null for any other collector. ZGC and Shenandoah collect on request without a long pause. */
  static @Nullable YoungGeneration find() {
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      String name = EDENS.get(collector.getName());
      MemoryPoolMXBean eden = name == null ? null : pool(name);
      if (eden != null) {
        return new YoungGeneration(collector, eden);
      }
    }
    return null;
  }

  /** The heap in use outside eden, which is about what a full collection would trace. */
  long survivingBytes() {
    return Math.max(0, Collector.heapInUse() - eden.getUsage().getUsed());
  }

  /** About how many bytes {@link #collect} would write now. */
  long fillerBytes() {
    long regions = humongousRegions();
    return regions > 0 ? regions * regionBytes / 2 : edenFree();
  }

  /** Returns false if no collection came. */
  boolean collect() {
    long count = collector.getCollectionCount();
    // The canary shows a full collection. It misses a young one that promotes it.
    WeakReference<Object> canary = new WeakReference<>(new Object());
    long regions = humongousRegions();
    try {
      for (long left = Runtime.getRuntime().maxMemory(); left > 0; ) {
        int bytes = regions-- > 0 ? (int) (regionBytes / 2) : SMALL_FILLER_BYTES;
        filler = new byte[bytes];
        filler = null;
        if (collector.getCollectionCount() != count || canary.refersTo(null)) {
          return true;
        }
        left -= bytes;
      }
      return false;
    } catch (OutOfMemoryError e) {
      // The application has filled the heap meanwhile, and the JVM has collected all that it can.
      return true;
    }
  }

  /**
   * How many regions take G1 past its threshold, or 0 if filling eden is cheaper or the heap would
   * have to grow. G1 does not react while it is marking, so eden must stay the way out.
   */
  private long humongousRegions() {
    if (g1Old == null || regionBytes == 0) {
      return 0;
    }
    long heap = Runtime.getRuntime().totalMemory();
    long gap = heap / 100 * markingPercent - g1Old.getUsage().getUsed();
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
