package org.ndcl.internal.jvm.sort;

import java.util.Arrays;

/**
 * How the keys of one chunk of a row lie to a range. Those strictly inside it are listed. Those at
 * its ends are only counted, since a row may hold any number of them.
 */
final class Band {
  int below;
  int atLow;
  int atHigh;
  int size;
  long[] keys = new long[0];

  void reserve(int more) {
    if (size + more > keys.length) {
      keys = Arrays.copyOf(keys, 2 * (size + more));
    }
  }

  /** For a key from {@code low} to {@code high}, for which there is room. */
  void add(long key, long low, long high) {
    if (key == low) {
      atLow++;
    } else if (key == high) {
      atHigh++;
    } else {
      keys[size++] = key;
    }
  }

  /** How many of the chunk's keys are below a pivot within the range, and how many equal it. */
  int[] countsAround(long pivot, long low, long high) {
    if (pivot == low) {
      return new int[] {below, atLow};
    }
    int less = 0;
    int greater = 0;
    for (int i = 0; i < size; i++) {
      less += KeySorter.isLess(keys[i], pivot);
      greater += KeySorter.isLess(pivot, keys[i]);
    }
    return new int[] {below + atLow + less, pivot == high ? atHigh : size - less - greater};
  }
}
