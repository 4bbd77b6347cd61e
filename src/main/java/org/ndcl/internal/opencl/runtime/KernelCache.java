package org.ndcl.internal.opencl.runtime;

import java.lang.System.Logger.Level;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
import org.ndcl.internal.backend.Counters;
import org.ndcl.internal.opencl.direct.WorkGroupFunctions;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.util.Memoized;

/** An LRU cache of one device's built programs, keyed by all of their generated source. */
public final class KernelCache {
  private static final int CAPACITY = 1024;

  private final Supplier<CommandQueue> queue;
  private final ProgramBuilds builds;
  private final Counters counters;
  private final String deviceName;
  private final boolean isCalledDirectly;
  private final Map<KernelSource.Key, Entry> kernels = new ConcurrentHashMap<>();

  /** Counts the entries that were added. It dates each use, so that a look-up needs no lock. */
  private volatile long clock;

  public KernelCache(Supplier<CommandQueue> queue, DeviceInfo info, Counters counters) {
    this.builds = new ProgramBuilds(queue, info, BinaryCache.forDevice(info));
    this.queue = queue;
    this.counters = counters;
    this.deviceName = info.name();
    this.isCalledDirectly =
        Settings.directCalls() != Settings.Frequency.NEVER
            && info.isCpuOf(DeviceInfo.POCL)
            && WorkGroupFunctions.areKnownFor(info.driverVersion());
  }

  /** Whether {@link DirectCalls} can run this device's kernels. */
  boolean allowsDirectCalls() {
    return isCalledDirectly;
  }

  /**
   * Returns the built program, or throws {@link BuildException}. A build blocks only the threads
   * that want the same one.
   */
  Kernel get(KernelSource source) {
    Entry entry = use(source);
    return (entry != null ? entry : add(source)).get();
  }

  /** The program, or null unless it is built. This never waits for a build. */
  @Nullable Kernel ifBuilt(KernelSource source) {
    Entry entry = use(source);
    return entry == null ? null : entry.kernel.ifMade();
  }

  private @Nullable Entry use(KernelSource source) {
    Entry entry = kernels.get(source.key());
    if (entry != null && entry.lastUse != clock) {
      entry.lastUse = clock;
    }
    return entry;
  }

  private synchronized Entry add(KernelSource source) {
    if (kernels.size() >= CAPACITY) {
      Comparator<Entry> byUse = Comparator.comparingLong(entry -> entry.lastUse);
      kernels.values().remove(Collections.min(kernels.values(), byUse));
    }
    Entry entry = kernels.computeIfAbsent(source.key(), key -> new Entry(source));
    entry.lastUse = clock + 1;
    clock = entry.lastUse + 1;
    return entry;
  }

  /** Whether the program is in the disk cache, and so most likely quick to load. */
  boolean needsNoCompiler(KernelSource source) {
    return builds.isOnDisk(source);
  }

  private Kernel build(KernelSource source) {
    Kernel kernel =
        Kernel.of(
            queue.get().context(), ExitGuard.around(() -> builds.build(source)), isCalledDirectly);
    counters.countBuild();
    System.getLogger("org.ndcl.kernels")
        .log(Level.TRACE, () -> "built for " + deviceName + ":\n" + source.text(false));
    return kernel;
  }

  /** A failed build is tried again at the next use, unless the compiler has rejected the source. */
  private final class Entry {
    private final Memoized<Kernel> kernel;
    private volatile ProgramBuilds.@Nullable Refusal refusal;
    private volatile long lastUse;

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
