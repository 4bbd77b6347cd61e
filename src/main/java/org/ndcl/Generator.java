package org.ndcl;

import static org.ndcl.Adapter.parse;

import java.util.List;
import java.util.function.Function;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Sampling;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.random.Counts;
import org.ndcl.internal.ops.random.GammaVariates;
import org.ndcl.internal.ops.random.MultivariateNormal;
import org.ndcl.internal.ops.random.RandomChoice;
import org.ndcl.internal.ops.random.RandomStream;
import org.ndcl.internal.ops.random.Shuffling;
import org.ndcl.internal.ops.random.Variates;

/**
 * A seeded stream of random arrays, which are made on the device.
 *
 * <pre>{@code
 * Generator rng = Generator.of(42);
 * NdArray noise = rng.standardNormal(Shape.of(1000, 3), FLOAT32);
 * NdArray dice = rng.integers(1, 7, Shape.of(10));
 * NdArray hand = rng.choice(52, Shape.of(5), Sampling.WITHOUT_REPLACEMENT);
 * }</pre>
 *
 * <p>The same seed and calls give the same integers, uniform numbers and permutations on every
 * device and in every release. Other numbers are the same on every device that rounds correctly.
 * The numbers come from Philox4x32-10; they differ from NumPy's, and are not fit for cryptography.
 *
 * <p>Each call that returns or shuffles an array moves the stream on by one step, whatever the
 * array's size. A call that throws leaves the stream where it was.
 *
 * <p>Threads may share a generator, and then take turns. For results that do not depend on the
 * order of their turns, give each one its own from {@link #spawn}.
 */
public final class Generator {
  private final RandomStream stream;

  private Generator(RandomStream stream) {
    this.stream = stream;
  }

  /**
   * {@return a generator at the start of a seed's stream}
   *
   * @param seed any number; neighbouring seeds give independent streams
   */
  public static Generator of(long seed) {
    return new Generator(new RandomStream(seed));
  }

  /**
   * {@return new generators, independent of this one, of each other and of all spawned before} This
   * generator's own numbers do not change, and theirs do not depend on how many it has drawn.
   *
   * @param n how many
   */
  public List<Generator> spawn(int n) {
    return stream.spawn(n).stream().map(Generator::new).toList();
  }

  /**
   * {@return uniform numbers that are at least 0 and less than 1}
   *
   * @param shape the shape of the result
   * @param options a dtype ({@code FLOAT64} by default, {@code FLOAT32} or {@code FLOAT16}),
   *     device, order or USM type
   */
  public NdArray random(Shape shape, ArrayOption... options) {
    return next(source -> Variates.uniform(source, 0, 1, shape, parse("random", options)));
  }

  /**
   * {@return uniform numbers that are at least {@code low} and less than {@code high}} Rounding
   * never takes one outside those bounds, and the dtype must have a number between them.
   *
   * @param low the lower bound
   * @param high the upper bound, which is left out
   * @param shape the shape of the result
   * @param options a dtype ({@code FLOAT64} by default, {@code FLOAT32} or {@code FLOAT16}),
   *     device, order or USM type
   */
  public NdArray uniform(double low, double high, Shape shape, ArrayOption... options) {
    return next(source -> Variates.uniform(source, low, high, shape, parse("uniform", options)));
  }

  /**
   * {@return normal numbers with mean 0 and standard deviation 1}
   *
   * @param shape the shape of the result
   * @param options a dtype ({@code FLOAT64} by default, {@code FLOAT32} or {@code FLOAT16}),
   *     device, order or USM type
   */
  public NdArray standardNormal(Shape shape, ArrayOption... options) {
    return next(source -> Variates.normal(source, 0, 1, shape, parse("standardNormal", options)));
  }

