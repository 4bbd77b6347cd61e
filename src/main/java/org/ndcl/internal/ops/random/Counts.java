package org.ndcl.internal.ops.random;

import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Distribution.Continuous;
import org.ndcl.internal.backend.Distribution.Discrete;
import org.ndcl.internal.backend.Distribution.Law;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Table;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.ops.random.CountLaw.Weights;
import org.ndcl.internal.ops.sort.Searching;

/**
 * Poisson and binomial numbers. The host tabulates the distribution, and the device searches the
 * table for random integers, so it needs no double precision. A wide distribution has many counts
 * in each bin of the table, and rejection then shapes the inside of a bin.
 */
public final class Counts {
  /** Leaves room for the upper tail in an INT64. */
  private static final double MAX_MEAN = 9.2e18;

  /** Up to this deviation, each count has its own entry: some 5,000 at most. */
  private static final double MAX_NARROW_DEVIATION = 256;

  private static final int BINS = 1024;
  private static final double DEVIATIONS = 20;

  /** More than a bin's logarithm can rise above its values at the ends and the middle. */
  private static final double HEADROOM = 1e-4;

  private Counts() {}

  public static Tensor poisson(Philox source, double lam, Shape shape, Options options) {
    if (!(lam >= 0 && lam <= MAX_MEAN)) {
      throw options.error("lam is " + lam + "; it must be from 0 to " + MAX_MEAN);
    }
    return draw(source, CountLaw.poisson(Math.abs(lam)), shape, options);
  }

  public static Tensor binomial(Philox source, long n, double p, Shape shape, Options options) {
    Shuffling.requireCount(n, options);
    if (!(p >= 0 && p <= 1)) {
      throw options.error("p is " + p + "; it must be from 0 to 1");
    }
    return draw(source, CountLaw.binomial(n, Math.abs(p)), shape, options);
  }

  private static Tensor draw(Philox source, CountLaw law, Shape shape, Options options) {
    if (law.deviation() > MAX_NARROW_DEVIATION) {
      return drawWide(source, law, shape, options);
    }
    Weights weights = law.weights();
    return Variates.compose(
        shape,
        typeFor(weights.first + weights.size() - 1, options),
        options,
        (fresh, owner) ->
            owner.derive(
                options.function(),
                DType.INT64,
                in -> in[0].plus(in[1]),
                bins(fresh, source, weights, shape, owner),
                Scalar.ofLong(weights.first)));
  }

  /**
   * Within a bin, the logarithm of the probability is a parabola to about nine digits. A candidate
   * is accepted if an exponential number exceeds that parabola's depth below the bin's ceiling.
   */
  private static Tensor drawWide(Philox source, CountLaw law, Shape shape, Options options) {
    long width = (long) Math.ceil(DEVIATIONS * law.deviation() / BINS);
    Weights weights = new Weights(law.base() - width * BINS / 2);
    float[] depths = new float[3 * BINS];
    for (int bin = 0; bin < BINS; bin++) {
      double start = (double) (width * (bin - BINS / 2));
      double span = (double) (width - 1);
      double left = law.logWeight(start);
      double middle = law.logWeight(start + span / 2);
      double right = law.logWeight(start + span);
      double ceiling = Math.max(middle, Math.max(left, right)) + HEADROOM;
      weights.add(StrictMath.exp(ceiling));
      depths[3 * bin] = (float) (ceiling - left);
      depths[3 * bin + 1] = (float) ((3 * left - 4 * middle + right) / span);
      depths[3 * bin + 2] = (float) ((4 * middle - 2 * left - 2 * right) / (span * span));
    }
    return Variates.compose(
        shape,
        typeFor(weights.first + width * BINS - 1, options),
        options,
        (fresh, owner) ->
            Rejection.sample(
                fresh, DType.INT64, source, proposal(fresh, weights, width, depths), owner));
  }

  private static Rejection.Proposal proposal(
      Tensor prototype, Weights weights, long width, float[] depths) {
    return (source, length, owner) -> {
      Tensor bins = bins(prototype, source.branch(0), weights, length, owner);
      Tensor offsets =
          Variates.drawLike(
              prototype, source.branch(1), new Discrete(0, width), DType.INT64, length, owner);
      Continuous exponential = new Continuous(Law.EXPONENTIAL, 0, 1);
      return new Rejection.Candidates(
          owner.derive(
              "random",
              DType.INT64,
              in -> in[0].times(in[1]).plus(in[2]).plus(in[3]),
              bins,
              Scalar.ofLong(width),
              offsets,
              Scalar.ofLong(weights.first)),
          owner.own(
              Elementwise.lookUp(
                  "random",
                  DType.BOOL,
                  List.of(upload(prototype, depths, owner)),
                  (tables, in) ->
                      Value.of(depth(tables[0], in[0].real(), in[1].real()).isLess(in[2].real())),
                  bins,
                  offsets,
                  Variates.drawLike(
                      prototype, source.branch(2), exponential, DType.FLOAT32, length, owner))));
    };
  }

  private static Term depth(Table depths, Term bin, Term offset) {
    Term at = bin.times(3);
    Term x = offset.to(DType.FLOAT32);
    Term slope = depths.at(at.plus(2)).real().fma(x, depths.at(at.plus(1)).real());
    return slope.fma(x, depths.at(at).real());
  }

  /** The INT64 numbers of random bins, drawn by their weights. */
  private static Tensor bins(
      Tensor prototype, Philox source, Weights weights, Shape shape, Temporaries owner) {
    long[] ends = weights.ends();
    Discrete range = new Discrete(0, ends[ends.length - 1]);
    Tensor points = Variates.drawLike(prototype, source, range, DType.INT64, shape, owner);
    return owner.own(
        Searching.searchsorted(upload(prototype, ends, owner), points, SearchSide.RIGHT));
  }

  private static Tensor upload(Tensor prototype, Object table, Temporaries owner) {
    return owner.own(JavaData.load(table, null, new Options("random").add(prototype.backend())));
  }

  /** The dtype that was asked for, or INT64, if it reaches the greatest count that can occur. */
  private static DType typeFor(long greatest, Options options) {
    DType type = options.dtype(DType.INT64);
    if (!Kind.isFloating(type)) {
      return Variates.integerType(0, greatest, options);
    }
    Variates.finite("the greatest count", (double) greatest, Variates.realType(options), options);
    return type;
  }
}
