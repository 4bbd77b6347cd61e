package org.ndcl.internal.jvm.sort;

import java.util.Arrays;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.memory.HostBytes;

/**
 * Four-byte elements on the heap, with a least-significant-digit radix sort for one thread. Keys
 * are those of {@link SortPlan}, shifted to be unsigned.
 */
final class Words {
  private static final int MAX_DIGIT_BITS = 11;

  /** Consecutive elements in memory. */
  record Run(HostBytes bytes, long first, long length) {
    Run part(long start, long count) {
      return new Run(bytes, first + start, count);
    }
  }

  private final boolean floating;
  private final int flip;
  private final int infinity;
  private final int[] digits;
  private final int[] places = new int[1 << MAX_DIGIT_BITS];
  private int[] words;
  private int[] spare;

  Words(SortPlan plan, int capacity) {
    this.floating = plan.isFloating();
    this.flip = (int) plan.flip();
    this.infinity = (int) plan.infinity();
    this.words = new int[capacity];
    this.spare = new int[capacity];
    this.digits = new int[capacity];
  }

  /** Sorts a run in place. Its keys, less {@code base}, differ only in their lowest bits. */
  void sort(Run run, int base, int bits) {
    int count = (int) run.length;
    int passes = (bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
    read(run);
    for (int shift = 0; shift < bits; passes--) {
      int digitBits = (bits - shift) / passes;
      digits(count, base, shift, digitBits);
      Arrays.fill(places, 0, 1 << digitBits, 0);
      count(digits, count, places);
      for (int digit = 0, place = 0; digit < 1 << digitBits; digit++) {
        int equal = places[digit];
        places[digit] = place;
        place += equal;
      }
      distribute(words, digits, count, places, spare);
      int[] written = spare;
      spare = words;
      words = written;
      shift += digitBits;
    }
    run.bytes.write(run.first * Integer.BYTES, Integer.BYTES, words, 0, count);
  }

  /** Returns the array that holds the elements. */
  int[] read(Run run) {
    run.bytes.read(run.first * Integer.BYTES, Integer.BYTES, words, 0, (int) run.length);
    return words;
  }

  /** Extracts one digit of each key less {@code base}, and returns the array that holds them. */
  int[] digits(int count, int base, int shift, int bits) {
    if (floating) {
      IntPartitioner.floatKeys(words, digits, count, flip, infinity);
    }
    int turn = (floating ? 0 : flip) ^ Integer.MIN_VALUE;
    extract(floating ? digits : words, digits, count, turn, base, shift, (1 << bits) - 1);
    return digits;
  }

  static void count(int[] digits, int count, int[] counts) {
    for (int i = 0; i < count; i++) {
      counts[digits[i]]++;
    }
  }

  private static void extract(
      int[] keys, int[] digits, int count, int turn, int base, int shift, int mask) {
    for (int i = 0; i < count; i++) {
      digits[i] = (((keys[i] ^ turn) - base) >>> shift) & mask;
    }
  }

  private static void distribute(int[] words, int[] digits, int count, int[] places, int[] target) {
    for (int i = 0; i < count; i++) {
      target[places[digits[i]]++] = words[i];
    }
  }
}
