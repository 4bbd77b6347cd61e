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

  /** The bytes that one turn of a loop counts. */
  private static final int GROUP = 64;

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
    for (; i <= to - GROUP; i += GROUP) {
      long sum = 0;
      long seen = 0;
      for (int k = 0; k < GROUP; k += Long.BYTES) {
        long word = at(bytes, i + k);
        sum += word;
        seen |= word;
      }
      if ((seen & ~ONES) != 0) {
        break;
      }
      count += (int) ((sum * ONES) >>> (Long.SIZE - Byte.SIZE));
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
        long word = at(bytes, i) ^ flips;
        lanes += (word & EVEN_BYTES) + ((word >>> Byte.SIZE) & EVEN_BYTES);
      }
      for (; lanes != 0; lanes >>>= Short.SIZE) {
        sum += lanes & 0xffff;
      }
    }
    for (; i < to; i++) {
      sum += (bytes[i] ^ flips) & 0xff;
    }
    return sum;
  }
}
