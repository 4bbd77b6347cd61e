package org.ndcl.internal.memory;

import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.util.Warnings;

/**
 * Has the JVM collect garbage, and returns once the {@link Cleanup}s that fell due have run. Most
 * arrays die young, so a young collection finds them, and it hardly stops the other threads.
 */
final class Collector {
  /**
   * What a cheap collection costs.
   *
   * @param nanos the time that it takes its caller
   * @param bytes the heap that it traces or fills
   */
  record Cost(long nanos, long bytes) {}

  /** With more objects than this, a full collection is a pause that a server notices. */
  private static final long SMALL_HEAP = 48L << 20;

  /** Tracing a byte of objects takes as long as writing this many bytes of filler. */
  private static final int FILLER_PER_TRACED_BYTE = 4;

  /** The caller may take this many times as long, to spare all other threads such a pause. */
  private static final int PAUSE_WEIGHT = 4;

  // A full collection's usual cost, which stands in until one has been timed.
  private static final long FIXED_NANOS = 4_000_000;
  private static final int TRACED_BYTES_PER_NANO = 2;

  private static volatile @Nullable Cost lastCost;

  /** Loads the management classes at first use. */
  private static final class Heap {
    static final @Nullable YoungGeneration YOUNG = YoungGeneration.find();
  }

  private Collector() {}

  /** Null unless young collections can be brought on. The first call is slow. */
  static @Nullable YoungGeneration youngGeneration() {
    return Heap.YOUNG;
  }

  /** That of the last cheap collection, or an estimate. */
  static Cost cost() {
    Cost known = lastCost;
    if (known != null) {
      return known;
    }
    long heap = heapInUse();
    return new Cost(FIXED_NANOS + heap / TRACED_BYTES_PER_NANO, heap);
  }

  /**
   * Collects the young generation, or the whole heap if that is cheaper or the only way. Returns
   * whether it was the whole heap.
   */
  static boolean collectCheaply() {
    long exportsEnded = Cleanup.exportsEnded();
    boolean wasFull = collectCheaplyOnce();
    return Cleanup.exportsEnded() == exportsEnded ? wasFull : collectCheaplyOnce() && wasFull;
  }

  /** As {@link #collectCheaply}, but a small heap is collected whole, which also shrinks it. */
  static boolean collectAtLeisure() {
    YoungGeneration young = youngGeneration();
    if (young != null && young.survivingBytes() > SMALL_HEAP) {
      return collectCheaply();
    }
    collectFully();
    return true;
  }

  static void collectFully() {
    long exportsEnded = Cleanup.exportsEnded();
    collectHeap();
    Cleanup.runDue();
    if (Cleanup.exportsEnded() != exportsEnded) {
      collectHeap();
      Cleanup.runDue();
    }
  }

  static long heapInUse() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.totalMemory() - runtime.freeMemory();
  }

  private static boolean collectCheaplyOnce() {
    YoungGeneration young = youngGeneration();
    long filler = young == null ? 0 : young.fillerBytes();
    long start = System.nanoTime();
    boolean isFull = young == null || !prefersYoung(young, filler) || !young.collect();
    if (isFull) {
      collectHeap();
    }
    lastCost = new Cost(System.nanoTime() - start, isFull ? heapInUse() : filler);
    Cleanup.runDue();
    return isFull;
  }

  private static boolean prefersYoung(YoungGeneration young, long fillerBytes) {
    long surviving = young.survivingBytes();
    long weight = surviving > SMALL_HEAP ? PAUSE_WEIGHT : 1;
    return young.hasRoom() && fillerBytes < weight * FILLER_PER_TRACED_BYTE * surviving;
  }

  private static void collectHeap() {
    WeakReference<Object> canary = new WeakReference<>(new Object());
    System.gc();
    if (!canary.refersTo(null)) {
      collectDespiteTheFlag();
    }
  }

  /**
   * Collects as {@code jcmd GC.run} does. Under {@code -XX:+DisableExplicitGC} a heap that hardly
   * fills would never be collected, and the device would run out. The flag does not disable this
   * command.
   */
  private static void collectDespiteTheFlag() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcRun", null, null);
    } catch (JMException e) {
      Warnings.once(
          "collections",
          "this JVM does not collect on request, so unreachable arrays may fill their device; free them with a Scope or release()");
    }
  }
}
