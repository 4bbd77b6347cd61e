package org.ndcl.internal.opencl.runtime;

import java.lang.System.Logger.Level;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.ndcl.internal.backend.Counters;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.util.Memoized;

/** An LRU cache of one device's built programs, keyed by all of their generated source. */
public final class KernelCache {
  private static final int CAPACITY = 1024;

  private final Supplier<CommandQueue> queue;
  private final ProgramBuilds builds;
  private final Counters counters;
  private final String deviceName;
  private final Map<String, Memoized<Kernel>> kernels = new LinkedHashMap<>(16, 0.75f, true);

  public KernelCache(Supplier<CommandQueue> queue, DeviceInfo info, Counters counters) {
    this.builds = new ProgramBuilds(queue, info, BinaryCache.forDevice(info));
    this.queue = queue;
    this.counters = counters;
    this.deviceName = info.name();
  }

  /** Returns the built program. A build blocks only the threads that want the same one. */
  Kernel get(KernelSource source) {
    Memoized<Kernel> entry;
    synchronized (kernels) {
      entry = kernels.computeIfAbsent(source.key(), key -> new Memoized<>(() -> build(source)));
      if (kernels.size() > CAPACITY) {
        kernels.remove(kernels.keySet().iterator().next());
      }
    }
    return entry.get();
  }

  private Kernel build(KernelSource source) {
    Kernel kernel = Kernel.of(queue.get(), ExitGuard.around(() -> builds.build(source)));
    counters.countBuild();
    System.getLogger("org.ndcl.kernels")
        .log(Level.TRACE, () -> "built for " + deviceName + ":\n" + source.text(false, false));
    return kernel;
  }
}
