package org.ndcl.internal.opencl.runtime;

import java.lang.System.Logger.Level;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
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
  private final Map<String, Entry> kernels = new LinkedHashMap<>(16, 0.75f, true);

  public KernelCache(Supplier<CommandQueue> queue, DeviceInfo info, Counters counters) {
    this.builds = new ProgramBuilds(queue, info, BinaryCache.forDevice(info));
    this.queue = queue;
    this.counters = counters;
    this.deviceName = info.name();
  }

  /**
   * Returns the built program, or throws {@link BuildException}. A build blocks only the threads
   * that want the same one.
   */
  Kernel get(KernelSource source) {
    Entry entry;
    synchronized (kernels) {
      entry = kernels.computeIfAbsent(source.key(), key -> new Entry(source));
      if (kernels.size() > CAPACITY) {
        kernels.remove(kernels.keySet().iterator().next());
      }
    }
    return entry.get();
  }

  /** The program, or null unless it is built. This never waits for a build. */
  @Nullable Kernel ifBuilt(KernelSource source) {
    String key = source.key();
    Entry entry;
    synchronized (kernels) {
      entry = kernels.get(key);
    }
    return entry == null ? null : entry.kernel.ifMade();
  }

  /** Whether the program is in the disk cache, and so most likely quick to load. */
  boolean needsNoCompiler(KernelSource source) {
    return builds.isOnDisk(source);
  }

  private Kernel build(KernelSource source) {
    Kernel kernel = Kernel.of(queue.get(), ExitGuard.around(() -> builds.build(source)));
    counters.countBuild();
    System.getLogger("org.ndcl.kernels")
        .log(Level.TRACE, () -> "built for " + deviceName + ":\n" + source.text(false));
    return kernel;
  }

  /** A failed build is tried again at the next use, unless the compiler has rejected the source. */
  private final class Entry {
    private final Memoized<Kernel> kernel;
    private volatile ProgramBuilds.@Nullable Refusal refusal;

    Entry(KernelSource source) {
      this.kernel = new Memoized<>(() -> build(source));
    }

    Kernel get() {
      DeviceException failure = refusal;
      if (failure == null) {
        try {
          return kernel.get();
        } catch (DeviceException e) {
          refusal = e instanceof ProgramBuilds.Refusal lasting ? lasting : null;
          failure = e;
        }
      }
      throw new BuildException(failure);
    }
  }
}
