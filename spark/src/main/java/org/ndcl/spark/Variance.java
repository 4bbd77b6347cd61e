package org.ndcl.spark;

import java.util.List;
import org.ndcl.Nd;
import org.ndcl.NdArray;

/**
 * Variance by the merge of Chan, Golub and LeVeque. A state stacks a count, a rounded mean, and the
 * sums of the deviations from that mean and of their squares. The deviations would add up to 0 but
 * for the rounding, which matters when the mean is large, so their sum takes that error out again.
 */
final class Variance {
  private static final int COUNT = 0;
  private static final int MEAN = 1;
  private static final int DEVIATIONS = 2;
  private static final int SQUARES = 3;

  private Variance() {}

  static NdArray of(String function, Node x, ReducedAxes axes, double correction) {
    NdArray state =
        Fold.run(function, x, (block, firstRow) -> summary(block, axes), Variance::merge);
    long count = axes.count(x.split().shape());
    NdArray squares = state.get(SQUARES);
    NdArray excess = state.get(DEVIATIONS).multiply(state.get(DEVIATIONS).divide(count));
    NdArray ofParts = unlessInfinite(squares, squares.subtract(excess).maximum(0));
    double freedom = count - correction;
    return Nd.sum(ofParts, -1).divide(freedom > 0 ? freedom : Double.NaN);
  }

  /**
   * The variance of complex numbers is the sum of their parts', which lie along a new last axis.
   */
  private static NdArray summary(NdArray block, ReducedAxes axes) {
    NdArray parts =
        Reductions.isComplex(block)
            ? Nd.stack(List.of(block.real(), block.imag()), -1)
            : block.expandDims(-1);
    NdArray mean = Nd.mean(Reductions.widened(parts), axes.keepdims());
    return Nd.stack(
        Nd.fullLike(mean, axes.count(block.shape())),
        mean,
        Nd.sum(parts.subtract(mean), axes.keepdims()),
        Nd.sum(parts.subtract(mean).square(), axes.keepdims()));
  }

  /** Moves every state to the common mean, after which they add up. */
  private static NdArray merge(NdArray states) {
    List<NdArray> fields = Nd.unstack(states, 1);
    NdArray counts = fields.get(COUNT);
    NdArray count = Nd.sum(counts, 0);
    NdArray means = fields.get(MEAN);
    // Equal means must give themselves: the square of a huge one's rounding error overflows.
    NdArray mean =
        Nd.sum(counts.divide(count).multiply(means), 0).maximum(means.min(0)).minimum(means.max(0));
    NdArray shifts = means.subtract(mean);
    NdArray squares = fields.get(SQUARES).add(counts.multiply(shifts.square()));
    NdArray crossTerms = shifts.multiply(fields.get(DEVIATIONS)).multiply(2);
    return Nd.stack(
        count,
        mean,
        Nd.sum(fields.get(DEVIATIONS).add(counts.multiply(shifts)), 0),
        Nd.sum(unlessInfinite(squares, squares.add(crossTerms)), 0));
  }

  /** Squares that overflowed stay infinite, where their correction would make them NaN. */
  private static NdArray unlessInfinite(NdArray squares, NdArray corrected) {
    return Nd.where(squares.isinf(), squares, corrected);
  }
}
