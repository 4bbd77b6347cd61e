package org.ndcl.internal.jvm.sort;

import java.nio.IntBuffer;
import java.util.Arrays;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.SortPlan;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.memory.Memory;
import org.ndcl.internal.util.Parallel;

/**
 * A least-significant-digit radix sort, in three digits, for long rows of four-byte elements. With
 * keys so short and no indices to move, it beats the sample sort of {@link JvmSort}.
 */
final class WordSort {
  private static final int DIGIT_BITS = 11;
  private static final int DIGITS = 1 << DIGIT_BITS;
  private static final int BATCH = 1024;
  private static final int CHUNK_LENGTH = 1 << 16;
  private static final int MAX_CHUNKS = 64;

  /** A row in memory, from the byte of its first element on. */
  private record Row(HostBytes bytes, long start) {}

  private final long length;
  private final boolean floating;
  private final int flip;
  private final int infinity;

  /** For each chunk and digit: a count, and then the byte at which the next element goes. */
  private final long[][] places;

  private WordSort(SortPlan plan) {
    this.length = plan.length();
    this.floating = plan.isFloating();
    this.flip = (int) plan.flip();
    this.infinity = (int) plan.infinity();
    this.places = new long[(int) Math.min((length - 1) / CHUNK_LENGTH + 1, MAX_CHUNKS)][DIGITS];
  }

  static boolean suits(SortPlan plan) {
    return plan.itemSize() == Integer.BYTES && !plan.indexed();
  }

  static void run(SortPlan plan) {
    WordSort sort = new WordSort(plan);
    HostBytes input = plan.input().block().awaitBytes();
    HostBytes output = plan.output().block().awaitBytes();
    long rowBytes = plan.length() * Integer.BYTES;
    long first = plan.input().layout().offset() * Integer.BYTES;
    try (Memory memory = JvmBackend.INSTANCE.pool().allocate(rowBytes, UsmType.HOST)) {
      Row spare = new Row(memory.block().awaitBytes(), 0);
      for (long row = 0; row < plan.rows(); row++) {
        Row sorted = new Row(output, row * rowBytes);
        sort.byDigit(new Row(input, first + row * rowBytes), sorted, 0);
        sort.byDigit(sorted, spare, DIGIT_BITS);
        sort.byDigit(spare, sorted, 2 * DIGIT_BITS);
      }
    }
  }

  private void byDigit(Row source, Row target, int shift) {
    for (long[] counts : places) {
      Arrays.fill(counts, 0);
    }
    forEachBatch(source, shift, (words, digits, count, counts) -> count(digits, count, counts));
    long place = target.start;
    for (int digit = 0; digit < DIGITS; digit++) {
      for (long[] ofChunk : places) {
        long count = ofChunk[digit];
        ofChunk[digit] = place;
        place += count * Integer.BYTES;
      }
    }
    forEachBatch(
        source,
        shift,
        (words, digits, count, next) -> distribute(words, digits, count, next, target.bytes));
  }

  private interface Step {
    void take(int[] words, int[] digits, int count, long[] placesOfChunk);
  }

  private void forEachBatch(Row source, int shift, Step step) {
    Parallel.forRanges(
        places.length,
        length,
        (from, to) -> {
          int[] words = new int[BATCH];
          int[] digits = new int[BATCH];
          for (int chunk = (int) from; chunk < to; chunk++) {
            long end = length * (chunk + 1) / places.length;
            for (long next = length * chunk / places.length; next < end; ) {
              long bytes = Math.min(BATCH, end - next) * Integer.BYTES;
              IntBuffer batch =
                  source.bytes.slice(source.start + next * Integer.BYTES, bytes).asIntBuffer();
              int count = batch.limit();
              batch.get(words, 0, count);
              findDigits(words, digits, count, shift);
              step.take(words, digits, count, places[chunk]);
              next += count;
            }
          }
        });
  }

  /** Extracts one digit of each key that {@link SortPlan} describes, taken as unsigned. */
  private void findDigits(int[] words, int[] digits, int count, int shift) {
    if (floating) {
      floatKeys(words, digits, count, flip, infinity);
    }
    int[] keys = floating ? digits : words;
    int turn = (floating ? 0 : flip) ^ Integer.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      digits[i] = ((keys[i] ^ turn) >>> shift) & (DIGITS - 1);
    }
  }

  private static void floatKeys(int[] words, int[] keys, int count, int flip, int infinity) {
    for (int i = 0; i < count; i++) {
      int magnitude = words[i] & Integer.MAX_VALUE;
      int sign = words[i] >> (Integer.SIZE - 1);
      int isNan = (infinity - magnitude) >> (Integer.SIZE - 1);
      keys[i] = ((((magnitude ^ sign) - sign) ^ flip) | isNan) ^ (isNan << (Integer.SIZE - 1));
    }
  }

  private static void count(int[] digits, int count, long[] counts) {
    for (int i = 0; i < count; i++) {
      counts[digits[i]]++;
    }
  }

  private static void distribute(
      int[] words, int[] digits, int count, long[] next, HostBytes target) {
    for (int i = 0; i < count; i++) {
      long place = next[digits[i]];
      next[digits[i]] = place + Integer.BYTES;
      target.window(place).putInt(HostBytes.index(place), words[i]);
    }
  }
}
