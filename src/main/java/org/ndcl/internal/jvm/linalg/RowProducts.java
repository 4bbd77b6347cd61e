package org.ndcl.internal.jvm.linalg;

import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Spares;

/**
 * The loops of {@link TiledProducts}, for one primitive type. A row holds the parts of its elements
 * side by side.
 *
 * @param <R> a primitive array
 */
interface RowProducts<R> {
  /** The rows that {@link #multiply} takes together. */
  int GROUP = 4;

  /** A matrix in memory. Positions and strides count elements, each of so many parts. */
  record Matrix(HostBytes bytes, long rowStride, long columnStride, int parts) {}

  /** Arrays of one length. */
  final class Rows<R> {
    final R[] arrays;
    final int length;

    Rows(R[] arrays, int length) {
      this.arrays = arrays;
      this.length = length;
    }
  }

  R[] allocate(int rows, int length);

  Spares<Rows<R>> spareFactors();

  Spares<Rows<R>> spareSums();

  void clear(R row, int length);

  /** Copies the block that starts at element {@code first} into the rows. */
  void read(R[] rows, Matrix matrix, long first, int height, int width);

  /**
   * Writes a row to memory: a sign of 1 adds it, -1 subtracts it, and 0 overwrites. The contents of
   * {@code spare} are destroyed.
   */
  void write(R row, R spare, Matrix matrix, long first, int width, int sign);

  /** Multiplies complex elements by the imaginary unit. */
  void timesI(R row, R result, int count);

  /**
   * Continues the sums of at most {@link #GROUP} rows, from {@code row} on, with their factors from
   * {@code first} on times a block. Here {@code first}, the depth and the width count parts.
   */
  void multiply(
      R[] sums, R[] factors, int row, int count, int first, R[] block, int depth, int width);
}
