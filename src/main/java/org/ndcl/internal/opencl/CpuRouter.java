package org.ndcl.internal.opencl;

import org.ndcl.core.DeviceMemoryException;
import org.ndcl.internal.backend.Bands;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.opencl.direct.Footprint;
import org.ndcl.internal.opencl.kernels.OpenClPrimitives;
import org.ndcl.internal.opencl.runtime.BackgroundBuilds;
import org.ndcl.internal.opencl.runtime.BuildException;
import org.ndcl.internal.opencl.runtime.CannotLaunchException;
import org.ndcl.internal.opencl.runtime.DirectCalls;
import org.ndcl.internal.opencl.runtime.Launcher;
import org.ndcl.internal.opencl.runtime.NotBuiltException;
import org.ndcl.internal.opencl.runtime.Settings;
import org.ndcl.internal.util.Parallel;
import org.ndcl.internal.util.Warnings;

/**
 * Routes the jobs of a CPU device whose kernels give the same bits as Java loops. A job runs as
 * Java loops, as {@link DirectCalls} of its kernels, or, where the driver allows none, on the
 * queue. While its kernel is missing it runs in Java, and {@link BackgroundBuilds} hears what that
 * has lost. So does, with one warning, a job whose kernel cannot be built.
 */
final class CpuRouter extends Router {
  /**
   * Work from this size on loses less by a wait than by running in Java. It waits for a kernel to
   * load from the disk cache, and for another kernel's first launch.
   */
  private static final long LONG_WORK = 1 << 25;

  /** Java loops do less work than this in a few milliseconds, so it waits for no other thread. */
  private static final long BRIEF_WORK = 1 << 23;

  private final String deviceId;
  private final Launcher launcher;
  private final BackgroundBuilds builds;
  private final Primitives waiting;
  private final Primitives queuedIfBuilt;
  private final boolean callsDirectly;
  private final boolean isForced;

  CpuRouter(String deviceId, Launcher launcher, BackgroundBuilds builds, long threshold) {
    super(threshold);
    this.deviceId = deviceId;
    this.launcher = launcher;
    this.builds = builds;
    this.waiting = new OpenClPrimitives(launcher);
    this.queuedIfBuilt = new OpenClPrimitives(launcher.withoutWaiting());
    this.callsDirectly = launcher.allowsDirectCalls();
    this.isForced = callsDirectly && Settings.directCalls() == Settings.Frequency.ALWAYS;
  }

  private CpuRouter(CpuRouter other, Launcher launcher) {
    super(other);
    this.deviceId = other.deviceId;
    this.launcher = launcher;
    this.builds = other.builds;
    this.waiting = new OpenClPrimitives(launcher);
    this.queuedIfBuilt = new OpenClPrimitives(launcher.withoutWaiting());
    this.callsDirectly = other.callsDirectly;
    this.isForced = other.isForced;
  }

  /** A router for another queue of the same device, which shares what this one learns. */
  CpuRouter on(Launcher other) {
    return new CpuRouter(this, other);
  }

  /** Whether the device's kernels add in the Java loops' order, and round as Java does. */
  static boolean hasSameBits(Launcher launcher) {
    return launcher.usesCpuSchedule() && launcher.info().roundsAsJava();
  }

  static void warnOfFailedBuild(String deviceId, RuntimeException failure) {
    Warnings.once(
        "kernel build",
        "work whose kernel cannot be built for "
            + deviceId
            + " runs as Java loops, which is slower: "
            + failure.getMessage());
  }

  @Override
  long leastWork() {
    return isForced ? 0 : callsDirectly ? super.leastWork() : threshold;
  }

  @Override
  void run(Job job, long work, boolean isAddressable) {
    if (!isAddressable && !job.footprint().isAddressable()) {
      job.runOn(waiting);
      return;
    }
    Parallel.noteSerialWork();
    RouteTimes times = timesOf(job, work);
    int generation = builds.generation();
    if (!isForced && !times.wantsKernel(job.size(), generation)) {
      runInJava(job, times);
      return;
    }
    try {
      if (!tryKernels(job, work, times)) {
        runInJava(job, times);
      }
    } catch (NotBuiltException missing) {
      times.missed(generation);
      runInJava(job, times);
      builds.record(missing, times.takeLostNanos());
    } catch (BuildException e) {
      warnOfFailedBuild(deviceId, e);
      runInJava(job, times);
    }
  }

  @Override
  boolean tryRun(Bands bands, Primitives routed) {
    return callsDirectly && BandCalls.tryRun(bands, launcher, routed);
  }

  /** Tells the builds about the kernels of work that has lost too little to look for them. */
  void lookForKernels() {
    Primitives probes = new OpenClPrimitives(launcher.withoutLaunching());
    for (Job job : takeSamples()) {
      try {
        job.runOn(probes);
      } catch (NotBuiltException missing) {
        builds.record(missing, 0);
      } catch (CannotLaunchException | DeviceMemoryException e) {
        // The kernel is there, or the job will look for it when there is memory.
      }
    }
  }

  /** Returns false if the job is better run in Java this time, built or not. */
  private boolean tryKernels(Job job, long work, RouteTimes times) {
    while (true) {
      try {
        return (callsDirectly && tryCalling(job, work, times)) || tryQueueing(job, work);
      } catch (NotBuiltException missing) {
        if (isForced) {
          builds.buildNow(missing);
        } else if (work < LONG_WORK || !builds.loadIfOnDisk(missing)) {
          throw missing;
        }
      }
    }
  }

  private boolean tryCalling(Job job, long work, RouteTimes times) {
    long start = System.nanoTime();
    try (DirectCalls calls =
        DirectCalls.tryOpen(
            job.footprint(), times.threads(job.size()), launcher.info().computeUnits())) {
      if (calls == null || (!calls.fitsStack() && work < threshold && !isForced)) {
        return false;
      }
      job.runOn(new OpenClPrimitives(launcher.through(calls)));
      calls.finish();
      times.kernelTook(System.nanoTime() - start, calls.kernelNanos(), job.size());
      return true;
    } catch (CannotLaunchException | DeviceMemoryException e) {
      if (work < threshold || job.footprint().isAllOnHeap()) {
        // Java needs none of the device's memory for this.
        times.failedAfter(System.nanoTime() - start);
      } else if (e instanceof DeviceMemoryException) {
        throw e;
      }
      return false;
    }
  }

  private boolean tryQueueing(Job job, long work) {
    Footprint footprint = job.footprint();
    if (work < threshold
        || footprint.isPartlyOnHeap()
        || (work < LONG_WORK && builds.holdsUpKernels())
        || (work < BRIEF_WORK && launcher.isBusyForOthers())) {
      return false;
    }
    job.runOn(queuedIfBuilt);
    return true;
  }
}
