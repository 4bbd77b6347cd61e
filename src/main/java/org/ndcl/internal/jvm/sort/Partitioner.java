package org.ndcl.internal.jvm.sort;

/**
 * One thread's loops and work arrays for a {@link JvmPartition}. It holds some elements with their
 * keys, which are those of a sort, and room for results.
 */
abstract class Partitioner {
  private static final int MIN_DIGIT_BITS = 3;
  private static final int MAX_DIGIT_BITS = 11;

  final JvmPartition task;

  /** How many keys the last {@link #select} found below its result. */
  int lessCount;

  /** How many it found equal to it. */
  int equalCount;

  Partitioner(JvmPartition task) {
    this.task = task;
  }

  static Partitioner of(JvmPartition task, int capacity, int resultCapacity) {
    return task.dtype().itemSize() == Integer.BYTES
        ? new IntPartitioner(task, capacity, resultCapacity)
        : new LongPartitioner(task, capacity, resultCapacity);
  }

  /** A bin for every four to eight keys, so that summing the bins costs less than filling them. */
  static int digitBits(int count) {
    return Math.max(Math.min(KeySorter.bitLength(count) - 3, MAX_DIGIT_BITS), MIN_DIGIT_BITS);
  }

  /** Takes consecutive elements of the input. */
  abstract void read(long start, int count);

  /** Takes elements from all over a row. */
  abstract void sample(long rowStart, int count);

  /** Takes the keys that lie inside some bands. */
  abstract void load(Band[] bands);

  /** Replaces elements by their positions in a row, and leaves their keys. */
  abstract void number(int from, int count, int firstColumn);

  /**
   * The key of some rank in a range. Each round counts the keys by their leading bits and keeps one
   * bin, so the time is linear for any order.
   */
  abstract long select(int from, int length, int rank);

  /**
   * Sorts a copy of each row's keys by a network, whose every step is a vector loop over the rows.
   */
  abstract void sortColumns(int rows);

  /** As {@link #select}, for one of the rows of {@link #sortColumns}. */
  abstract long selectSorted(int row, int rank);

  /**
   * Reads a chunk of the input, in batches as long as the results, and compares it with a range.
   */
  abstract Band collect(long start, int length, long low, long high);

  /**
   * Copies elements to the results. The three places are those for the next element below the
   * pivot, equal to it and above it, and this advances them.
   */
  abstract void split(int from, int to, long pivotKey, int[] places);

  /** Moves results within their array. */
  abstract void move(int from, int to, int count);

  /** Stores results from an element of the output on. */
  abstract void write(int from, int count, long place);
}
