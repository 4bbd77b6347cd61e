package org.ndcl.internal.util;

/**
 * Learns which results of a loop are computed twice: once inside another kernel, and again when
 * they turn out to be needed in memory. In {@code e = x.exp(); e.divide(e.sum())}, nothing tells at
 * the sum that {@code e} will be used again, except that it was in the iterations before.
 *
 * <p>It works as a processor's branch predictor does. A key stands for all results that are written
 * alike, and has a score. While that is high, they are predicted in runs, with one left out after
 * each run to test the prediction. Threads share the table with no lock: a race, like a collision
 * of keys, costs only speed.
 */
public final class ReusePredictor {
  private static final int SLOTS = 512;

  // The score rises while over three quarters of a key's results are computed twice.
  private static final int GAIN = 4;
  private static final int LOSS = 3;

  /** Three in succession reach this. Each further point doubles the length of a run. */
  private static final int SCORE_TO_PREDICT = 6;

  private static final int MAX_SCORE = 14;
  private static final int SHORTEST_RUN = 4;

  private final int[] keys = new int[SLOTS];
  private final int[] scores = new int[SLOTS];
  private final int[] leftInRun = new int[SLOTS];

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

  /** Notes that a result has been stored after a kernel had already computed it. */
  public void noteComputedTwice(int key) {
    int slot = slotOf(key);
    int score = Math.min((keys[slot] == key ? scores[slot] : 0) + GAIN, MAX_SCORE);
    keys[slot] = key;
    scores[slot] = score;
    leftInRun[slot] = score < SCORE_TO_PREDICT ? 0 : SHORTEST_RUN << (score - SCORE_TO_PREDICT);
  }

  private static int slotOf(int key) {
    return ((key * 0x9E3779B9) >>> Short.SIZE) & (SLOTS - 1);
  }
}
