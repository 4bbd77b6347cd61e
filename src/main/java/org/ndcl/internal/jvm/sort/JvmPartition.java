package org.ndcl.internal.jvm.sort;

import java.util.SplittableRandom;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * Partitions rows of 4- or 8-byte real elements in Java. The pivot of a row is the element that a
 * sort would put at {@code rank}. Those before it, those equal to it and those after it each keep
 * their order.
 *
 * <p>A short row is searched on the heap, and many very short ones are sorted side by side. For a
 * long one, a sample gives a narrow range of keys that almost surely holds the pivot, as in Floyd
 * and Rivest's method. One pass collects the keys in that range, and a second moves each element to
 * its place.
 *
 * @param first the element of the input at which the rows start, in C order
 * @param indexed whether the output gets the elements' INT64 positions, and not the elements
 * @param kept how many leading results of each row the output has room for
 */
public record JvmPartition(
    HostBytes input,
    long first,
    DType dtype,
    int length,
    int rank,
    boolean descending,
    boolean indexed,
    HostBytes output,
    int kept) {
  /** It bounds the heap that the keys near a pivot take. */
  public static final int MAX_LENGTH = 1 << 28;

  private static final int MAX_SHORT_ROW_LENGTH = 1 << 16;
  private static final int MAX_NETWORK_LENGTH = 32;
  private static final int MIN_NETWORK_ROWS = 32;
  private static final int NETWORK_ROWS = 512;
  private static final int CHUNK = 1 << 16;
  private static final int BATCH = 1024;
  private static final int WORK_PER_ELEMENT = 4;

  /** The pivot's rank in the sample has a standard deviation of at most half its size's root. */
  private static final double MARGIN_IN_ROOTS = 1.5;

  private static final int MARGIN_GROWTH = 4;

  public void run(long rows) {
    long work = rows * length * WORK_PER_ELEMENT;
    if (length <= MAX_SHORT_ROW_LENGTH) {
      Parallel.forRanges(rows, work, this::partitionShortRows);
    } else if (rows >= 2L * Parallel.THREADS) {
      Parallel.forRanges(rows, work, (from, to) -> partitionLongRows(from, to, 0));
    } else {
      partitionLongRows(0, rows, work / rows);
    }
  }

  static int sampleSize(int length) {
    return (int) Math.pow(length, 2.0 / 3) / 2;
  }

  /**
   * One column of each equal stretch, at a scrambled place so that no period in the data counts.
   */
  static int sampledColumn(int number, int count, int length) {
    int start = (int) ((long) number * length / count);
    return start + new SplittableRandom(number).nextInt(length / count);
  }

  private void partitionShortRows(long from, long to) {
    boolean usesNetwork = length <= MAX_NETWORK_LENGTH && to - from >= MIN_NETWORK_ROWS;
    int most = (int) Math.min(usesNetwork ? NETWORK_ROWS : Math.max(BATCH / length, 1), to - from);
    Partitioner loops = Partitioner.of(this, most * length, most * length);
    int[] places = new int[3];
    for (long row = from; row < to; row += most) {
      int rows = (int) Math.min(most, to - row);
      loops.read(row * length, rows * length);
      if (usesNetwork) {
        loops.sortColumns(rows);
      }
      for (int i = 0, start = 0; i < rows; i++, start += length) {
        long pivot = usesNetwork ? loops.selectSorted(i, rank) : loops.select(start, length, rank);
        if (indexed) {
          loops.number(start, length, 0);
        }
        places[0] = start;
        places[1] = start + loops.lessCount;
        places[2] = places[1] + loops.equalCount;
        loops.split(start, start + length, pivot, places);
        if (kept < length) {
          loops.move(start, i * kept, kept);
        }
      }
      loops.write(0, rows * kept, row * kept);
    }
  }

  private void partitionLongRows(long from, long to, long sharedWork) {
    for (long row = from; row < to; row++) {
      new LongRow(this, row, sharedWork).partition();
    }
  }

  /** One long row, whose chunks threads share if {@code sharedWork} is large. */
  private record LongRow(JvmPartition task, long row, long sharedWork) {
    void partition() {
      int count = sampleSize(task.length);
      Partitioner sample = Partitioner.of(task, count, 0);
      sample.sample(row * task.length, count);
      long expected = (long) task.rank * count / task.length;
      long largest = SortPlan.largestKey(task.dtype);
      for (long margin = (long) (MARGIN_IN_ROOTS * Math.sqrt(count)); ; margin *= MARGIN_GROWTH) {
        long below = expected - margin;
        long above = expected + margin;
        long low = below < 0 ? ~largest : sample.select(0, count, (int) below);
        long high = above >= count ? largest : sample.select(0, count, (int) above);
        if (tryWithin(low, high)) {
          return;
        }
      }
    }

    /** Does nothing, and returns false, if the pivot lies outside a range of keys. */
    private boolean tryWithin(long low, long high) {
      Band[] bands = new Band[(task.length - 1) / CHUNK + 1];
      Parallel.forRanges(
          bands.length, sharedWork, (from, to) -> collect(from, to, low, high, bands));
      Band all = new Band();
      for (Band band : bands) {
        all.below += band.below;
        all.atLow += band.atLow;
        all.atHigh += band.atHigh;
        all.size += band.size;
      }
      int rankInside = task.rank - all.below - all.atLow;
      if (task.rank < all.below || rankInside >= all.size + all.atHigh) {
        return false;
      }
      long pivot =
          rankInside < 0
              ? low
              : rankInside >= all.size ? high : select(bands, all.size, rankInside);
      int[][] starts = starts(bands, pivot, low, high);
      Parallel.forRanges(
          bands.length, sharedWork, (from, to) -> distribute(from, to, pivot, starts));
      return true;
    }

    private void collect(long from, long to, long low, long high, Band[] bands) {
      Partitioner loops = Partitioner.of(task, BATCH, BATCH);
      for (int chunk = (int) from; chunk < to; chunk++) {
        int column = chunk * CHUNK;
        bands[chunk] = loops.collect(row * task.length + column, end(chunk) - column, low, high);
      }
    }

    private long select(Band[] bands, int count, int rank) {
      Partitioner loops = Partitioner.of(task, count, 0);
      loops.load(bands);
      return loops.select(0, count, rank);
    }

    /** For each chunk, the columns at which its lower, equal and upper elements start. */
    private int[][] starts(Band[] bands, long pivot, long low, long high) {
      int[][] starts = new int[bands.length][];
      int less = 0;
      int equal = 0;
      for (int chunk = 0; chunk < bands.length; chunk++) {
        starts[chunk] = new int[] {less, equal, chunk * CHUNK - less - equal};
        int[] counts = bands[chunk].countsAround(pivot, low, high);
        less += counts[0];
        equal += counts[1];
      }
      for (int[] ofChunk : starts) {
        ofChunk[1] += less;
        ofChunk[2] += less + equal;
      }
      return starts;
    }

    private void distribute(long from, long to, long pivot, int[][] starts) {
      Partitioner loops = Partitioner.of(task, BATCH, 3 * BATCH);
      int[] next = starts[(int) from];
      int[] places = new int[3];
      for (int column = (int) from * CHUNK, end = end((int) to - 1);
          column < end;
          column += BATCH) {
        int count = Math.min(BATCH, end - column);
        loops.read(row * task.length + column, count);
        if (task.indexed) {
          loops.number(0, count, column);
        }
        for (int part = 0; part < places.length; part++) {
          places[part] = part * BATCH;
        }
        loops.split(0, count, pivot, places);
        for (int part = 0; part < places.length; part++) {
          int found = places[part] - part * BATCH;
          int fitting = Math.min(found, task.kept - next[part]);
          if (fitting > 0) {
            loops.write(part * BATCH, fitting, row * task.kept + next[part]);
          }
          next[part] += found;
        }
      }
    }

    private int end(int chunk) {
      return Math.min((chunk + 1) * CHUNK, task.length);
    }
  }
}
