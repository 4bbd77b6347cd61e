package org.ndcl.internal.jvm.index;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * One thread's buffers for working on a batch of {@link Indices}. A new array lies in no cache, and
 * costs as much as a gather into it, so batches are pooled. The pool is a few shared slots, because
 * a thread-local would pin the class loader and keep a batch for every virtual thread.
 */
final class Batch implements AutoCloseable {
  /** Long enough to hide the cost of a call, and short enough for the first-level cache. */
  static final int LENGTH = 1024;

  private static final int SLOTS = 32;

  /** Gives each slot a cache line of its own. */
  private static final int SLOT_SPACING = 16;

  private static final AtomicReferenceArray<@Nullable Batch> IDLE =
      new AtomicReferenceArray<>(SLOTS * SLOT_SPACING);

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

  private final int slot;

  private Batch(int slot) {
    this.slot = slot;
  }

  static Batch open() {
    int slot = (int) (Thread.currentThread().getId() & (SLOTS - 1)) * SLOT_SPACING;
    Batch idle = IDLE.getAndSet(slot, null);
    return idle != null ? idle : new Batch(slot);
  }

  /** Exchanges the indices with the spare array. */
  void swap() {
    long[] next = spare;
    spare = indices;
    indices = next;
  }

  @Override
  public void close() {
    IDLE.lazySet(slot, this);
  }
}
