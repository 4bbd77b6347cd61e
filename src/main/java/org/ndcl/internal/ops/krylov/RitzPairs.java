package org.ndcl.internal.ops.krylov;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.ndcl.core.Axes;
import org.ndcl.core.SvdMode;
import org.ndcl.core.Triangle;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.linalg.Eigenproblems;
import org.ndcl.internal.ops.linalg.SingularValues;

/**
 * The decomposition of {@link Lanczos}'s projection. A pair's <em>rank</em> is its place by falling
 * magnitude, but for one: rank {@code k + 1} goes to the first later value whose sign is not that
 * of rank {@code k}, if there is one. A restart then keeps both ends of the spectrum.
 */
final class RitzPairs {
  private final double[] values;

  /** The left and the right vectors of the projection, as rows. */
  private final Tensor lefts;

  private final Tensor rights;
  private final double remainder;
  private final List<Integer> byRank;
  private final boolean hasOtherEnd;

  private RitzPairs(Tensor values, Tensor lefts, Tensor rights, double remainder, int k) {
    double[] all = ElementReads.flat("eigsh", values, double[].class);
    this.values = all;
    this.lefts = lefts;
    this.rights = rights;
    this.remainder = remainder;
    this.byRank = new ArrayList<>(IntStream.range(0, all.length).boxed().toList());
    byRank.sort(Comparator.comparingDouble(i -> -Math.abs(all[i])));
    int other = k + 1;
    while (other < all.length && (value(other) < 0) == (value(k) < 0)) {
      other++;
    }
    this.hasOtherEnd = other < all.length;
    if (hasOtherEnd) {
      byRank.add(k + 1, byRank.remove(other));
    }
  }

  /**
   * Decomposes the upper triangle of a projection.
   *
   * @param remainder the length of what the last product had outside the basis
   */
  static RitzPairs of(
      Tensor projection, boolean isHermitian, double remainder, int k, Workspace work) {
    List<Tensor> parts =
        isHermitian
            ? Eigenproblems.eigh(projection, Triangle.UPPER)
            : SingularValues.svd(projection, SvdMode.REDUCED);
    parts.forEach(work::own);
    Tensor lefts = work.own(Views.matrixTranspose(parts.get(isHermitian ? 1 : 0)));
    return isHermitian
        ? new RitzPairs(parts.get(0), lefts, lefts, remainder, k)
        : new RitzPairs(parts.get(1), lefts, work.conj(parts.get(2)), remainder, k);
  }

  boolean hasOtherEnd() {
    return hasOtherEnd;
  }

  double value(int rank) {
    return values[byRank.get(rank)];
  }

  double magnitude(int rank) {
    return Math.abs(value(rank));
  }

  /** The norm that a pair's residual would have without rounding. */
  double residual(int rank) {
    return remainder * HostMatrices.get(lefts, byRank.get(rank), -1).abs();
  }

  /** For each rank, a row that combines the basis into its left or its right vector. */
  Tensor weights(boolean ofLeft, int[] ranks, Workspace work) {
    int[] rows = Arrays.stream(ranks).map(byRank::get).toArray();
    return work.own(Gathering.take(ofLeft ? lefts : rights, rows, Axes.of(0)));
  }
}
