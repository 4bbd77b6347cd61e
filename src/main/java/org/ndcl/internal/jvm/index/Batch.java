package org.ndcl.internal.jvm.index;

import org.ndcl.internal.util.SlotPool;

/**
 * One thread's buffers for working on a batch of {@link Indices}. A new array lies in no cache, and
 * costs as much as a gather into it, so batches are pooled.
 */
final class Batch implements AutoCloseable {
  /** Long enough to hide the cost of a call, and short enough for the first-level cache. */
  static final int LENGTH = 1024;

  private static final SlotPool<Batch> IDLE = new SlotPool<>();

  /** The indices that were read last. */
  long[] indices = new long[LENGTH];

  long[] spare = new long[LENGTH];

  // Each holds values between two loops.
  final byte[] bytes = new byte[Long.BYTES * LENGTH];
  final short[] shorts = new short[2 * LENGTH];
  final int[] ints = new int[2 * LENGTH];
  final long[] longs = new long[2 * LENGTH];
  final float[] floats = new float[2 * LENGTH];
  final double[] doubles = new double[2 * LENGTH];

  private Batch() {}

  static Batch open() {
    Batch idle = IDLE.take();
    return idle != null ? idle : new Batch();
  }

  /** Exchanges the indices with the spare array. */
  void swap() {
    long[] next = spare;
    spare = indices;
    indices = next;
  }

  @Override
  public void close() {
    IDLE.keep(this);
  }
}
