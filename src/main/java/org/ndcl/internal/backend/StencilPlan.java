package org.ndcl.internal.backend;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.PadMode;

/**
 * Combines the input's elements under a sliding window, the <em>taps</em>, into each element of a
 * new array. The taps are taken in C order of the plan's axes. A CPU computes runs of results along
 * the last of those.
 *
 * @param input FLOAT32 or FLOAT64, or without weights INT64 too
 * @param weights for a sum, one for each tap and contiguous
 * @param fill the bits of what lies outside the input under {@link PadMode#CONSTANT}
 */
public record StencilPlan(
    Operand output,
    Operand input,
    @Nullable Operand weights,
    List<Axis> axes,
    Combination combination,
    PadMode mode,
    long fill) {

  /** As many as fit a kernel's arguments. */
  public static final int MAX_AXES = 16;

  /**
   * The most taps whose median is found by inserting each into a sorted list, in all vector lanes
   * at once. That takes time in the square of their number.
   */
  public static final int MAX_INSERTED_TAPS = 81;

  /** The last three put -0 below +0, and give NaN if a tap is NaN. */
  public enum Combination {
    /** Adds each product with a weight to a sum that starts at 0, and rounds both. */
    SUM,
    /** The same without the taps whose weight is 0, which may then be NaN or infinite. */
    SUM_OF_NONZERO,
    MINIMUM,
    MAXIMUM,
    /** Of an even number of taps, the greater of the two in the middle. */
    MEDIAN
  }

  /** Tap {@code t} of result {@code i} is at {@code first + i + step * t} of the input's axis. */
  public record Axis(
      long results, long outputStride, long length, long stride, int taps, long first, int step) {}

  public Axis lastAxis() {
    return axes.get(axes.size() - 1);
  }

  /** The number of taps in the whole window. */
  public int taps() {
    int taps = 1;
    for (Axis axis : axes) {
      taps *= axis.taps;
    }
    return taps;
  }

  /** The number of runs, if each has at most so many results. */
  public long runs(int length) {
    long results = lastAxis().results;
    return output.layout().size() / results * ((results - 1) / length + 1);
  }

  /** The distance at which a padded axis repeats itself, or 0 if it does not. */
  public static long period(long length, PadMode mode) {
    return switch (mode) {
      case CONSTANT, EDGE -> 0;
      case REFLECT -> Math.max(2 * length - 2, 1);
      case SYMMETRIC -> 2 * length;
      case WRAP -> length;
    };
  }

  /** The index that any position of a padded axis stands for, or -1 for the constant. */
  public static long indexAt(long position, long length, PadMode mode) {
    if (position >= 0 && position < length) {
      return position;
    }
    long period = period(length, mode);
    if (period == 0) {
      return mode == PadMode.CONSTANT ? -1 : position < 0 ? 0 : length - 1;
    }
    long index = Math.floorMod(position, period);
    return index < length ? index : period - index - (mode == PadMode.SYMMETRIC ? 1 : 0);
  }
}
