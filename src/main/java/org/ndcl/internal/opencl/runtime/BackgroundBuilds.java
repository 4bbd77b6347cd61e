package org.ndcl.internal.opencl.runtime;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.util.Threads;

/**
 * Builds one device's missing kernels, as {@link BuildPolicy} finds them due. Its thread lives only
 * while one is.
 */
public final class BackgroundBuilds {
  private final KernelCache kernels;
  private final Consumer<RuntimeException> onFailure;
  private final AtomicInteger idleLaunches = new AtomicInteger();
  private final AtomicInteger generation = new AtomicInteger();

  // This object's monitor guards both.
  private final BuildPolicy<List<Launch>> policy;
  private boolean hasThread;

  public BackgroundBuilds(KernelCache kernels, Consumer<RuntimeException> onFailure) {
    this.kernels = kernels;
    this.onFailure = onFailure;
    this.policy = new BuildPolicy<>(launches -> kernels.needsNoCompiler(launches.get(0).source()));
  }

  /** Counts the builds that have ended, so that work which missed its kernel can look again. */
  public int generation() {
    return generation.get();
  }

  /** Notes that Java loops have taken this much longer than a missing kernel would have. */
  public synchronized void record(NotBuiltException missing, long nanos) {
    List<Launch> launches = missing.launches();
    Launch first = launches.get(0);
    if (policy.record(List.of(first.source().key(), first.variant()), launches, nanos)
        && !hasThread) {
      // If there is no room for a thread, the kernel's next miss tries again.
      hasThread = Threads.tryStartDaemon("ndcl-build", this::buildWhileDue, 0);
    }
  }

  /** Whether a first launch is being compiled, during which PoCL starts no other kernel. */
  public boolean holdsUpKernels() {
    return idleLaunches.get() > 0;
  }

  /** Loads the kernels on this thread if that needs no compiler, and returns whether it has. */
  public boolean loadIfOnDisk(NotBuiltException missing) {
    return kernels.needsNoCompiler(missing.launches().get(0).source()) && build(missing.launches());
  }

  /** Builds, on this thread, every kernel that has been missed, whether or not it is due. */
  public void buildAll() {
    List<Object> keys;
    synchronized (this) {
      keys = policy.keys();
    }
    keys.forEach(key -> ExitGuard.unlessExiting(() -> build(key)));
  }

  private void buildWhileDue() {
    try {
      for (Object key = takeDue(); key != null; key = takeDue()) {
        Object due = key;
        if (!ExitGuard.unlessExiting(() -> build(due))) {
          return;
        }
      }
    } catch (Error e) {
      synchronized (this) {
        hasThread = false;
      }
      throw e;
    }
  }

  private synchronized @Nullable Object takeDue() {
    Object key = policy.takeDue();
    hasThread = key != null;
    return key;
  }

  /** The account stays open during the build, so that {@link #buildAll} waits for that too. */
  private void build(Object key) {
    List<Launch> launches;
    synchronized (this) {
      launches = policy.kernel(key);
    }
    try {
      if (launches != null) {
        build(launches);
      }
    } finally {
      synchronized (this) {
        policy.forget(key);
      }
    }
  }

  /** Builds the kernels on this thread, or throws. */
  public void buildNow(NotBuiltException missing) {
    makeReady(missing.launches());
  }

  private boolean build(List<Launch> launches) {
    try {
      makeReady(launches);
      return true;
    } catch (RuntimeException e) {
      onFailure.accept(e);
      return false;
    }
  }

  private void makeReady(List<Launch> launches) {
    Kernel kernel = kernels.get(launches.get(0).source());
    idleLaunches.incrementAndGet();
    try {
      launches.forEach(kernel::makeReady);
    } finally {
      idleLaunches.decrementAndGet();
      generation.incrementAndGet();
    }
  }
}