  /**
   * {@return normal numbers}
   *
   * @param loc their mean, which is finite
   * @param scale their standard deviation, which is finite and not negative
   * @param shape the shape of the result
   * @param options a dtype ({@code FLOAT64} by default, {@code FLOAT32} or {@code FLOAT16}),
   *     device, order or USM type
   */
  public NdArray normal(double loc, double scale, Shape shape, ArrayOption... options) {
    return next(source -> Variates.normal(source, loc, scale, shape, parse("normal", options)));
  }

  /**
   * {@return exponential numbers with mean 1}
   *
   * @param shape the shape of the result
   * @param options a dtype ({@code FLOAT64} by default, {@code FLOAT32} or {@code FLOAT16}),
   *     device, order or USM type
   */
  public NdArray standardExponential(Shape shape, ArrayOption... options) {
    return next(
        source -> Variates.exponential(source, 1, shape, parse("standardExponential", options)));
  }

  /**
   * {@return exponential numbers}
   *
   * @param scale their mean, which is finite and not negative
   * @param shape the shape of the result
   * @param options a dtype ({@code FLOAT64} by default, {@code FLOAT32} or {@code FLOAT16}),
   *     device, order or USM type
   */
  public NdArray exponential(double scale, Shape shape, ArrayOption... options) {
    return next(
        source -> Variates.exponential(source, scale, shape, parse("exponential", options)));
  }

  /**
   * {@return numbers whose logarithms are normal}
   *
   * @param mean the mean of the logarithms, which is finite
   * @param sigma their standard deviation, which is finite and not negative
   * @param shape the shape of the result
   * @param options a dtype ({@code FLOAT64} by default, {@code FLOAT32} or {@code FLOAT16}),
   *     device, order or USM type
   */
  public NdArray lognormal(double mean, double sigma, Shape shape, ArrayOption... options) {
    return next(
        source -> Variates.lognormal(source, mean, sigma, shape, parse("lognormal", options)));
  }

  /**
   * {@return gamma numbers, whose mean is {@code k * scale}} Those too small for the dtype are 0.
   *
   * @param k the distribution's shape parameter, which is finite and not negative
   * @param scale a factor, which is finite and not negative
   * @param shape the shape of the result
   * @param options a dtype ({@code FLOAT64} by default, {@code FLOAT32} or {@code FLOAT16}),
   *     device, order or USM type
   */
  public NdArray gamma(double k, double scale, Shape shape, ArrayOption... options) {
    return next(source -> GammaVariates.gamma(source, k, scale, shape, parse("gamma", options)));
  }

  /**
   * {@return chi-squared numbers}
   *
   * @param df the degrees of freedom, finite and greater than 0
   * @param shape the shape of the result
   * @param options a dtype ({@code FLOAT64} by default, {@code FLOAT32} or {@code FLOAT16}),
   *     device, order or USM type
   */
  public NdArray chisquare(double df, Shape shape, ArrayOption... options) {
    return next(source -> GammaVariates.chisquare(source, df, shape, parse("chisquare", options)));
  }

  /**
   * {@return beta numbers from 0 to 1, whose mean is {@code a / (a + b)}} Rounding can give either
   * end.
   *
   * @param a finite and greater than 0
   * @param b finite and greater than 0
   * @param shape the shape of the result
   * @param options a dtype ({@code FLOAT64} by default, {@code FLOAT32} or {@code FLOAT16}),
   *     device, order or USM type
   */
  public NdArray beta(double a, double b, Shape shape, ArrayOption... options) {
    return next(source -> GammaVariates.beta(source, a, b, shape, parse("beta", options)));
  }

  /**
   * {@return numbers from Student's t distribution} Those too large for the dtype are infinite.
   *
   * @param df the degrees of freedom, finite and greater than 0
   * @param shape the shape of the result
   * @param options a dtype ({@code FLOAT64} by default, {@code FLOAT32} or {@code FLOAT16}),
   *     device, order or USM type
   */
  public NdArray standardT(double df, Shape shape, ArrayOption... options) {
    return next(source -> GammaVariates.standardT(source, df, shape, parse("standardT", options)));
  }

