package org.ndcl.internal.backend;

/**
 * A key and a 128-bit counter of Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), which stand
 * for a sequence of random 128-bit blocks. Of two 32-bit words in a {@code long}, the first is the
 * low one. {@code philox.cl} computes the same.
 */
public record Philox(long key, long counterLow, long counterHigh) {
  public static final int ROUNDS = 10;
  public static final long MULTIPLIER_0 = 0xd2511f53L;
  public static final long MULTIPLIER_1 = 0xcd9e8d57L;
  public static final int KEY_STEP_0 = 0x9e3779b9;
  public static final int KEY_STEP_1 = 0xbb67ae85;

  private static final long WORD = 0xffffffffL;

  /** An independent sequence, whose key and high counter are one block of this one. */
  public Philox branch(long number) {
    long[] halves = new long[2];
    block(number, 0, halves, 0);
    return new Philox(halves[0], 0, halves[1]);
  }

  /**
   * Writes the two halves of a block. Its number is added to the counter's low half, and the
   * attempt, which is 0 unless a word was rejected, to the high half.
   */
  public void block(long number, long attempt, long[] halves, int at) {
    long low = counterLow + number;
    long high = counterHigh + attempt;
    int word0 = (int) low;
    int word1 = (int) (low >>> Integer.SIZE);
    int word2 = (int) high;
    int word3 = (int) (high >>> Integer.SIZE);
    int key0 = (int) key;
    int key1 = (int) (key >>> Integer.SIZE);
    for (int round = 0; round < ROUNDS; round++) {
      long product0 = MULTIPLIER_0 * (word0 & WORD);
      long product1 = MULTIPLIER_1 * (word2 & WORD);
      word0 = (int) (product1 >>> Integer.SIZE) ^ (word1 ^ key0);
      word1 = (int) product1;
      word2 = (int) (product0 >>> Integer.SIZE) ^ (word3 ^ key1);
      word3 = (int) product0;
      key0 += KEY_STEP_0;
      key1 += KEY_STEP_1;
    }
    halves[at] = (long) word1 << Integer.SIZE | (word0 & WORD);
    halves[at + 1] = (long) word3 << Integer.SIZE | (word2 & WORD);
  }
}
