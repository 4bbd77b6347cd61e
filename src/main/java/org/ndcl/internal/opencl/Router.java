package org.ndcl.internal.opencl;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.Bands;
import org.ndcl.internal.backend.Primitives;
import org.ndcl.internal.jvm.JvmBackend;

/**
 * Chooses the route of each job on a CPU, and keeps the {@link RouteTimes} for each kind of job.
 */
abstract class Router {
  /** Java loops finish less work than this before a kernel would have begun. */
  private static final long MIN_WORK = 256;

  private static final int SLOTS = 2048;
  private static final int WAYS = 4;

  /** A set-associative cache. Threads race for it, which can only lose measurements. */
  private final @Nullable RouteTimes[] times;

  /** The work from which a job is large, and counts from its first run. */
  final long threshold;

  Router(long threshold) {
    this.threshold = threshold;
    this.times = new RouteTimes[SLOTS];
  }

  Router(Router other) {
    this.threshold = other.threshold;
    this.times = other.times;
  }

  /** {@code isAddressable} is false if nobody has checked that Java can address all its memory. */
  abstract void run(Job job, long work, boolean isAddressable);

  /** Runs bands if it can do better than to route each step of each, as {@code routed} does. */
  boolean tryRun(Bands bands, Primitives routed) {
    return false;
  }

  /** The least work that a kernel may be given. */
  long leastWork() {
    return Math.min(MIN_WORK, threshold);
  }

  /** The primitives for work on memory that Java can address, on the heap or off it. */
  public final Primitives hostPrimitives(long work) {
    return work < leastWork() ? JvmBackend.LOOPS : new TieredPrimitives(this, work, true);
  }

  /** The primitives for work on any of the device's memory. */
  final Primitives primitives(long work) {
    return new TieredPrimitives(this, work, false);
  }

  final RouteTimes timesOf(Job job, long work) {
    boolean isLarge = work >= threshold;
    long kind = Job.mix(job.kind(), isLarge ? 1 : 0);
    int first = (int) (kind >>> Integer.SIZE) & (SLOTS - WAYS);
    int slot = first;
    for (RouteTimes known; slot < first + WAYS && (known = times[slot]) != null; slot++) {
      if (known.kind == kind) {
        return known;
      }
    }
    RouteTimes fresh = new RouteTimes(kind, isLarge);
    times[slot < first + WAYS ? slot : first + ((int) (kind >>> 16) & (WAYS - 1))] = fresh;
    return fresh;
  }

  final void learnFrom(Router earlier) {
    for (int slot = 0; slot < SLOTS; slot++) {
      if (times[slot] == null) {
        times[slot] = earlier.times[slot];
      }
    }
  }

  /** A job of each kind that would gain by a kernel, and has never looked for one. */
  final List<Job> takeSamples() {
    List<Job> jobs = new ArrayList<>();
    for (RouteTimes known : times) {
      Job job = known == null ? null : known.takeSample();
      if (job != null) {
        jobs.add(job);
      }
    }
    return jobs;
  }

  static void runInJava(Job job, RouteTimes times) {
    if (times.skipsClock()) {
      job.runOn(JvmBackend.LOOPS);
      return;
    }
    if (!times.hasForecast()) {
      times.forecast(job.footprint().touchedBytes(), job.footprint().copiedBytes(), job.size());
    }
    if (times.isLarge) {
      // The wait for earlier kernels is no part of what this one would save.
      job.footprint().awaitQueuedWork();
    }
    long start = System.nanoTime();
    job.runOn(JvmBackend.LOOPS);
    times.javaTook(System.nanoTime() - start, job.size());
    times.offerSample(job);
  }
}
