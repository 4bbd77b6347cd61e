package org.ndcl.internal.jvm.interpreter;

import org.ndcl.core.DType;
import org.ndcl.internal.ir.Reducer;

/**
 * The loops of argmin and argmax, the reducers with a {@link Reducer.Goal}. Few candidates beat the
 * best so far, so one well-predicted branch replaces the dozen loops of the reducer's program.
 */
final class ArgExtremeLoops {
  private ArgExtremeLoops() {}

  /**
   * Updates the best state of each column from {@code count} candidates, which lie in rows of
   * {@code width}. A state is a register of values and one of indices.
   */
  static void improve(
      Reducer.Goal goal, Register[] best, int width, Register[] candidates, int count) {
    boolean least = goal == Reducer.Goal.LEAST;
    int sign = least ? -1 : 1;
    Register values = candidates[0];
    long[] indices = candidates[1].longs;
    long[] bestIndices = best[1].longs;
    switch (values.type) {
      case FLOAT32 ->
          improve(best[0].floats, bestIndices, width, values.floats, indices, count, sign);
      case FLOAT64 ->
          improve(best[0].doubles, bestIndices, width, values.doubles, indices, count, sign);
      default -> {
        long flips = (least ? -1 : 0) ^ (values.type == DType.UINT64 ? Long.MIN_VALUE : 0);
        improve(best[0].longs, bestIndices, width, values.longs, indices, count, flips);
      }
    }
  }

  private static void improve(
      float[] best, long[] at, int width, float[] values, long[] indices, int count, float sign) {
    for (int lane = 0, column = 0; lane < count; lane++) {
      if (beats(sign * values[lane], indices[lane], sign * best[column], at[column])) {
        best[column] = values[lane];
        at[column] = indices[lane];
      }
      column = column + 1 == width ? 0 : column + 1;
    }
  }

  private static void improve(
      double[] best,
      long[] at,
      int width,
      double[] values,
      long[] indices,
      int count,
      double sign) {
    for (int lane = 0, column = 0; lane < count; lane++) {
      if (beats(sign * values[lane], indices[lane], sign * best[column], at[column])) {
        best[column] = values[lane];
        at[column] = indices[lane];
      }
      column = column + 1 == width ? 0 : column + 1;
    }
  }

  /** For integers. After XOR with {@code flips}, the better value is the greater signed number. */
  private static void improve(
      long[] best, long[] at, int width, long[] values, long[] indices, int count, long flips) {
    for (int lane = 0, column = 0; lane < count; lane++) {
      long value = values[lane] ^ flips;
      long held = best[column] ^ flips;
      if (value >= held && (value > held || indices[lane] < at[column])) {
        best[column] = values[lane];
        at[column] = indices[lane];
      }
      column = column + 1 == width ? 0 : column + 1;
    }
  }

  private static boolean beats(double value, long index, double held, long heldIndex) {
    if (value < held) {
      return false;
    }
    if (Double.isNaN(held)) {
      return Double.isNaN(value) && index < heldIndex;
    }
    return value != held || index < heldIndex;
  }
}
