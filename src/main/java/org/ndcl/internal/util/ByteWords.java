package org.ndcl.internal.util;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Loops that take bytes eight at a time, since the JIT compiler vectorises no sum of bytes. */
public final class ByteWords {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final long ONES = 0x0101010101010101L;
  private static final long SIGNS = ONES << 7;
  private static final long EVEN_BYTES = 0x00ff00ff00ff00ffL;
  private static final long EVEN_SHORTS = 0x0000ffff0000ffffL;

  /** The bytes that one turn of a loop counts. */
  private static final int GROUP = 4 * Long.BYTES;

  /** The counts of so many bytes still fit eight lanes of 8 bits. */
  private static final int MAX_COUNTED = 63 * GROUP;

  /** The sums of so many bytes still fit four lanes of 16 bits. */
  private static final int MAX_SUMMED = 1024;

  private ByteWords() {}

  /** The eight bytes from an index on, the first of them lowest. */
  public static long at(byte[] bytes, int index) {
    return (long) WORDS.get(bytes, index);
  }

  /** How many of the bytes from {@code from} up to {@code to} are not zero. */
  public static int countNonzero(byte[] bytes, int from, int to) {
    int count = 0;
    int i = from;
    // Nearly all masks hold only 0 and 1, which need only be added.
    while (i <= to - GROUP) {
      int end = i + Math.min((to - i) & -GROUP, MAX_COUNTED);
      long lanes = 0;
      long seen = 0;
      for (int k = i; k < end; k += GROUP) {
        long a = at(bytes, k);
        long b = at(bytes, k + Long.BYTES);
        long c = at(bytes, k + 2 * Long.BYTES);
        long d = at(bytes, k + 3 * Long.BYTES);
        lanes += (a + b) + (c + d);
        seen |= (a | b) | (c | d);
      }
      if ((seen & ~ONES) != 0) {
        break;
      }
      count += addLanes(addPairs(lanes));
      i = end;
    }
    for (; i <= to - Long.BYTES; i += Long.BYTES) {
      long word = at(bytes, i);
      count += Long.bitCount((((word & ~SIGNS) + ~SIGNS) | word) & SIGNS);
    }
    for (; i < to; i++) {
      count += (bytes[i] | -bytes[i]) >>> (Integer.SIZE - 1);
    }
    return count;
  }

  /** The sum of the bytes from {@code from} up to {@code to}. */
  public static long sum(byte[] bytes, int from, int to, boolean isSigned) {
    // With its sign bit flipped, a signed byte is an unsigned one that is 128 too large.
    long flips = isSigned ? SIGNS : 0;
    long sum = (from - to) * (flips & 0xff);
    int i = from;
    while (i <= to - Long.BYTES) {
      long lanes = 0;
      for (int end = i + Math.min(to - i, MAX_SUMMED); i <= end - Long.BYTES; i += Long.BYTES) {
        lanes += addPairs(at(bytes, i) ^ flips);
      }
      sum += addLanes(lanes);
    }
    for (; i < to; i++) {
      sum += (bytes[i] ^ flips) & 0xff;
    }
    return sum;
  }

  /** Four lanes of 16 bits, each the sum of two of a word's bytes. */
  private static long addPairs(long word) {
    return (word & EVEN_BYTES) + ((word >>> Byte.SIZE) & EVEN_BYTES);
  }

  /** The sum of four lanes of 16 bits. */
  private static int addLanes(long lanes) {
    long halves = (lanes & EVEN_SHORTS) + ((lanes >>> Short.SIZE) & EVEN_SHORTS);
    return (int) (halves + (halves >>> Integer.SIZE));
  }
}
