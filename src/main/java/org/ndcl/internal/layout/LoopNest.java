package org.ndcl.internal.layout;

import java.util.Arrays;
import org.ndcl.core.Shape;

/**
 * The fewest loops that visit several equally shaped operands together, outermost first. The loops
 * visit operand 0 in ascending memory order. There is always at least one loop.
 */
public final class LoopNest {
  private final int rank;
  private final long[] extents;

  /** The strides of all operands for the first axis, then for the second, and so on. */
  private final long[] strides;

  private final long[] offsets;

  private LoopNest(int rank, long[] extents, long[] strides, long[] offsets) {
    this.rank = rank;
    this.extents = extents;
    this.strides = strides;
    this.offsets = offsets;
  }

  /** Sorts the axes, drops those of length 1, and merges neighbours wherever all operands allow. */
  public static LoopNest of(Layout... operands) {
    Shape shape = operands[0].shape();
    int count = operands.length;
    long[] extents = new long[Math.max(shape.ndim(), 1)];
    long[] strides = new long[extents.length * count];
    long[] offsets = new long[count];
    for (int operand = 0; operand < count; operand++) {
      offsets[operand] = operands[operand].offset();
    }
    int rank = 0;
    for (int axis : operands[0].axesSlowestFirst()) {
      long extent = shape.get(axis);
      if (extent == 1) {
        continue;
      }
      boolean backwards = operands[0].stride(axis) < 0;
      boolean continues = rank > 0;
      for (int operand = 0; operand < count; operand++) {
        long stride = operands[operand].stride(axis);
        long step = backwards ? -stride : stride;
        strides[rank * count + operand] = step;
        offsets[operand] += backwards ? stride * (extent - 1) : 0;
        continues = continues && strides[(rank - 1) * count + operand] == step * extent;
      }
      if (continues) {
        extent *= extents[--rank];
        System.arraycopy(strides, (rank + 1) * count, strides, rank * count, count);
      }
      extents[rank++] = extent;
    }
    if (rank == 0) {
      extents[rank++] = 1;
      Arrays.fill(strides, 1);
    }
    return new LoopNest(rank, extents, strides, offsets);
  }

  public int rank() {
    return rank;
  }

  public int operands() {
    return offsets.length;
  }

  public long extent(int axis) {
    return extents[axis];
  }

  public long stride(int operand, int axis) {
    return strides[axis * offsets.length + operand];
  }

  public long offset(int operand) {
    return offsets[operand];
  }

  public long size() {
    long size = 1;
    for (int axis = 0; axis < rank; axis++) {
      size *= extents[axis];
    }
    return size;
  }

  /** Whether the loops visit an operand's positions 0, 1, 2 and so on. */
  public boolean isDenseFromZero(int operand) {
    long inner = 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
      if (stride(operand, axis) != inner) {
        return false;
      }
      inner *= extents[axis];
    }
    return offsets[operand] == 0;
  }

  /** The same loops over operand 0, and an operand 1 that stays at position 0. */
  public LoopNest outputAndScalar() {
    long[] paired = new long[2 * rank];
    for (int axis = 0; axis < rank; axis++) {
      paired[2 * axis] = stride(0, axis);
    }
    return new LoopNest(rank, extents, paired, new long[] {offsets[0], 0});
  }

  /** The same loops, with each operand so many positions further on. */
  public LoopNest movedBy(long[] distances) {
    long[] moved = offsets.clone();
    for (int operand = 0; operand < moved.length; operand++) {
      moved[operand] += distances[operand];
    }
    return new LoopNest(rank, extents, strides, moved);
  }

  /** One iteration of the outermost loop, for a nest of more than one. */
  public LoopNest iteration(long index) {
    long[] moved = offsets.clone();
    for (int operand = 0; operand < moved.length; operand++) {
      moved[operand] += index * strides[operand];
    }
    return new LoopNest(
        rank - 1,
        Arrays.copyOfRange(extents, 1, rank),
        Arrays.copyOfRange(strides, moved.length, strides.length),
        moved);
  }
}
