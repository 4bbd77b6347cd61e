package org.ndcl.internal.jvm.sort;

import java.util.Arrays;
import org.ndcl.internal.util.Spares;

/**
 * Finds the stable order of some keys, on one thread. A radix sort orders them by the leading bits
 * in which they differ, and the stretches that still tie are then sorted in the same way.
 */
final class KeySorter implements AutoCloseable {
  private static final int MAX_DIGIT_BITS = 11;

  /** A range of 2^n keys is ordered by n bits plus this many, which leaves few ties. */
  private static final int SPARE_BITS = 8;

  private static final int MAX_RANK_SORT_LENGTH = 20;

  private static final int MIN_CAPACITY = 1024;
  private static final Spares<KeySorter> SPARES = new Spares<>();

  /** The keys, for the caller to fill. Sorting does not move them. */
  final long[] keys;

  /** For the caller: what belongs to each key. */
  final long[] payloads;

  /** For the caller: room for narrow elements on their way to or from memory. */
  final int[] words = new int[1024];

  /**
   * The sort's records: a key's index in the low half and, during a radix step, its leading bits.
   */
  private final long[] entries;

  private final long[] spare;
  private final int[] low = new int[1 << MAX_DIGIT_BITS];
  private final int[] high = new int[1 << MAX_DIGIT_BITS];

  private KeySorter(int capacity) {
    keys = new long[capacity];
    payloads = new long[capacity];
    entries = new long[capacity];
    spare = new long[capacity];
  }

  /** A sorter for at least so many keys. */
  static KeySorter open(int capacity) {
    KeySorter spare = SPARES.take();
    return spare != null && spare.keys.length >= capacity
        ? spare
        : new KeySorter(Math.max(capacity, MIN_CAPACITY));
  }

  /** Sorts the first keys, in separate rows of a length. */
  void sortRows(int count, int length) {
    for (int i = 0; i < count; i++) {
      entries[i] = i;
    }
    for (int start = 0; start < count; start += length) {
      sort(start, start + length);
    }
  }

  /** The payloads in the order of the sorted keys. They are valid until the next sort. */
  long[] sortedPayloads(int count) {
    for (int rank = 0; rank < count; rank++) {
      spare[rank] = payloads[indexAt(rank)];
    }
    return spare;
  }

  @Override
  public void close() {
    SPARES.keep(this);
  }

  private void sort(int from, int to) {
    if (to - from <= MAX_RANK_SORT_LENGTH) {
      sortByRank(from, to);
    } else if (!sortByLeadingBits(from, to)) {
      // Keys that are out of order have the same leading bits. Equal ones, which may be many, stay.
      for (int i = nextDescent(from, to); i < to; i = nextDescent(i, to)) {
        int leading = leadingBits(entries[i]);
        int start = i - 1;
        while (start > from && leadingBits(entries[start - 1]) == leading) {
          start--;
        }
        while (i < to && leadingBits(entries[i]) == leading) {
          i++;
        }
        sort(start, i);
        // That sort has overwritten the leading bits, so no later stretch may extend into it.
        from = i;
      }
    }
  }

  /**
   * The first entry after {@code from} with a lower key than the one before, or else {@code to}.
   */
  private int nextDescent(int from, int to) {
    long previous = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      long key = keys[indexAt(i)];
      if (key < previous) {
        return i;
      }
      previous = key;
    }
    return to;
  }

  /** The index of the key that has a rank. */
  private int indexAt(int rank) {
    return (int) entries[rank];
  }

  /** Sorts a short range by counting the keys that precede each, with no unpredictable branch. */
  private void sortByRank(int from, int to) {
    int length = to - from;
    int[] indices = low;
    for (int i = 0; i < length; i++) {
      indices[i] = indexAt(from + i);
      spare[i] = keys[indices[i]];
    }
    int[] ranks = high;
    for (int i = 0; i < length; i++) {
      long key = spare[i];
      int rank = i;
      for (int earlier = 0; earlier < i; earlier++) {
        int overtakes = isLess(key, spare[earlier]);
        ranks[earlier] += overtakes;
        rank -= overtakes;
      }
      ranks[i] = rank;
    }
    for (int i = 0; i < length; i++) {
      entries[from + ranks[i]] = indices[i];
    }
  }

  /** Orders by one or two digits, and tells whether those were all the bits that differ. */
  private boolean sortByLeadingBits(int from, int to) {
    long lowest = Long.MAX_VALUE;
    long highest = Long.MIN_VALUE;
    for (int i = from; i < to; i++) {
      long key = keys[indexAt(i)];
      lowest = Math.min(lowest, key);
      highest = Math.max(highest, key);
    }
    int differing = bitLength(highest - lowest);
    if (differing == 0) {
      return true;
    }
    int lengthBits = bitLength(to - from);
    int bits = Math.min(differing, Math.min(lengthBits + SPARE_BITS, 2 * MAX_DIGIT_BITS));
    int lowBits = bits <= Math.min(lengthBits, MAX_DIGIT_BITS) ? bits : bits / 2;
    int lowMask = (1 << lowBits) - 1;
    int highMask = (1 << (bits - lowBits)) - 1;
    Arrays.fill(low, 0, lowMask + 1, 0);
    Arrays.fill(high, 0, highMask + 1, 0);
    for (int i = from; i < to; i++) {
      int index = indexAt(i);
      int leading = (int) ((keys[index] - lowest) >>> (differing - bits));
      entries[i] = (long) leading << Integer.SIZE | index;
      low[leading & lowMask]++;
      high[leading >> lowBits]++;
    }
    distribute(entries, spare, from, to, low, 0, lowMask);
    if (highMask == 0) {
      System.arraycopy(spare, from, entries, from, to - from);
    } else {
      distribute(spare, entries, from, to, high, lowBits, highMask);
    }
    return bits == differing;
  }

  private static void distribute(
      long[] source, long[] target, int from, int to, int[] counts, int shift, int mask) {
    for (int digit = 0, start = from; digit <= mask; digit++) {
      int count = counts[digit];
      counts[digit] = start;
      start += count;
    }
    for (int i = from; i < to; i++) {
      long entry = source[i];
      target[counts[(leadingBits(entry) >> shift) & mask]++] = entry;
    }
  }

  /** 1 if a is less than b, else 0. It is arithmetic because a comparison may become a branch. */
  static int isLess(long a, long b) {
    long difference = a - b;
    return (int) ((difference ^ ((a ^ b) & (difference ^ a))) >>> (Long.SIZE - 1));
  }

  private static int leadingBits(long entry) {
    return (int) (entry >> Integer.SIZE);
  }

  static int bitLength(long unsigned) {
    return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
  }
}
