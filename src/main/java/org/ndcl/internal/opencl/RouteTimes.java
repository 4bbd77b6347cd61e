package org.ndcl.internal.opencl;

import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/**
 * What one kind of job has cost as Java loops and as a kernel, and so which of them runs next, and
 * on how many threads. It reads no clock. Threads share it without a lock, since a lost update only
 * blurs an estimate.
 *
 * <p>Until the kernel is built, this adds up the time that Java loses against a forecast. From then
 * on the quicker route runs. Times change, as when the JIT compiler finishes, so the slower route
 * is tried again now and then, for as long as that loses a hundredth of the time.
 */
final class RouteTimes {
  /** The time that small work loses between two looks for its kernel. */
  static final long LOOK_NANOS = 1_000_000;

  /** What a new kernel may lose in its first runs, while the JIT compiles the code around it. */
  static final long FIRST_TRIAL_NANOS = 20_000_000;

  /**
   * Work that takes longer than this is always best as a kernel on all cores, and has no trials.
   */
  static final long LONGEST_TRIAL_NANOS = 1_000_000;

  /** The least work that is worth another thread. */
  static final long NANOS_PER_THREAD = 6_000;

  private static final int TRIAL_SHARE = 100;
  private static final int TRIAL_RUNS = 4;

  /** Of the runs of work that Java does more quickly than the forecast, one in so many is timed. */
  private static final int QUICK_RUNS_PER_TIMING = 8;

  /** The first runs of small work mostly load classes. */
  private static final int COLD_RUNS = 8;

  /** From this size on, work may need a kernel even if it has had only its first runs. */
  private static final long LEAST_SAMPLED_SIZE = 8192;

  /**
   * What Java loops get before a kernel that must copy its operands replaces them. They often win
   * once they are compiled, and would wait long for that if they ran only in trials.
   */
  static final long WARM_UP_NANOS = 20_000_000;

  /** A kernel that is so many times as quick does not wait for that. */
  private static final int WARM_UP_GAIN = 4;

  // The forecast of a kernel's time: its launch, and how fast it reads and stages its operands.
  private static final long LAUNCH_NANOS = 1000;
  private static final long CACHE_BYTES = 2 << 20;
  private static final int CACHED_BYTES_PER_NANO = 64;
  private static final int UNCACHED_BYTES_PER_NANO = 24;
  private static final int COPIED_BYTES_PER_NANO = 32;

  private static final int NEVER = -1;
  private static final int ANY = -2;

  final long kind;
  final boolean isLarge;

  // Nanoseconds for each unit of a job's size, or 0 if unknown.
  private float inJava;
  private float inKernel;
  private float onOneThread;
  private float forecast;

  private final SharingTimes sharing = new SharingTimes();
  private int javaRuns;
  private int quickRuns;
  private boolean isBuilt;
  private long lostNanos;
  private long warmUpNanos;

  /** The generation of builds in which the kernel was last missed. */
  private int missedIn = NEVER;

  /**
   * A job from which to find the kernel, until one has looked for it. Its memory may have been
   * freed or reused, so it must not run again.
   */
  private @Nullable SoftReference<Job> sample;

  private boolean prefersKernel;

  /** Whether the other route is being tried. */
  private boolean isOnTrial;

  /** What the other route may lose in its trial. */
  private long trialNanos;

  /** How long Java is to run before a kernel that could not be called is tried again. */
  private long backOffNanos;

  RouteTimes(long kind, boolean isLarge) {
    this.kind = kind;
    this.isLarge = isLarge;
  }

  boolean hasForecast() {
    return forecast > 0;
  }

  void forecast(long touchedBytes, long copiedBytes, long size) {
    int speed = touchedBytes <= CACHE_BYTES ? CACHED_BYTES_PER_NANO : UNCACHED_BYTES_PER_NANO;
    long nanos = LAUNCH_NANOS + touchedBytes / speed + copiedBytes / COPIED_BYTES_PER_NANO;
    forecast = (float) nanos / size;
    warmUpNanos = isLarge || copiedBytes == 0 ? 0 : WARM_UP_NANOS;
  }

  /** Whether to run the kernel, or to look for it, given how many builds have ended. */
  boolean wantsKernel(long size, int generation) {
    if (backOffNanos > 0) {
      return false;
    }
    if (!isBuilt) {
      return isLarge || lostNanos >= LOOK_NANOS || (missedIn != NEVER && missedIn != generation);
    }
    boolean warmsUp = warmUpNanos > 0 && inJava < WARM_UP_GAIN * inKernel;
    return inJava == 0
        || inJava * size >= LONGEST_TRIAL_NANOS
        || (!warmsUp && prefersKernel != isOnTrial);
  }

