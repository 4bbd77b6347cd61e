package org.ndcl.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/**
 * An array's dtype and shape, and the row at which each block starts. No block is empty, except the
 * only block of an array without rows.
 */
final class Split implements Serializable {
  /** A block travels as one Java array. */
  static final long MAX_BYTES = Integer.MAX_VALUE - 8;

  private static final long serialVersionUID = 1;
  private static final long DEFAULT_BLOCK_BYTES = 64 << 20;

  /** Arithmetic promotes narrow types: 64 MiB of UINT8 minus their mean would take 512 MiB. */
  private static final long DEFAULT_BLOCK_ELEMENTS = 1 << 24;

  /** Spark's own limit for the partitions of a shuffle. */
  private static final long MAX_BLOCKS = 1 << 24;

  private final DType dtype;
  private final long[] lengths;

  /** One more than there are blocks, so that the last is the number of rows. */
  private final long[] starts;

  private Split(DType dtype, long[] lengths, long[] starts) {
    this.dtype = dtype;
    this.lengths = lengths;
    this.starts = starts;
  }

  /** Blocks of equal length, but for the last. */
  static Split even(String function, DType dtype, Shape shape, long blockRows) {
    return of(function, dtype, shape, cut(function, shape.get(0), blockRows));
  }

  /** Blocks of these lengths, or one empty block if there are none. They replace the first axis. */
  static Split of(String function, DType dtype, Shape shape, long[] blockRows) {
    long[] starts = new long[Math.max(1, blockRows.length) + 1];
    for (int block = 0; block < blockRows.length; block++) {
      starts[block + 1] = starts[block] + blockRows[block];
    }
    long[] lengths = shape.with(0, starts[starts.length - 1]).toArray();
    return new Split(dtype, lengths, starts).requireSmallBlocks(function);
  }

  /** The lengths of the blocks into which some rows fall. */
  static long[] cut(String function, long rows, long blockRows) {
    long blocks = -Math.floorDiv(-rows, requirePositive(function, blockRows));
    if (blocks > MAX_BLOCKS) {
      throw new IllegalArgumentException(
          "%s: %d rows make %d blocks of %d, but Spark takes at most %d; use more rows in a block"
              .formatted(function, rows, blocks, blockRows, MAX_BLOCKS));
    }
    return LongStream.range(0, blocks)
        .map(i -> Math.min(blockRows, rows - i * blockRows))
        .toArray();
  }

  static long requirePositive(String function, long blockRows) {
    if (blockRows < 1) {
      throw new IllegalArgumentException(
          function + ": a block of " + blockRows + " rows is asked for; it needs at least 1");
    }
    return blockRows;
  }

  static Shape requireRows(String function, Shape shape) {
    if (shape.ndim() == 0) {
      throw new IllegalArgumentException(
          function + ": a 0-d array has no first axis to split; give it the shape (1,)");
    }
    return shape;
  }

  /** The rows of a block of the default size. They depend on no property of the cluster. */
  static long defaultBlockRows(DType dtype, Shape shape) {
    long elements = Math.min(DEFAULT_BLOCK_ELEMENTS, DEFAULT_BLOCK_BYTES / dtype.itemSize());
    return Math.max(1, elements / Math.max(1, rowSize(shape)));
  }

  static long rowSize(Shape shape) {
    return shape.with(0, 1).size();
  }

  /** The same blocks of another array, which has as many rows. */
  Split holding(String function, DType newType, Shape shape) {
    if (shape.ndim() == 0 || shape.get(0) != rows()) {
      throw new IllegalArgumentException(
          "%s: a result of shape %s does not keep the %d rows of shape %s"
              .formatted(function, shape, rows(), shape()));
    }
    return new Split(newType, shape.toArray(), starts).requireSmallBlocks(function);
  }

  DType dtype() {
    return dtype;
  }

  Shape shape() {
    return Shape.of(lengths);
  }

  Shape shape(int block) {
    return shape().with(0, rows(block));
  }

  int blocks() {
    return starts.length - 1;
  }

  long rows() {
    return lengths[0];
  }

  long rows(int block) {
    return stop(block) - start(block);
  }

  long[] blockRows() {
    return IntStream.range(0, blocks()).mapToLong(this::rows).toArray();
  }

  long start(int block) {
    return starts[block];
  }

  long stop(int block) {
    return starts[block + 1];
  }

  long rowBytes() {
    return rowSize(shape()) * dtype.itemSize();
  }

  long bytes() {
    return rows() * rowBytes();
  }

  /** A stand-in for a block, on which the driver can try a function. */
  NdArray zeros(long rows) {
    return Nd.zeros(shape().with(0, rows), dtype);
  }

  boolean isCutLike(Split other) {
    return Arrays.equals(starts, other.starts);
  }

  private Split requireSmallBlocks(String function) {
    long longest = Arrays.stream(blockRows()).max().orElseThrow();
    if (longest > MAX_BYTES / dtype.itemSize() / Math.max(1, rowSize(shape()))) {
      throw new IllegalArgumentException(
          "%s: a block of %s %s would reach the limit of 2 GiB; use smaller blocks"
              .formatted(function, dtype, shape().with(0, longest)));
    }
    return this;
  }
}
