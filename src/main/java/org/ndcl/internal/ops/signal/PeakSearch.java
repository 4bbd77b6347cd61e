package org.ndcl.internal.ops.signal;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ndcl.core.DType;
import org.ndcl.core.Peaks;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.ops.index.Nonzero;
import org.ndcl.internal.tracking.Tracking;

/**
 * Finds the peaks of a signal. The device lists its corners: the two ends, each NaN, and the
 * samples where it changes between rising, falling and staying level. The host chooses among those.
 */
public final class PeakSearch {
  private static final String FUNCTION = "findPeaks";

  // The index and the value of each corner.
  private final long[] places;
  private final double[] values;

  private PeakSearch(long[] places, double[] values) {
    this.places = places;
    this.values = values;
  }

  public static Tensor find(Tensor x, Peaks wanted) {
    requireNonNull(wanted, "peaks");
    if (x.ndim() != 1 || Kind.isComplex(x.dtype())) {
      throw new IllegalArgumentException(
          "%s: the signal is %s of shape %s; give one real vector, such as a row or its abs()"
              .formatted(FUNCTION, x.dtype(), x.shape()));
    }
    long[] indices =
        x.requireLive().size() < 3
            ? new long[0]
            : Tracking.untracked(() -> cornersOf(x)).choose(wanted);
    return JavaData.load(indices, null, new Options(FUNCTION).add(x.backend()).add(x.usmType()));
  }

  private static PeakSearch cornersOf(Tensor x) {
    long n = x.size();
    try (Algebra work = new Algebra()) {
      boolean isOrdered = x.dtype() != DType.BOOL && x.dtype() != DType.FLOAT16;
      Tensor signal = Planner.materialize(isOrdered ? x : work.as(x, DType.FLOAT32));
      Tensor flags = work.owner().filled(x, x.shape(), Scalar.ofComplex(1, 0, DType.BOOL));
      Tensor inside =
          work.owner()
              .derive(
                  FUNCTION,
                  DType.BOOL,
                  PeakSearch::isCorner,
                  work.slice(signal, 0, 0, n - 2),
                  work.slice(signal, 0, 1, n - 1),
                  work.slice(signal, 0, 2, n));
      Planner.assign(FUNCTION, work.slice(flags, 0, 1, n - 1), inside);
      Tensor places = work.own(Nonzero.flat(flags));
      return new PeakSearch(
          ElementReads.flat(FUNCTION, places, long[].class),
          ElementReads.flat(FUNCTION, work.take(signal, places), double[].class));
    }
  }

  private static Term isCorner(Term[] x) {
    Term rises = x[0].isLess(x[1]).and(x[1].isLess(x[2]));
    Term falls = x[2].isLess(x[1]).and(x[1].isLess(x[0]));
    return rises.or(falls).or(x[0].isEqual(x[1]).and(x[1].isEqual(x[2]))).not();
  }

  /** Applies the conditions in SciPy's order. A peak is known by its first corner. */
  private long[] choose(Peaks wanted) {
    IntStream peaks =
        IntStream.range(1, values.length - 1)
            .filter(corner -> values[corner] >= wanted.height() && isPeak(corner));
    // Peaks are never adjacent.
    if (wanted.distance() > 2) {
      peaks = spaced(peaks.toArray(), wanted.distance());
    }
    if (wanted.prominence() > 0) {
      double[] left = bases(0, 1);
      double[] right = bases(values.length - 1, -1);
      peaks =
          peaks.filter(
              peak -> values[peak] - Math.max(left[peak], right[peak]) >= wanted.prominence());
    }
    return peaks.mapToLong(this::middle).toArray();
  }

  private boolean isPeak(int corner) {
    if (!(values[corner - 1] < values[corner])) {
      return false;
    }
    int after = lastOfPlateau(corner) + 1;
    return after < values.length && values[after] < values[corner];
  }

  private int lastOfPlateau(int first) {
    int last = first;
    while (last + 1 < values.length && values[last + 1] == values[first]) {
      last++;
    }
    return last;
  }

  private long middle(int peak) {
    return (places[peak] + places[lastOfPlateau(peak)]) / 2;
  }

  /**
   * From the highest on, each peak that is left removes those near it. Of equals, the later wins.
   */
  private IntStream spaced(int[] peaks, double distance) {
    long[] at = Arrays.stream(peaks).mapToLong(this::middle).toArray();
    int[] order = highestFirst(peaks);
    boolean[] isRemoved = new boolean[peaks.length];
    for (int i : order) {
      if (!isRemoved[i]) {
        for (int k = i - 1; k >= 0 && at[i] - at[k] < distance; k--) {
          isRemoved[k] = true;
        }
        for (int k = i + 1; k < at.length && at[k] - at[i] < distance; k++) {
          isRemoved[k] = true;
        }
      }
    }
    return IntStream.range(0, peaks.length).filter(i -> !isRemoved[i]).map(i -> peaks[i]);
  }

  /** Sorts each height's rank together with its index, since Java sorts no indices by a key. */
  private int[] highestFirst(int[] peaks) {
    // Adding 0 turns -0 into 0.
    double[] heights = Arrays.stream(peaks).mapToDouble(peak -> values[peak] + 0).toArray();
    double[] sorted = heights.clone();
    Arrays.sort(sorted);
    long[] keys = new long[peaks.length];
    Arrays.setAll(keys, i -> ~((long) Arrays.binarySearch(sorted, heights[i]) << Integer.SIZE | i));
    Arrays.sort(keys);
    return Arrays.stream(keys).mapToInt(key -> (int) ~key).toArray();
  }

  /**
   * For each corner, the lowest value between it and the nearest higher one or NaN on the side of
   * {@code start}. The stack holds the corners that no later one has reached, so this takes one
   * pass.
   */
  private double[] bases(int start, int step) {
    double[] lowest = values.clone();
    int[] stack = new int[values.length];
    int size = 0;
    for (int i = start; i >= 0 && i < values.length; i += step) {
      while (size > 0 && values[stack[size - 1]] <= values[i]) {
        lowest[i] = Math.min(lowest[i], lowest[stack[--size]]);
      }
      stack[size++] = i;
    }
    return lowest;
  }
}
