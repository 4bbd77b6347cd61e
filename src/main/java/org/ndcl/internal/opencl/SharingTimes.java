package org.ndcl.internal.opencl;

/**
 * Whether one kind of job's kernel is quicker in the caller alone or shared with other threads.
 * That depends on where its data is cached, and on whether another core is really free, which it
 * often is not while the JIT compiles. So the other way is tried now and then, for a few runs.
 *
 * <p>It compares means, since sharing loses by rare long waits for a worker that has lost its core.
 */
final class SharingTimes {
  private static final int TRIAL_RUNS = 16;

  /** The first runs after a change wake the workers and fill the caches, and do not count. */
  private static final int SETTLING_RUNS = 4;

  private static final int MIN_RUNS_BETWEEN_TRIALS = 64;
  private static final int MAX_RUNS_BETWEEN_TRIALS = 1024;

  /** A trial is repeated once it costs no more than one part in so many of the time. */
  private static final int TRIAL_SHARE = 50;

  /** Sharing takes other cores, so it must be clearly quicker. */
  private static final float HANDICAP = 1.05f;

  private boolean prefersSharing = true;
  private int period = MIN_RUNS_BETWEEN_TRIALS;

  /** Counts the preferred way's runs up to the period, and then those of the trial. */
  private int runs;

  // The total time, for each unit of size, of the runs that count.
  private float preferred;
  private float tried;

  boolean shares() {
    return prefersSharing == runs < period;
  }

  void took(float nanosPerUnit) {
    int run = runs++;
    if (run >= period - MIN_RUNS_BETWEEN_TRIALS + SETTLING_RUNS && run < period) {
      preferred += nanosPerUnit;
    } else if (run >= period + SETTLING_RUNS) {
      tried += nanosPerUnit;
    }
    if (run + 1 >= period + TRIAL_RUNS) {
      decide();
    }
  }

  private void decide() {
    float usual = preferred / (MIN_RUNS_BETWEEN_TRIALS - SETTLING_RUNS);
    float other = tried / (TRIAL_RUNS - SETTLING_RUNS);
    boolean changes = prefersSharing ? other < usual * HANDICAP : other * HANDICAP < usual;
    prefersSharing ^= changes;
    // While another core is taken, both ways are about as quick, and so the trials stay frequent.
    float affordable = TRIAL_SHARE * TRIAL_RUNS * (other / usual - 1);
    int longest = Math.min(2 * period, MAX_RUNS_BETWEEN_TRIALS);
    period = Math.max((int) Math.min(affordable, longest), MIN_RUNS_BETWEEN_TRIALS);
    runs = 0;
    preferred = 0;
    tried = 0;
  }
}