  /** Whether this run in Java goes untimed. Reading a clock twice is a tenth of the least work. */
  boolean skipsClock() {
    return !isLarge
        && inJava < forecast
        && !prefersKernel
        && ++quickRuns % QUICK_RUNS_PER_TIMING != 0;
  }

  /** The threads that the kernel is worth. */
  int threads(long size) {
    if (onOneThread == 0) {
      return isLarge ? Integer.MAX_VALUE : 1;
    }
    boolean shares = !isSharingInDoubt(size) || sharing.shares();
    return shares ? Math.max((int) (onOneThread * size / NANOS_PER_THREAD), 1) : 1;
  }

  private boolean isSharingInDoubt(long size) {
    float nanos = onOneThread * size;
    return nanos >= 2 * NANOS_PER_THREAD && nanos < LONGEST_TRIAL_NANOS;
  }

  void javaTook(long nanos, long size) {
    inJava = updated(inJava, nanos, size);
    if (warmUpNanos > 0) {
      warmUpNanos -= nanos;
    }
    if (backOffNanos > 0) {
      backOffNanos -= nanos;
    }
    if (isBuilt) {
      compare(false, nanos, size);
    } else if (!isLarge && javaRuns < COLD_RUNS) {
      javaRuns++;
    } else {
      long usual = Math.min(nanos, (long) (inJava * size));
      // A kernel does large work somewhat better even where memory is the limit.
      lostNanos += Math.max(usual - (long) (forecast * size), isLarge ? usual / 8 : 0);
    }
  }

  /** {@code serialNanos} is what one thread would have spent inside the kernels. */
  void kernelTook(long nanos, long serialNanos, long size) {
    if (isSharingInDoubt(size)) {
      sharing.took((float) nanos / size);
    }
    inKernel = updated(inKernel, nanos, size);
    onOneThread = updated(onOneThread, serialNanos, size);
    if (isBuilt) {
      compare(true, nanos, size);
    } else {
      isBuilt = true;
      sample = null;
      lostNanos = 0;
      prefersKernel = false;
      isOnTrial = true;
      trialNanos = FIRST_TRIAL_NANOS;
    }
  }

  /** Notes that the kernel did not run. */
  void missed(int generation) {
    isBuilt = false;
    missedIn = generation;
    sample = null;
  }

  /**
   * Notes the time lost on a kernel that is built and could not be called. On a full device that
   * includes full collections, so such attempts get no more of the time than trials do.
   */
  void failedAfter(long nanos) {
    backOffNanos = nanos * TRIAL_SHARE;
  }

  void offerSample(Job job) {
    boolean mayGain = lostNanos > 0 || (javaRuns < COLD_RUNS && job.size() >= LEAST_SAMPLED_SIZE);
    if (sample == null && mayGain && missedIn == NEVER && !isBuilt) {
      sample = new SoftReference<>(job);
    }
  }

  /** Returns null if there is no sample, or if Java has become as quick as the forecast. */
  @Nullable Job takeSample() {
    SoftReference<Job> kept = sample;
    if (kept == null || !(isLarge || inJava > forecast)) {
      return null;
    }
    sample = null;
    // The next job looks for its kernel, whatever the generation, unless Java is yet to be timed.
    missedIn = lostNanos > 0 ? ANY : missedIn;
    return kept.get();
  }

  /** The time that Java has lost since this was last called. */
  long takeLostNanos() {
    long lost = lostNanos;
    lostNanos = 0;
    return lost;
  }

  long lostNanos() {
    return lostNanos;
  }

  private void compare(boolean wasKernel, long nanos, long size) {
    long preferred = (long) ((prefersKernel ? inKernel : inJava) * size);
    long other = (long) ((prefersKernel ? inJava : inKernel) * size);
    if (wasKernel == prefersKernel) {
      trialNanos += nanos / TRIAL_SHARE + 1;
      isOnTrial = other < preferred || trialNanos > TRIAL_RUNS * other;
    } else if (other < preferred) {
      prefersKernel = wasKernel;
      isOnTrial = false;
      trialNanos = 0;
    } else {
      trialNanos = Math.max(trialNanos - Math.max(nanos - preferred, nanos / 8), 0);
      isOnTrial = trialNanos > 0;
    }
  }

  /**
   * An estimate follows a quicker run at once, and a slower one reluctantly, since any run may be
   * interrupted.
   */
  private static float updated(float estimate, long nanos, long size) {
    float latest = (float) Math.max(nanos, 1) / size;
    if (estimate == 0) {
      return latest;
    }
    return latest < estimate
        ? (estimate + latest) / 2
        : estimate + (Math.min(latest, 2 * estimate) - estimate) / 8;
  }
}