  /**
   * {@return correlated normal vectors, along a new last axis} The result is on the device of
   * {@code mean}. It has a gradient with respect to {@code mean}, and refuses one for {@code cov}.
   *
   * @param mean a finite vector
   * @param cov the covariance matrix: symmetric and positive semidefinite up to rounding, so it may
   *     be singular
   * @param shape the shape of the sample, to which the vectors' axis is appended
   * @param options a real floating-point dtype (by default that of the two arrays, or {@code
   *     FLOAT64} for integers), order or USM type
   */
  public NdArray multivariateNormal(
      NdArray mean, NdArray cov, Shape shape, ArrayOption... options) {
    return next(
        source ->
            MultivariateNormal.draw(
                source, mean.tensor(), cov.tensor(), shape, parse("multivariateNormal", options)));
  }

  /**
   * {@return Poisson counts}
   *
   * @param lam their mean, from 0 to 9.2e18
   * @param shape the shape of the result
   * @param options a real dtype that reaches every count that can occur ({@code INT64} by default),
   *     device, order or USM type
   */
  public NdArray poisson(double lam, Shape shape, ArrayOption... options) {
    return next(source -> Counts.poisson(source, lam, shape, parse("poisson", options)));
  }

  /**
   * {@return the numbers of successes in {@code n} trials}
   *
   * @param n the number of trials, which is not negative
   * @param p each trial's chance of success, from 0 to 1
   * @param shape the shape of the result
   * @param options a real dtype that reaches every count that can occur ({@code INT64} by default),
   *     device, order or USM type
   */
  public NdArray binomial(long n, double p, Shape shape, ArrayOption... options) {
    return next(source -> Counts.binomial(source, n, p, shape, parse("binomial", options)));
  }

  /**
   * {@return integers that are at least {@code low} and less than {@code high}, all exactly as
   * likely} The dtype must hold them all, and has no effect on their values.
   *
   * @param low the least integer
   * @param high one more than the greatest
   * @param shape the shape of the result
   * @param options an integer dtype ({@code INT64} by default), device, order or USM type
   */
  public NdArray integers(long low, long high, Shape shape, ArrayOption... options) {
    return next(source -> Variates.integers(source, low, high, shape, parse("integers", options)));
  }

  /**
   * {@return the integers from 0 to {@code n - 1} in random order}
   *
   * @param n how many
   * @param options an integer dtype ({@code INT64} by default), device or USM type
   */
  public NdArray permutation(long n, ArrayOption... options) {
    return next(source -> Shuffling.permutation(source, n, parse("permutation", options)));
  }

  /**
   * {@return a copy of an array with its slices along axis 0 in random order}
   *
   * @param x the array
   */
  public NdArray permutation(NdArray x) {
    return permutation(x, 0);
  }

  /**
   * {@return a copy of an array with its slices along an axis in random order} Each slice moves as
   * a whole.
   *
   * @param x the array
   * @param axis the axis
   */
  public NdArray permutation(NdArray x, int axis) {
    return next(source -> Shuffling.permutation(source, x.tensor(), axis));
  }

  /**
   * Puts an array's slices along axis 0 in random order, in place.
   *
   * @param x a writable array or view
   */
  public void shuffle(NdArray x) {
    shuffle(x, 0);
  }

  /**
   * Puts an array's slices along an axis in the order that {@link #permutation(NdArray, int)} would
   * give, in place.
   *
   * @param x a writable array or view
   * @param axis the axis
   */
  public void shuffle(NdArray x, int axis) {
    stream.next(source -> Shuffling.shuffle(source, x.tensor(), axis));
  }

