package org.ndcl.internal.opencl.runtime;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides which missing kernel to build next, from the time that Java loops have lost in place of
 * each. It reads no clock, and is not thread-safe.
 *
 * <p>A kernel is worth having once its loops have taken as long as loading it from disk would. If
 * it must be compiled, the loops of all missing kernels pay for that together. So a short program
 * compiles nothing, no program spends much longer on compiling than on the loops, and one with many
 * kernels adds its costliest to the disk cache in each run.
 *
 * @param <K> what is built
 */
final class BuildPolicy<K> {
  static final long LOAD_NANOS = TimeUnit.MILLISECONDS.toNanos(30);
  static final long COMPILE_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

  /** A single run that is shorter says little, since most of it is the loading of classes. */
  static final long SINGLE_RUN_NANOS = TimeUnit.MILLISECONDS.toNanos(150);

  /** A run's first compilation also starts the compiler. */
  static final long FIRST_COMPILE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final int MAX_CANDIDATES = 1024;

  private final Predicate<K> isOnDisk;

  /** The least recently used first. */
  private final Map<Object, Candidate<K>> candidates = new LinkedHashMap<>(16, 0.75f, true);

  /** The loops' time that no compilation has used up. */
  private long credit;

  private long compileNanos = FIRST_COMPILE_NANOS;

  /** The key that was last charged for, until it is forgotten. */
  private @Nullable Object compiling;

  /** {@code isOnDisk} is asked at most once about a kernel, and only if it is worth having. */
  BuildPolicy(Predicate<K> isOnDisk) {
    this.isOnDisk = isOnDisk;
  }

  /** Notes that Java has run in place of a kernel. Returns whether that kernel is now due. */
  boolean record(Object key, K kernel, long nanos) {
    Candidate<K> candidate = candidates.computeIfAbsent(key, absent -> new Candidate<>(kernel));
    if (candidates.size() > MAX_CANDIDATES) {
      candidates.remove(candidates.keySet().iterator().next());
    }
    candidate.nanos += nanos;
    candidate.runs++;
    // The compiler slows the loops, and must not earn its next job by that.
    credit += compiling == null ? nanos : 0;
    return isDue(candidate);
  }

  /** The key of the costliest kernel that is due, which is charged for, or null if none is. */
  @Nullable Object takeDue() {
    Map.Entry<Object, Candidate<K>> best = null;
    for (Map.Entry<Object, Candidate<K>> entry : candidates.entrySet()) {
      if ((best == null || entry.getValue().nanos > best.getValue().nanos)
          && isDue(entry.getValue())) {
        best = entry;
      }
    }
    if (best == null) {
      return null;
    }
    if (!isOnDisk(best.getValue())) {
      credit -= compileNanos;
      compileNanos = COMPILE_NANOS;
      compiling = best.getKey();
    }
    return best.getKey();
  }

  /** The keys of all missing kernels, due or not. */
  List<Object> keys() {
    return List.copyOf(candidates.keySet());
  }

  @Nullable K kernel(Object key) {
    Candidate<K> candidate = candidates.get(key);
    return candidate == null ? null : candidate.kernel;
  }

  /** Ends a kernel's account. If its build has failed, it must earn the next attempt anew. */
  void forget(Object key) {
    candidates.remove(key);
    compiling = key.equals(compiling) ? null : compiling;
  }

  private boolean isDue(Candidate<K> candidate) {
    long needed = candidate.runs > 1 ? LOAD_NANOS : SINGLE_RUN_NANOS;
    return candidate.nanos >= needed && (isOnDisk(candidate) || credit >= compileNanos);
  }

  private boolean isOnDisk(Candidate<K> candidate) {
    if (candidate.isOnDisk == null) {
      candidate.isOnDisk = isOnDisk.test(candidate.kernel);
    }
    return candidate.isOnDisk;
  }

  private static final class Candidate<K> {
    final K kernel;
    long nanos;
    long runs;
    @Nullable Boolean isOnDisk;

    Candidate(K kernel) {
      this.kernel = kernel;
    }
  }
}
