package org.ndcl.internal.jvm.sort;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongUnaryOperator;

/**
 * The splitters of a sample sort: keys that cut a row into buckets of about equal size. Only a
 * bucket that holds a single repeated key can be much larger.
 */
final class Splitters {
  private static final int SAMPLES_PER_BUCKET = 16;

  /** The lowest key of each bucket. */
  private final long[] bounds;

  /**
   * The sample is random so that no input makes a huge bucket. It cannot change the result, since a
   * row has only one stable order.
   *
   * @param buckets a power of two
   */
  Splitters(int buckets, long length, LongUnaryOperator keyAt) {
    long[] sample = new long[buckets * SAMPLES_PER_BUCKET];
    Arrays.setAll(sample, i -> keyAt.applyAsLong(ThreadLocalRandom.current().nextLong(length)));
    Arrays.sort(sample);
    bounds = new long[buckets];
    bounds[0] = Long.MIN_VALUE;
    for (int bucket = 1; bucket < buckets; bucket++) {
      long key = sample[bucket * SAMPLES_PER_BUCKET];
      boolean repeats = key <= bounds[bucket - 1] && key < Long.MAX_VALUE;
      bounds[bucket] = repeats ? key + 1 : key;
    }
  }

  /** Finds each key's bucket. The binary searches run in lockstep, so that their loads overlap. */
  void classify(long[] keys, int count, int[] buckets) {
    Arrays.fill(buckets, 0, count, 0);
    for (int step = bounds.length / 2; step > 0; step /= 2) {
      for (int i = 0; i < count; i++) {
        buckets[i] += step & (KeySorter.isLess(keys[i], bounds[buckets[i] + step]) - 1);
      }
    }
  }

  boolean holdsOneKey(int bucket) {
    long highest = bucket + 1 < bounds.length ? bounds[bucket + 1] - 1 : Long.MAX_VALUE;
    return bounds[bucket] == highest;
  }
}
