package org.ndcl.internal.ops;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.core.SvmSupport;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.backend.Counters;
import org.ndcl.internal.backend.KernelsOnly;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.opencl.Discovery;
import org.ndcl.internal.opencl.DriverlessRouter;

/**
 * The default device of a machine without a GPU, before the drivers have loaded. It will be a CPU
 * or {@code jvm}, and both run small work in the same Java loops on the heap. So it answers what
 * that work asks by itself, and loads the drivers for anything else, or once they would repay it.
 */
final class DeferredBackend implements Backend {
  /** Copying this much off the heap later takes a small part of the time to load the drivers. */
  private static final long MAX_HEAP_BYTES = 16 << 20;

  private static final int HEAP_PART = 32;

  private final AtomicLong heapLeft =
      new AtomicLong(Math.min(MAX_HEAP_BYTES, Runtime.getRuntime().maxMemory() / HEAP_PART));
  private final Supplier<Backend> finder;
  private final long jvmThreshold;
  private final Counters earlyCounters = new Counters();
  private volatile @Nullable Backend found;

  /** Null unless kernels may come to serve small work. */
  private final @Nullable DriverlessRouter router;

  DeferredBackend(Supplier<Backend> finder, long jvmThreshold) {
    this.finder = finder;
    this.jvmThreshold = jvmThreshold;
    this.router = DriverlessRouter.suitsDrivers() ? new DriverlessRouter(jvmThreshold) : null;
  }

  @Override
  public Backend resolve() {
    Backend known = found;
    return known != null ? known : find();
  }

  @Override
  public Backend resolveIfLoaded() {
    return Discovery.hasLoaded() ? resolve() : this;
  }

  private synchronized Backend find() {
    Backend known = found;
    if (known == null) {
      known = finder.get();
      known.counters().include(earlyCounters);
      if (router != null) {
        router.handOverTo(known);
      }
      found = known;
    }
    return known;
  }

  @Override
  public boolean supports(DType type) {
    return true;
  }

  @Override
  public boolean usesCpuSchedule() {
    return true;
  }

  @Override
  public boolean prefersJava(long elements) {
    return (elements < jvmThreshold && !KernelsOnly.isOpen()) || resolve().prefersJava(elements);
  }

  @Override
  public boolean tryClaimHeap(long bytes) {
    return bytes <= heapLeft.get()
        && prefersJava(0)
        && !Discovery.hasLoaded()
        && heapLeft.addAndGet(-bytes) >= 0;
  }

  @Override
  public Counters counters() {
    return earlyCounters;
  }

  @Override
  public String id() {
    return resolve().id();
  }

  @Override
  public String name() {
    return resolve().name();
  }

  @Override
  public DeviceType type() {
    return resolve().type();
  }

  @Override
  public SvmSupport svm() {
    return resolve().svm();
  }

  @Override
  public MemoryPool pool() {
    return resolve().pool();
  }

  @Override
  public Primitives primitives(long work) {
    return resolve().primitives(work);
  }

  @Override
  public Primitives hostPrimitives(long work) {
    Backend known = found;
    if (known != null) {
      return known.hostPrimitives(work);
    }
    return router != null ? router.hostPrimitives(work) : JvmBackend.LOOPS;
  }

  @Override
  public boolean stagesHeapMemory() {
    return router != null && prefersJava(0);
  }

  @Override
  public boolean buildsInBackground() {
    return resolve().buildsInBackground();
  }

  @Override
  public void awaitKernels() {
    resolve().awaitKernels();
  }

  @Override
  public Backend withOwnQueue() {
    return resolve().withOwnQueue();
  }

  @Override
  public void synchronize() {
    resolve().synchronize();
  }
}
