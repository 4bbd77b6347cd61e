package org.ndcl.internal.jvm.index;

import org.ndcl.core.Shape;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/**
 * A list of indices, which any number of threads may read in batches. An index times the stride is
 * an offset in elements. The loop that uses an index also checks it, and throws an {@link
 * IndexOutOfBoundsException}, so the check needs no pass of its own.
 */
public abstract class Indices {
  /** As the length of an axis: the indices are valid as they are, even negative ones. */
  public static final long UNCHECKED = Long.MAX_VALUE;

  /** An indexed element costs about as much as this many elements of a cheap map. */
  static final int WORK_PER_INDEX = 2;

  final long count;
  final long stride;
  final long length;

  private final Shape shape;

  Indices(Shape shape, long length, long stride) {
    this.shape = shape;
    this.count = shape.size();
    this.stride = stride;
    this.length = length;
  }

  /** The shape of the array whose elements, in C order, are the list. */
  public final Shape shape() {
    return shape;
  }

  /** Writes each index's offset as an INT64, from the start of the memory on. */
  public final void writeOffsets(HostBytes target) {
    Parallel.forRanges(count, count * WORK_PER_INDEX, new OffsetWriter(target));
  }

  /** Reads the indices from number {@code first} on, as they are stored. */
  abstract void read(long first, int count, Batch batch);

  /** Reads the offsets of the indices from number {@code first} on. */
  final void readOffsets(long first, int count, Batch batch) {
    read(first, count, batch);
    if (length == UNCHECKED && stride == 1) {
      return;
    }
    long[] indices = batch.indices;
    for (int i = 0; i < count; i++) {
      indices[i] = checked(indices[i], length) * stride;
    }
  }

  /** The index on an axis of some length, where a negative one counts from the end. */
  static long checked(long index, long length) {
    if (index >= 0 && index < length) {
      return index;
    }
    if (index >= 0 || index < -length) {
      throw new IndexOutOfBoundsException(index);
    }
    return length == UNCHECKED ? index : index + length;
  }

  private final class OffsetWriter implements Parallel.Range {
    private final HostBytes target;

    OffsetWriter(HostBytes target) {
      this.target = target;
    }

    @Override
    public void run(long from, long to) {
      try (Batch batch = Batch.open()) {
        for (long first = from; first < to; first += Batch.LENGTH) {
          int taken = (int) Math.min(Batch.LENGTH, to - first);
          readOffsets(first, taken, batch);
          target.write(first * Long.BYTES, Long.BYTES, batch.indices, 0, taken);
        }
      }
    }
  }
}
