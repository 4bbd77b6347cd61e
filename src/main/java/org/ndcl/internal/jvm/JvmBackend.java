package org.ndcl.internal.jvm;

import java.util.concurrent.atomic.AtomicLong;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.core.SvmSupport;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Counters;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.memory.MemoryPool;

/** The backend of the {@code jvm} device. It has no queue: each primitive runs synchronously. */
public final class JvmBackend implements Backend {
  public static final JvmBackend INSTANCE =
      new JvmBackend("jvm", new MemoryPool("jvm", new OffHeapBlocks()), new Counters());

  /** The Java loops, which work on any device's addressable memory. */
  public static final Primitives LOOPS = new JvmPrimitives();

  private static final AtomicLong QUEUES = new AtomicLong();

  private final String id;
  private final MemoryPool pool;
  private final Counters counters;

  private JvmBackend(String id, MemoryPool pool, Counters counters) {
    this.id = id;
    this.pool = pool;
    this.counters = counters;
  }

  /** Temporary memory for the loops. A small piece is on the heap, which needs nothing loaded. */
  public static Memory scratch(DType type, long elements) {
    long bytes = elements * type.itemSize();
    return bytes <= HeapBlocks.MAX_BYTES
        ? HeapBlocks.allocate(type, (int) elements)
        : INSTANCE.pool.allocate(bytes, UsmType.HOST);
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String name() {
    return System.getProperty("java.vm.name") + " " + Runtime.version().feature();
  }

  @Override
  public DeviceType type() {
    return DeviceType.JVM;
  }

  @Override
  public SvmSupport svm() {
    return SvmSupport.NONE;
  }

  @Override
  public boolean supports(DType type) {
    return true;
  }

  @Override
  public MemoryPool pool() {
    return pool;
  }

  @Override
  public Counters counters() {
    return counters;
  }

  @Override
  public Primitives primitives(long work) {
    return LOOPS;
  }

  @Override
  public Primitives hostPrimitives(long work) {
    return LOOPS;
  }

  @Override
  public boolean stagesHeapMemory() {
    return true;
  }

  @Override
  public boolean buildsInBackground() {
    return false;
  }

  @Override
  public void awaitKernels() {}

  @Override
  public boolean usesCpuSchedule() {
    return true;
  }

  @Override
  public boolean prefersJava(long elements) {
    return true;
  }

  /** Nothing waits here anyway, but a program must meet the same errors as on other devices. */
  @Override
  public Backend withOwnQueue() {
    return new JvmBackend("jvm@" + QUEUES.incrementAndGet(), pool, counters);
  }

  @Override
  public Backend original() {
    return INSTANCE;
  }

  @Override
  public void synchronize() {}
}
