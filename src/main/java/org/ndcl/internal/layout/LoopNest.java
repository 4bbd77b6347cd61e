package org.ndcl.internal.layout;

import java.util.Arrays;
import org.ndcl.core.Shape;

/**
 * The fewest loops that visit several equally shaped operands together, outermost first. The loops
 * follow the memory of operand 0, forwards. There is always at least one.
 */
public final class LoopNest {
  private final long[] extents;
  private final long[][] strides;
  private final long[] offsets;

  private LoopNest(long[] extents, long[][] strides, long[] offsets) {
    this.extents = extents;
    this.strides = strides;
    this.offsets = offsets;
  }

  /** Sorts the axes, drops those of length 1, and merges neighbours wherever all operands allow. */
  public static LoopNest of(Layout... operands) {
    Shape shape = operands[0].shape();
    long[] extents = new long[Math.max(shape.ndim(), 1)];
    long[][] strides = new long[extents.length][];
    long[] offsets = new long[operands.length];
    for (int operand = 0; operand < operands.length; operand++) {
      offsets[operand] = operands[operand].offset();
    }
    int rank = 0;
    for (int axis : operands[0].axesSlowestFirst()) {
      long extent = shape.get(axis);
      if (extent == 1) {
        continue;
      }
      long[] step = new long[operands.length];
      boolean backwards = operands[0].stride(axis) < 0;
      for (int operand = 0; operand < operands.length; operand++) {
        long stride = operands[operand].stride(axis);
        step[operand] = backwards ? -stride : stride;
        offsets[operand] += backwards ? stride * (extent - 1) : 0;
      }
      if (rank > 0 && continues(strides[rank - 1], step, extent)) {
        extent *= extents[--rank];
      }
      extents[rank] = extent;
      strides[rank++] = step;
    }
    if (rank == 0) {
      extents[0] = 1;
      strides[rank++] = new long[operands.length];
      Arrays.fill(strides[0], 1);
    }
    return new LoopNest(Arrays.copyOf(extents, rank), Arrays.copyOf(strides, rank), offsets);
  }

  public int rank() {
    return extents.length;
  }

  public int operands() {
    return offsets.length;
  }

  public long extent(int axis) {
    return extents[axis];
  }

  public long stride(int operand, int axis) {
    return strides[axis][operand];
  }

  public long offset(int operand) {
    return offsets[operand];
  }

  public long size() {
    long size = 1;
    for (long extent : extents) {
      size *= extent;
    }
    return size;
  }

  /** One iteration of the outermost loop, for a nest of more than one. */
  public LoopNest iteration(long index) {
    long[] moved = offsets.clone();
    for (int operand = 0; operand < moved.length; operand++) {
      moved[operand] += index * strides[0][operand];
    }
    return new LoopNest(
        Arrays.copyOfRange(extents, 1, rank()), Arrays.copyOfRange(strides, 1, rank()), moved);
  }

  private static boolean continues(long[] outer, long[] inner, long innerExtent) {
    for (int operand = 0; operand < outer.length; operand++) {
      if (outer[operand] != inner[operand] * innerExtent) {
        return false;
      }
    }
    return true;
  }
}
