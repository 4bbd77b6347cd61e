package org.ndcl.internal.jvm;

import java.util.Arrays;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.jvm.interpreter.Scratch;

/**
 * Computes consecutive blocks of {@link Philox} side by side, each half of a round as one loop that
 * the JIT compiler vectorises. The state is the products of the last two rounds, whose halves make
 * the next round's words.
 */
final class PhiloxLanes {
  private static final long WORD = 0xffffffffL;

  private final Philox source;
  private final long[][] products = new long[4][];

  /** Has room for up to {@link Scratch#LANES} blocks. */
  PhiloxLanes(Philox source, Scratch scratch, int blocks) {
    this.source = source;
    for (int i = 0; i < products.length; i++) {
      products[i] = scratch.take(DType.INT64, blocks).longs;
    }
  }

  /** Writes the halves of {@code count} blocks, from number {@code first} on. */
  void draw(long first, int count, long[] halves) {
    long[] left = products[0];
    long[] right = products[1];
    long[] olderLeft = products[2];
    long[] olderRight = products[3];
    start(source.counterLow() + first, left, olderRight, count);
    Arrays.fill(right, 0, count, Philox.MULTIPLIER_1 * (source.counterHigh() & WORD));
    Arrays.fill(olderLeft, 0, count, source.counterHigh() >>> Integer.SIZE);
    int key0 = (int) source.key();
    int key1 = (int) (source.key() >>> Integer.SIZE);
    for (int round = 1; round < Philox.ROUNDS; round++) {
      long[] nextLeft = multiply(right, olderRight, key0, Philox.MULTIPLIER_0, count);
      long[] nextRight = multiply(left, olderLeft, key1, Philox.MULTIPLIER_1, count);
      olderLeft = left;
      olderRight = right;
      left = nextLeft;
      right = nextRight;
      key0 += Philox.KEY_STEP_0;
      key1 += Philox.KEY_STEP_1;
    }
    finish(right, olderRight, key0, halves, 0, count);
    finish(left, olderLeft, key1, halves, 1, count);
  }

  /** The first round's product of each counter's first word, and its second word. */
  private static void start(long counter, long[] firstProducts, long[] secondWords, int count) {
    for (int i = 0; i < count; i++) {
      firstProducts[i] = Philox.MULTIPLIER_0 * ((counter + i) & WORD);
      secondWords[i] = (counter + i) >>> Integer.SIZE;
    }
  }

  /** Replaces the older products by those of the next round. */
  private static long[] multiply(long[] last, long[] older, long key, long multiplier, int count) {
    for (int i = 0; i < count; i++) {
      older[i] = multiplier * word(last[i], older[i], key);
    }
    return older;
  }

  private static void finish(
      long[] last, long[] older, long key, long[] halves, int half, int count) {
    for (int i = 0; i < count; i++) {
      halves[2 * i + half] = last[i] << Integer.SIZE | word(last[i], older[i], key);
    }
  }

  private static long word(long last, long older, long key) {
    return ((last >>> Integer.SIZE) ^ older ^ key) & WORD;
  }
}
