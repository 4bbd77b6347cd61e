package org.ndcl.internal.jvm.linalg;

import org.ndcl.internal.jvm.interpreter.Register;
import org.ndcl.internal.memory.HostBytes;

/**
 * The loops of {@link JvmMatmul}, for one primitive type. A row holds the parts of its elements
 * side by side. Positions and strides in memory count elements.
 *
 * @param <R> a primitive array
 */
interface RowProducts<R> {
  /** A row length rounded up to the steps of four that {@link #multiplyNarrow} takes. */
  static int padded(int width) {
    return (width + 3) & -4;
  }

  /** Whether a run of parts is long and dense enough to be copied in bulk. */
  static boolean isBulk(long firstByte, long stride, int parts, int partSize) {
    return stride == 1
        && parts >= Register.BULK
        && HostBytes.inOneWindow(firstByte, firstByte + (long) parts * partSize);
  }

  R[] allocate(int rows, int length);

  void read(R row, HostBytes bytes, long first, long stride, int count, int parts);

  /**
   * Writes a row to memory: a sign of 1 adds it, -1 subtracts it, and 0 overwrites. The contents of
   * {@code row} may be destroyed.
   */
  void write(R row, HostBytes bytes, long first, long stride, int count, int parts, int sign);

  /** Multiplies complex elements by the imaginary unit. */
  void timesI(R row, R result, int count);

  /**
   * Adds to the sums a row's factors from {@code first} on, times a block, in loops that the JIT
   * vectorises. The sums are zeroed first if {@code first} is 0.
   */
  void multiplyWide(R factors, int first, R[] block, R sums, int depth, int width);

  /** Two rows times a block, with 2 × 4 sums at a time in registers. */
  void multiplyNarrow(R[] factors, R[] block, R[] sums, int depth, int width);
}
