package org.ndcl.internal.util;

/** Sizes for arrays that the JIT's vector loops read side by side. */
public final class CacheLines {
  public static final int BYTES = 64;

  private static final int ARRAY_HEADER = 16;

  private CacheLines() {}

  /**
   * The length at which an array takes whole cache lines together with its header. The JIT aligns
   * one array of a loop with the lines. Arrays that are allocated together lie one after another,
   * so all are then aligned.
   */
  public static int paddedLength(int length, int elementBytes) {
    int bytes = (length * elementBytes + ARRAY_HEADER + BYTES - 1) & -BYTES;
    return (bytes - ARRAY_HEADER) / elementBytes;
  }
}
