package org.ndcl.internal.jvm.index;

import java.util.Arrays;
import org.ndcl.core.Shape;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * The connected regions of a mask. A <em>run</em> is a stretch of true elements along the last
 * axis, and its number is the count of the runs that start up to it. Runs that touch along another
 * axis are joined in a disjoint-set forest, whose roots are the first runs of their regions, so the
 * labels come in C order.
 */
public final class ConnectedRuns {
  /** What 64 elements take on the heap, beside an {@code int} for each run. */
  public static final int BYTES_PER_WORD = 2 * Long.BYTES + Integer.BYTES;

  private static final int WORD_SHIFT = 6;

  /** The words whose labels are written at a time. */
  private static final int BATCH = 32;

  private final long size;
  private final long[] lengths;
  private final long[] bits;

  /** Marks the first element of each run. */
  private final long[] starts;

  /** For each word, the number of runs that start before it. */
  private final int[] earlier;

  private final long count;

  /** For each run, counted from 1: an earlier run of its region or itself, and later its label. */
  private int[] parents = {};

  /** Finds the runs of a mask that is in C order. */
  public ConnectedRuns(MaskBits mask, Shape shape) {
    size = shape.size();
    lengths = Arrays.stream(shape.toArray()).filter(length -> length > 1).toArray();
    bits = mask.words();
    starts = new long[bits.length];
    earlier = new int[bits.length];
    long row = lengths.length == 0 ? 1 : lengths[lengths.length - 1];
    for (long first = 0; first < size; first += row) {
      starts[(int) (first >> WORD_SHIFT)] |= 1L << first;
    }
    long runs = 0;
    long carry = 0;
    for (int word = 0; word < bits.length; word++) {
      starts[word] = bits[word] & (starts[word] | ~((bits[word] << 1) | carry));
      carry = bits[word] >>> (Long.SIZE - 1);
      earlier[word] = (int) runs;
      runs += Long.bitCount(starts[word]);
    }
    count = runs;
  }

  /** The number of runs. {@link #label} needs a Java array of that length. */
  public long count() {
    return count;
  }

  /** Writes an INT32 label for each element, and returns the number of regions. */
  public int label(HostBytes labels) {
    parents = new int[(int) count + 1];
    Arrays.setAll(parents, run -> run);
    joinRuns();
    int regions = numberRegions();
    write(labels);
    return regions;
  }

  private void joinRuns() {
    long stride = 1;
    for (int axis = lengths.length - 2; axis >= 0; axis--) {
      stride *= lengths[axis + 1];
      long block = stride * lengths[axis];
      for (long first = 0; first < size; first += block) {
        for (long at = first + stride; at < first + block; at += Long.SIZE) {
          joinWord(at, at - stride, (int) Math.min(first + block - at, Long.SIZE));
        }
      }
    }
  }

  /** Joins the runs of some elements with those of their neighbours along one axis. */
  private void joinWord(long at, long neighbour, int length) {
    // Two runs first touch where one of them starts.
    long touches =
        wordAt(bits, at)
            & wordAt(bits, neighbour)
            & (wordAt(starts, at) | wordAt(starts, neighbour))
            & (-1L >>> -length);
    for (; touches != 0; touches &= touches - 1) {
      int bit = Long.numberOfTrailingZeros(touches);
      int one = root(runAt(at + bit));
      int other = root(runAt(neighbour + bit));
      parents[Math.max(one, other)] = Math.min(one, other);
    }
  }

  /** The 64 bits from any position on. */
  private static long wordAt(long[] set, long position) {
    int word = (int) (position >> WORD_SHIFT);
    long next = word + 1 < set.length ? set[word + 1] : 0;
    return (set[word] >>> position) | (next << 1 << ~position);
  }

  private int runAt(long position) {
    int word = (int) (position >> WORD_SHIFT);
    return earlier[word] + Long.bitCount(starts[word] << ~position);
  }

  /** Halves the path as it goes. */
  private int root(int run) {
    int at = run;
    while (parents[at] != at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  private int numberRegions() {
    int regions = 0;
    for (int run = 1; run < parents.length; run++) {
      parents[run] = parents[run] == run ? ++regions : parents[parents[run]];
    }
    return regions;
  }

  private void write(HostBytes labels) {
    Parallel.forRanges(
        bits.length,
        size,
        (from, to) -> {
          int[] batch = new int[BATCH * Long.SIZE];
          for (long word = from; word < to; word += BATCH) {
            int length = batchLength(word, to);
            for (int i = 0; i < length; i += Long.SIZE) {
              labelWord((int) word + i / Long.SIZE, batch, i);
            }
            labels.write(word * Long.SIZE * Integer.BYTES, Integer.BYTES, batch, 0, length);
          }
        });
  }

  private void labelWord(int word, int[] labels, int first) {
    long set = bits[word];
    long starting = starts[word];
    int run = earlier[word];
    if (set == 0 || (set == -1 && starting == 0)) {
      Arrays.fill(labels, first, first + Long.SIZE, parents[run] & (int) set);
      return;
    }
    for (int i = 0; i < Long.SIZE; i++) {
      run += (int) (starting >>> i) & 1;
      labels[first + i] = parents[run] & -((int) (set >>> i) & 1);
    }
  }

  /** The number of elements in the batch that starts at a word. */
  private int batchLength(long word, long end) {
    return (int) (Math.min(Math.min(word + BATCH, end) * Long.SIZE, size) - word * Long.SIZE);
  }
}
