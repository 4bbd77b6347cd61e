package org.ndcl.internal.jvm.index;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * Counts how often each of some small integers occurs, in one pass. Each thread has counters of its
 * own, and adds more as it meets larger integers, so their range need not be known.
 */
public final class Tally implements Parallel.Share {
  /** More counters would burden the collector, and miss the cache. */
  public static final int MAX_BINS = 1 << 16;

  private static final int FIRST_BINS = 32;
  private static final int NUMBERS_PER_SHARE = 1 << 15;
  private static final int SHARES_PER_THREAD = 2;

  private final IntegerIndices numbers;
  private final int lowest;

  /** The counters of each share, or null for one that has met an integer that has none. */
  private final long[] @Nullable [] shares;

  private Tally(IntegerIndices numbers, int lowest, int shares) {
    this.numbers = numbers;
    this.lowest = lowest;
    this.shares = new long[shares][];
  }

  /**
   * The count of each integer from {@code lowest} on, up to the largest or further. It is null if
   * one is lower, or needs more than {@link #MAX_BINS} counters.
   */
  public static long @Nullable [] count(IntegerIndices numbers, int lowest) {
    long wanted =
        Math.min(numbers.count / NUMBERS_PER_SHARE, Parallel.THREADS * (long) SHARES_PER_THREAD);
    Tally tally = new Tally(numbers, lowest, (int) Math.max(wanted, 1));
    Parallel.forShares(tally.shares.length, Parallel.THREADS, tally);
    long[] total = tally.shares[0];
    for (int share = 1; share < tally.shares.length && total != null; share++) {
      long[] counts = tally.shares[share];
      total = counts == null ? null : merged(total, counts);
    }
    return total;
  }

  /**
   * The total weight of each integer from 0 up to the largest, added in order on one thread. It is
   * null if one is negative, or needs more than {@link #MAX_BINS} totals.
   *
   * @param weights FLOAT64 values, which start at byte {@code first} and lie {@code step} apart
   */
  public static double @Nullable [] sum(
      IntegerIndices numbers, HostBytes weights, long first, long step, int minBins) {
    double[] totals = new double[Math.max(minBins, FIRST_BINS)];
    int bins = minBins;
    try (Batch batch = Batch.open()) {
      for (long start = 0; start < numbers.count; start += Batch.LENGTH) {
        int count = (int) Math.min(Batch.LENGTH, numbers.count - start);
        numbers.read(start, count, batch);
        weights.read(first + start * step, step, batch.doubles, 0, count);
        for (int done = 0; (done = add(batch, done, count, totals, bins)) < count; ) {
          long bin = batch.indices[done];
          if (bin < 0 || bin >= MAX_BINS) {
            return null;
          }
          bins = (int) bin + 1;
          totals = bins <= totals.length ? totals : Arrays.copyOf(totals, 2 * bins);
        }
      }
    }
    return totals.length == bins ? totals : Arrays.copyOf(totals, bins);
  }

  /** The smallest and the largest of one or more integers. */
  public static long[] range(IntegerIndices numbers) {
    long smallest = Long.MAX_VALUE;
    long largest = Long.MIN_VALUE;
    try (Batch batch = Batch.open()) {
      for (long first = 0; first < numbers.count; first += Batch.LENGTH) {
        int count = (int) Math.min(Batch.LENGTH, numbers.count - first);
        numbers.read(first, count, batch);
        long[] values = batch.indices;
        for (int i = 0; i < count; i++) {
          if (values[i] < smallest) {
            smallest = values[i];
          }
          if (values[i] > largest) {
            largest = values[i];
          }
        }
      }
    }
    return new long[] {smallest, largest};
  }

  @Override
  public void run(int share) {
    long length = (numbers.count - 1) / shares.length + 1;
    long end = Math.min((share + 1) * length, numbers.count);
    long[] counts = new long[FIRST_BINS];
    try (Batch batch = Batch.open()) {
      for (long first = share * length; first < end; first += Batch.LENGTH) {
        int count = (int) Math.min(Batch.LENGTH, end - first);
        numbers.read(first, count, batch);
        for (int done = 0; (done = add(batch.indices, done, count, counts)) < count; ) {
          long bin = batch.indices[done] - lowest;
          if (bin < 0 || bin >= MAX_BINS) {
            return;
          }
          counts = Arrays.copyOf(counts, 2 * Integer.highestOneBit((int) bin));
        }
      }
    }
    shares[share] = counts;
  }

  /** Counts up to the first integer that has no counter, and returns its place. */
  private int add(long[] values, int from, int to, long[] counts) {
    for (int i = from; i < to; i++) {
      long bin = values[i] - lowest;
      if (bin < 0 || bin >= counts.length) {
        return i;
      }
      counts[(int) bin]++;
    }
    return to;
  }

  /** As the other, for weights and the first {@code bins} totals. */
  private static int add(Batch batch, int from, int to, double[] totals, int bins) {
    long[] values = batch.indices;
    double[] weights = batch.doubles;
    for (int i = from; i < to; i++) {
      long bin = values[i];
      if (bin < 0 || bin >= bins) {
        return i;
      }
      totals[(int) bin] += weights[i];
    }
    return to;
  }

  private static long[] merged(long[] one, long[] other) {
    long[] longer = one.length >= other.length ? one : other;
    long[] shorter = one.length >= other.length ? other : one;
    for (int bin = 0; bin < shorter.length; bin++) {
      longer[bin] += shorter[bin];
    }
    return longer;
  }
}
