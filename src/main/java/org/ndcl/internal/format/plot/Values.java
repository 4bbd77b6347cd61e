package org.ndcl.internal.format.plot;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Index;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.tracking.Tracking;

/**
 * A copy of an array's elements in C order, which belongs to no scope. A large copy stays on its
 * device, which reduces it to blocks. A block is read only where its summary will not do.
 */
final class Values {
  private static final int MAX_ON_HEAP = 1 << 16;
  private static final int MIN_BLOCKS = 1 << 13;
  private static final int WINDOW = 1 << 14;

  /** A summary of each whole block. Its lowest and highest value are NaN if any value is. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and never changed.
  record Blocks(long length, double[] first, double[] lowest, double[] highest, double[] last) {
    static final Blocks NONE =
        new Blocks(1, new double[0], new double[0], new double[0], new double[0]);

    int count() {
      return first.length;
    }

    /** Whether an axis has a place for every value of a block. */
    boolean isVisible(int block, boolean log) {
      return Range.isVisible(lowest[block], log) && Range.isVisible(highest[block], log);
    }

    void extend(int block, Range range) {
      range.include(lowest[block]);
      range.include(highest[block]);
    }
  }

  final long size;
  final Blocks blocks;

  /** With neither of these, the values are 0, 1, 2 and so on. */
  private final double @Nullable [] onHeap;

  private final @Nullable Tensor onDevice;

  private Values(long size, Blocks blocks, double @Nullable [] onHeap, @Nullable Tensor onDevice) {
    this.size = size;
    this.blocks = blocks;
    this.onHeap = onHeap;
    this.onDevice = onDevice;
  }

  static Values of(String function, NdArray x) {
    if (Kind.isComplex(x.dtype())) {
      throw new IllegalArgumentException(
          function + ": " + x.dtype() + " has no order; draw abs(), real() or imag()");
    }
    if (x.size() <= MAX_ON_HEAP) {
      return new Values(x.size(), Blocks.NONE, x.toDoubleArray(), null);
    }
    Tensor tensor = ArrayAccess.get().tensorOf(x);
    if (Tracking.sees(tensor)) {
      return Tracking.untracked(() -> of(function, x));
    }
    try (Temporaries temporaries = new Temporaries();
        Scope scope = Nd.scope()) {
      Tensor dense = temporaries.own(Copying.dense(tensor, x.dtype()));
      Tensor copy = temporaries.reshape(dense, x.size());
      long length = x.size() / MIN_BLOCKS;
      NdArray rows = slice(copy, 0, x.size() / length * length).reshape(-1, length);
      Blocks blocks =
          new Blocks(
              length,
              rows.get(Index.all(), 0).toDoubleArray(),
              rows.min(1).toDoubleArray(),
              rows.max(1).toDoubleArray(),
              rows.get(Index.all(), -1).toDoubleArray());
      return new Values(x.size(), blocks, null, Temporaries.keep(copy));
    }
  }

  /** The index of each of these values, in blocks of the same length. */
  Values indices() {
    double[] first = new double[blocks.count()];
    double[] last = new double[blocks.count()];
    for (int block = 0; block < first.length; block++) {
      first[block] = (double) block * blocks.length;
      last[block] = first[block] + blocks.length - 1;
    }
    return new Values(size, new Blocks(blocks.length, first, first, last, last), null, null);
  }

  /** Widens a range to hold all the values that it can show. */
  void extend(Range range) {
    Reader reader = new Reader();
    for (int block = 0; block < blocks.count(); block++) {
      if (blocks.isVisible(block, range.log)) {
        blocks.extend(block, range);
      } else {
        reader.extend(range, block * blocks.length, (block + 1) * blocks.length);
      }
    }
    reader.extend(range, blocks.count() * blocks.length, size);
  }

  Reader reader() {
    return new Reader();
  }

  private static NdArray slice(Tensor vector, long start, long stop) {
    return ArrayAccess.get()
        .wrap(Temporaries.keep(vector), NdArray.class)
        .get(Index.range(start, stop));
  }

  /** One thread's access to the values, which fetches them from the device in windows. */
  final class Reader {
    private double[] window = onHeap != null ? onHeap : new double[0];
    private long start;

    double at(long index) {
      if (index < start || index - start >= window.length) {
        fetch(index - index % WINDOW);
      }
      return window[(int) (index - start)];
    }

    private void fetch(long from) {
      long stop = Math.min(size, from + WINDOW);
      start = from;
      if (onDevice == null) {
        window = new double[(int) (stop - from)];
        Arrays.setAll(window, i -> (double) (from + i));
        return;
      }
      try (Scope scope = Nd.scope()) {
        window = slice(onDevice, from, stop).toDoubleArray();
      }
    }

    private void extend(Range range, long from, long stop) {
      for (long i = from; i < stop; i++) {
        range.include(at(i));
      }
    }
  }
}
