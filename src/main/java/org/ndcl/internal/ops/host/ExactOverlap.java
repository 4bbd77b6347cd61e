package org.ndcl.internal.ops.host;

import java.util.Arrays;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.memory.ByteRange;
import org.ndcl.internal.memory.Memory;

/**
 * An exact test of whether two tensors have a byte in common. {@link Planner#mayShareMemory} is the
 * quick, conservative one.
 */
public final class ExactOverlap {
  private ExactOverlap() {}

  public static boolean exists(String function, Tensor one, Tensor other) {
    if (!Planner.mayShareMemory(one, other) || one.size() == 0 || other.size() == 0) {
      return false;
    }
    return one.hasStorageOf(other)
        ? meet(bytes(one, 0), bytes(other, 0))
        : meet(bytes(one, address(function, one)), bytes(other, address(function, other)));
  }

  /**
   * The address of position 0 of memory that is shared with another library, and so does not move.
   */
  private static long address(String function, Tensor shared) {
    try (Memory memory = shared.pin()) {
      if (!memory.block().isAddressable()) {
        throw new IllegalArgumentException(
            function
                + ": both arrays are shared with another library, and "
                + shared.backend().id()
                + " does not show where they lie; write to one and read the other");
      }
      ByteRange first = ByteRange.ofElements(0, 0, shared.dtype().itemSize());
      long address = memory.block().openForHost(first);
      memory.block().closeForHost(first);
      return address;
    }
  }

  /** The addresses of a tensor's bytes, with a last axis for those of one element. */
  private static Layout bytes(Tensor tensor, long base) {
    Layout layout = tensor.layout();
    int itemSize = tensor.dtype().itemSize();
    long[] lengths = new long[layout.ndim() + 1];
    long[] strides = new long[lengths.length];
    int rank = 0;
    for (int axis : layout.axesSlowestFirst()) {
      if (layout.shape().get(axis) > 1 && layout.stride(axis) != 0) {
        lengths[rank] = layout.shape().get(axis);
        strides[rank++] = Math.abs(layout.stride(axis)) * itemSize;
      }
    }
    lengths[rank] = itemSize;
    strides[rank++] = 1;
    return new Layout(
        Shape.of(Arrays.copyOf(lengths, rank)),
        Arrays.copyOf(strides, rank),
        base + layout.lowest() * itemSize);
  }

  /**
   * Whether two sets of bytes overlap. Halves the wider until their bounds are disjoint, or each is
   * a single byte.
   */
  private static boolean meet(Layout one, Layout other) {
    if (one.highest() < other.lowest() || other.highest() < one.lowest()) {
      return false;
    }
    if (one.highest() - one.lowest() < other.highest() - other.lowest()) {
      return meet(other, one);
    }
    for (int axis = 0; axis < one.ndim(); axis++) {
      long length = one.shape().get(axis);
      if (length > 1) {
        return meet(slice(one, axis, 0, length / 2), other)
            || meet(slice(one, axis, length / 2, length), other);
      }
    }
    return true;
  }

  private static Layout slice(Layout whole, int axis, long start, long stop) {
    long offset = whole.offset() + start * whole.stride(axis);
    return new Layout(whole.shape().with(axis, stop - start), whole.strides(), offset);
  }
}
