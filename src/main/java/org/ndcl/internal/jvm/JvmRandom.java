package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.Distribution.Continuous;
import org.ndcl.internal.backend.Distribution.Discrete;
import org.ndcl.internal.backend.RandomPlan;
import org.ndcl.internal.ir.Integers;
import org.ndcl.internal.jvm.interpreter.Scratch;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * Draws random elements, as {@code random.cl} does, a batch at a time. For integers, a 32- or
 * 64-bit word is held at the top of a {@code long}, where it is the same fraction of 2^64, so one
 * formula serves both.
 */
final class JvmRandom {
  /** Elements in a batch. */
  private static final int BATCH = 512;

  private static final int BLOCK_BITS = 128;
  private static final long HIGH_WORD = -1L << Integer.SIZE;

  private final RandomPlan plan;
  private final HostBytes output;
  private final long size;
  private final int itemSize;
  private final int wordBits;
  private final int wordsPerBlock;
  private final long[] words;

  private JvmRandom(RandomPlan plan, HostBytes output) {
    this.plan = plan;
    this.output = output;
    this.size = plan.output().layout().size();
    this.itemSize = plan.output().type().itemSize();
    this.wordBits = plan.wordBits();
    this.wordsPerBlock = BLOCK_BITS / wordBits;
    this.words = new long[((countFrom(0) - 1) / wordsPerBlock + 1) * wordsPerBlock];
  }

  static void run(RandomPlan plan) {
    HostBytes output = plan.output().block().awaitBytes();
    long size = plan.output().layout().size();
    if (plan.distribution() instanceof Continuous reals) {
      Parallel.forRanges(
          Integers.ceilDiv(size, JvmVariates.BATCH),
          size * RandomPlan.WORK,
          (from, to) -> {
            try (Scratch scratch = Scratch.open()) {
              JvmVariates variates = new JvmVariates(plan, reals, output, scratch);
              for (long batch = from; batch < to; batch++) {
                variates.fill(batch);
              }
            }
          });
    } else {
      Discrete range = (Discrete) plan.distribution();
      Parallel.forRanges(
          Integers.ceilDiv(size, BATCH),
          size * RandomPlan.WORK,
          (from, to) -> new JvmRandom(plan, output).fillIntegers(range, from * BATCH, to * BATCH));
    }
  }

  private void fillIntegers(Discrete range, long start, long end) {
    long threshold = range.threshold() << (Long.SIZE - wordBits);
    for (long first = start; first < end; first += BATCH) {
      drawBatch(first);
      scaleIntegers(range, threshold, first);
      int count = countFrom(first);
      if (itemSize == Long.BYTES) {
        output.write(first * Long.BYTES, Long.BYTES, words, 0, count);
      } else {
        for (int i = 0; i < count; i++) {
          output.putBits((first + i) * itemSize, itemSize, words[i]);
        }
      }
    }
  }

  private void scaleIntegers(Discrete range, long threshold, long first) {
    long span = range.span();
    long[] redrawn = new long[wordsPerBlock];
    for (int i = 0; i < words.length; i++) {
      long word = words[i];
      for (long attempt = 1; Long.compareUnsigned(word * span, threshold) < 0; attempt++) {
        drawBlock((first + i) / wordsPerBlock, attempt, redrawn, 0);
        word = redrawn[i % wordsPerBlock];
      }
      words[i] = range.low() + unsignedMultiplyHigh(word, span);
    }
  }

  private void drawBatch(long first) {
    long block = first / wordsPerBlock;
    for (int i = 0; i < words.length; i += wordsPerBlock) {
      drawBlock(block++, 0, words, i);
    }
  }

  private void drawBlock(long block, long attempt, long[] target, int at) {
    plan.source().block(block, attempt, target, at);
    if (wordBits == Integer.SIZE) {
      target[at + 3] = target[at + 1] & HIGH_WORD;
      target[at + 2] = target[at + 1] << Integer.SIZE;
      target[at + 1] = target[at] & HIGH_WORD;
      target[at] <<= Integer.SIZE;
    }
  }

  private int countFrom(long first) {
    return (int) Math.min(size - first, BATCH);
  }

  private static long unsignedMultiplyHigh(long a, long b) {
    return Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a);
  }
}
