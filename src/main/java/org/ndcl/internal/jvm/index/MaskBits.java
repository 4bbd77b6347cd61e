package org.ndcl.internal.jvm.index;

import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.ByteWords;
import org.ndcl.internal.util.Parallel;

/**
 * A copy of a mask with one bit for each flag. The flags are read once, eight at a time, so the
 * count stays right even if another thread or library changes them. Listing the true ones costs
 * nothing for a false one, and has one unpredictable branch for 64 flags.
 */
public final class MaskBits {
  /** The most flags whose bits the heap can easily spare. */
  public static final long MAX_FLAGS = Math.min(Runtime.getRuntime().maxMemory() / 2, 1L << 36);

  /** The words of a group, which has a running count. */
  private static final int GROUP = 16;

  /** So many flags cost as much as one element of a cheap map. */
  private static final int FLAGS_PER_WORK = 4;

  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long LOW_BITS = 0x7f * ONES;

  /** Multiplying by this moves the lowest bits of eight bytes into the highest byte. */
  private static final long GATHERS_BITS = 0x0102_0408_1020_4080L;

  private final long[] words;

  /** The number of true flags before each group, and last that of all. */
  private final long[] earlier;

  /** The number of runs: unbroken stretches of true flags within a group. */
  private final long runs;

  /** Copies so many flags, {@code step} bytes apart. */
  public MaskBits(HostBytes memory, long first, long step, long flags) {
    words = new long[(int) ((flags + Long.SIZE - 1) / Long.SIZE)];
    int groups = (words.length + GROUP - 1) / GROUP;
    earlier = new long[groups + 1];
    Parallel.forRanges(groups, flags / FLAGS_PER_WORK, new Packer(memory, first, step, flags));
    long starts = 0;
    for (int group = 1; group <= groups; group++) {
      starts += earlier[group] >>> Integer.SIZE;
      earlier[group] = earlier[group - 1] + (int) earlier[group];
    }
    runs = starts;
  }

  long count() {
    return earlier[earlier.length - 1];
  }

  /** Flag {@code i} is bit {@code i % 64} of word {@code i / 64}. */
  long[] words() {
    return words;
  }

  long runs() {
    return runs;
  }

  /** Lists the positions of one or more true flags, after skipping the first few. */
  void list(long skipped, int count, long[] positions) {
    long first = select(skipped);
    int word = (int) (first / Long.SIZE);
    long bits = words[word] & (-1L << first);
    for (int found = 0; ; bits = words[++word]) {
      long start = (long) word * Long.SIZE;
      for (; bits != 0; bits &= bits - 1) {
        positions[found++] = start + Long.numberOfTrailingZeros(bits);
        if (found == count) {
          return;
        }
      }
    }
  }

  /** The position of the true flag that has so many before it. */
  long select(long rank) {
    int group = groupOf(rank);
    int word = group * GROUP;
    int toSkip = (int) (rank - earlier[group]);
    for (; toSkip >= Long.bitCount(words[word]); word++) {
      toSkip -= Long.bitCount(words[word]);
    }
    long bits = words[word];
    for (; toSkip > 0; toSkip--) {
      bits &= bits - 1;
    }
    return (long) word * Long.SIZE + Long.numberOfTrailingZeros(bits);
  }

  /** The first position from {@code from} on whose flag has a value, or else {@code limit}. */
  long next(boolean value, long from, long limit) {
    long flip = value ? 0 : -1;
    int word = (int) (from / Long.SIZE);
    long bits = (words[word] ^ flip) & (-1L << from);
    while (bits == 0 && (word + 1L) * Long.SIZE < limit) {
      bits = words[++word] ^ flip;
    }
    return Math.min((long) word * Long.SIZE + Long.numberOfTrailingZeros(bits), limit);
  }

  /** The last group that has at most so many true flags before it. */
  private int groupOf(long rank) {
    int low = 0;
    for (int high = earlier.length - 1; high - low > 1; ) {
      int middle = (low + high) >>> 1;
      if (earlier[middle] <= rank) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Fills the words of a range of groups, and leaves each group's counts in {@link #earlier}. */
  private final class Packer implements Parallel.Range {
    private final HostBytes memory;
    private final long first;
    private final long step;
    private final long flags;

    Packer(HostBytes memory, long first, long step, long flags) {
      this.memory = memory;
      this.first = first;
      this.step = step;
      this.flags = flags;
    }

    @Override
    public void run(long from, long to) {
      long start = from * GROUP * Long.SIZE;
      long end = Math.min(to * GROUP * Long.SIZE, flags);
      if (step == 1 && memory.array() instanceof byte[] own) {
        pack(own, (int) (first + start), (int) (end - start), (int) (start / Long.SIZE));
      } else {
        packStaged(start, end);
      }
      for (int group = (int) from; group < to; group++) {
        earlier[group + 1] = countsOf(group);
      }
    }

    private void packStaged(long from, long to) {
      try (Batch batch = Batch.open()) {
        byte[] staged = batch.bytes;
        for (long start = from; start < to; start += staged.length) {
          int count = (int) Math.min(to - start, staged.length);
          memory.read(first + start * step, step, staged, 0, count);
          pack(staged, 0, count, (int) (start / Long.SIZE));
        }
      }
    }

    /** The number of a group's runs in the high half, and of its true flags in the low. */
    private long countsOf(int group) {
      int count = 0;
      int starts = 0;
      long carry = 0;
      int end = Math.min((group + 1) * GROUP, words.length);
      for (int word = group * GROUP; word < end; word++) {
        long bits = words[word];
        count += Long.bitCount(bits);
        starts += Long.bitCount(bits & ~((bits << 1) | carry));
        carry = bits >>> (Long.SIZE - 1);
      }
      return ((long) starts << Integer.SIZE) | count;
    }

    private void pack(byte[] bytes, int start, int count, int firstWord) {
      int whole = count / Long.SIZE;
      for (int word = 0; word < whole; word++) {
        words[firstWord + word] = wordAt(bytes, start + word * Long.SIZE);
      }
      long last = 0;
      for (int i = count - 1; i >= whole * Long.SIZE; i--) {
        last = (last << 1) | (((bytes[start + i] & 0xff) + 0xff) >> Byte.SIZE);
      }
      if (last != 0) {
        words[firstWord + whole] = last;
      }
    }

    private static long wordAt(byte[] bytes, int start) {
      long word = 0;
      long seen = 0;
      for (int i = 0; i < Long.SIZE; i += Long.BYTES) {
        long eight = ByteWords.at(bytes, start + i);
        word |= bitsOf(eight) << i;
        seen |= eight;
      }
      if ((seen & ~ONES) == 0) {
        return word;
      }
      // Any byte but 0 is true, though few masks have others than 1.
      word = 0;
      for (int i = 0; i < Long.SIZE; i += Long.BYTES) {
        long eight = ByteWords.at(bytes, start + i);
        word |= bitsOf(((((eight & LOW_BITS) + LOW_BITS) | eight) >>> (Byte.SIZE - 1)) & ONES) << i;
      }
      return word;
    }

    /** One bit for each of eight bytes that are 0 or 1. */
    private static long bitsOf(long eight) {
      return (eight * GATHERS_BITS) >>> (Long.SIZE - Byte.SIZE);
    }
  }
}
