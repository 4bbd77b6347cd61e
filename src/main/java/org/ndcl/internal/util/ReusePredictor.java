package org.ndcl.internal.util;

/**
 * Learns which results of a loop turn out to be needed in memory. In {@code e = x.exp();
 * e.divide(e.sum())}, nothing tells at the sum that {@code e} will be used again, except that it
 * was in the iterations before.
 *
 * <p>It works as a processor's branch predictor does. A key stands for all results that are written
 * alike, and has a score. While that is high, they are predicted in runs, with one left out after
 * each run to test the prediction. Threads share the table with no lock: a race, like a collision
 * of keys, costs only speed.
 */
public final class ReusePredictor {
  private static final int SLOTS = 512;

  // The score rises while over three quarters of a key's results are needed.
  private static final int GAIN = 4;
  private static final int LOSS = 3;

  private static final int SHORTEST_RUN = 4;

  /** Each further point doubles the length of a run. */
  private final int scoreToPredict;

  private final int maxScore;
  private final int[] keys = new int[SLOTS];
  private final int[] scores = new int[SLOTS];
  private final int[] leftInRun = new int[SLOTS];

  /**
   * It predicts once so many results in succession were needed. The longest run is a power of two.
   */
  public ReusePredictor(int successions, int longestRun) {
    this.scoreToPredict = LOSS + successions * (GAIN - LOSS);
    this.maxScore = scoreToPredict + Integer.numberOfTrailingZeros(longestRun / SHORTEST_RUN);
  }

  /** Whether a new result is better stored at once. To be asked once for each. */
  public boolean predicts(int key) {
    int slot = slotOf(key);
    if (keys[slot] != key) {
      return false;
    }
    if (leftInRun[slot] > 0) {
      leftInRun[slot]--;
      return true;
    }
    scores[slot] = Math.max(scores[slot] - LOSS, 0);
    return false;
  }

  /** Notes that a pending result would better have been stored at once. */
  public void noteNeeded(int key) {
    int slot = slotOf(key);
    int score = Math.min((keys[slot] == key ? scores[slot] : 0) + GAIN, maxScore);
    keys[slot] = key;
    scores[slot] = score;
    leftInRun[slot] = score < scoreToPredict ? 0 : SHORTEST_RUN << (score - scoreToPredict);
  }

  private static int slotOf(int key) {
    return ((key * 0x9E3779B9) >>> Short.SIZE) & (SLOTS - 1);
  }
}