  /**
   * {@return independent draws from the integers 0 to {@code n - 1}}
   *
   * @param n the number of integers to choose from
   * @param shape the shape of the result
   * @param options an integer dtype ({@code INT64} by default), device, order or USM type
   */
  public NdArray choice(long n, Shape shape, ArrayOption... options) {
    return choice(n, shape, Sampling.WITH_REPLACEMENT, options);
  }

  /**
   * {@return a sample of the integers 0 to {@code n - 1}, in random order} Time and memory follow
   * the size of the sample, however large {@code n} is.
   *
   * @param n the number of integers to choose from
   * @param shape the shape of the result
   * @param sampling whether an item may be drawn more than once
   * @param options an integer dtype ({@code INT64} by default), device, order or USM type
   */
  public NdArray choice(long n, Shape shape, Sampling sampling, ArrayOption... options) {
    return next(
        source -> RandomChoice.choice(source, n, shape, sampling, null, parse("choice", options)));
  }

  /**
   * {@return independent draws from the integers 0 to {@code n - 1}, by their probabilities} The
   * result is on the device of {@code p}.
   *
   * @param n the number of integers to choose from
   * @param shape the shape of the result
   * @param p a vector with the probability of each item, which adds up to 1
   * @param options an integer dtype ({@code INT64} by default), device, order or USM type
   */
  public NdArray choice(long n, Shape shape, NdArray p, ArrayOption... options) {
    return choice(n, shape, Sampling.WITH_REPLACEMENT, p, options);
  }

  /**
   * {@return a sample of the integers 0 to {@code n - 1}, by their probabilities} One of
   * probability 0 is never drawn. Without replacement, each draw follows the probabilities of those
   * that are left. The result is on the device of {@code p}.
   *
   * @param n the number of integers to choose from
   * @param shape the shape of the result
   * @param sampling whether an item may be drawn more than once
   * @param p a vector with the probability of each item, which adds up to 1
   * @param options an integer dtype ({@code INT64} by default), device, order or USM type
   */
  public NdArray choice(long n, Shape shape, Sampling sampling, NdArray p, ArrayOption... options) {
    return next(
        source ->
            RandomChoice.choice(source, n, shape, sampling, p.tensor(), parse("choice", options)));
  }

  /**
   * {@return independent draws from an array's slices along axis 0}
   *
   * @param a the array
   * @param shape the shape of the sample, which takes the place of axis 0
   */
  public NdArray choice(NdArray a, Shape shape) {
    return choice(a, shape, Sampling.WITH_REPLACEMENT);
  }

  /**
   * {@return a sample of an array's slices along axis 0, in random order}
   *
   * @param a the array
   * @param shape the shape of the sample, which takes the place of axis 0
   * @param sampling whether an item may be drawn more than once
   */
  public NdArray choice(NdArray a, Shape shape, Sampling sampling) {
    return next(source -> RandomChoice.choice(source, a.tensor(), shape, sampling, null));
  }

  /**
   * {@return independent draws from an array's slices along axis 0, by their probabilities}
   *
   * @param a the array
   * @param shape the shape of the sample, which takes the place of axis 0
   * @param p a vector with the probability of each item, which adds up to 1
   */
  public NdArray choice(NdArray a, Shape shape, NdArray p) {
    return choice(a, shape, Sampling.WITH_REPLACEMENT, p);
  }

  /**
   * {@return a sample of an array's slices along axis 0, by their probabilities} One of probability
   * 0 is never drawn. Without replacement, each draw follows the probabilities of those that are
   * left.
   *
   * @param a the array
   * @param shape the shape of the sample, which takes the place of axis 0
   * @param sampling whether an item may be drawn more than once
   * @param p a vector with the probability of each item, which adds up to 1
   */
  public NdArray choice(NdArray a, Shape shape, Sampling sampling, NdArray p) {
    return next(source -> RandomChoice.choice(source, a.tensor(), shape, sampling, p.tensor()));
  }

  private NdArray next(Function<Philox, Tensor> call) {
    return new NdArray(stream.next(call));
  }
}
