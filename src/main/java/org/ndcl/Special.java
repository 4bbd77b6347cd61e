package org.ndcl;

import org.ndcl.core.Axes;
import org.ndcl.internal.ops.AxisArguments;
import org.ndcl.internal.ops.elementwise.SpecialFunctions;
import org.ndcl.internal.ops.reduce.Softmax;

/**
 * Special functions of real numbers, with the meanings that {@code scipy.special} gives them.
 *
 * <pre>{@code
 * NdArray probabilities = Special.softmax(logits, -1);
 * NdArray pValues = Special.ndtr(z.abs().negative()).multiply(2);
 * }</pre>
 *
 * <p>They fuse and have gradients like any other function. A floating-point array keeps its dtype.
 * Booleans and integers of up to 16 bits give {@code FLOAT32}, and wider ones {@code FLOAT64}. A
 * complex array is refused with {@link IllegalArgumentException}. An element outside a function's
 * domain gives NaN.
 */
public final class Special {
  private Special() {}

  /**
   * {@return {@code exp(x)} over its sum along some axes, without overflow} An element of -∞ gets
   * 0. The result has the shape of {@code x}.
   *
   * @param x the array
   * @param axes the axes to normalise along; none stands for all
   */
  public static NdArray softmax(NdArray x, int... axes) {
    return softmax(x, AxisArguments.orAll(axes));
  }

  /**
   * {@return {@code exp(x)} over its sum along some axes, without overflow} An element of -∞ gets
   * 0. The result has the shape of {@code x}.
   *
   * @param x the array
   * @param axes the axes to normalise along
   */
  public static NdArray softmax(NdArray x, Axes axes) {
    return new NdArray(Softmax.softmax(x.tensor(), axes));
  }

  /**
   * {@return the logarithm of {@code softmax}, which stays finite where that underflows}
   *
   * @param x the array
   * @param axes the axes to normalise along; none stands for all
   */
  public static NdArray logSoftmax(NdArray x, int... axes) {
    return logSoftmax(x, AxisArguments.orAll(axes));
  }

  /**
   * {@return the logarithm of {@code softmax}, which stays finite where that underflows}
   *
   * @param x the array
   * @param axes the axes to normalise along
   */
  public static NdArray logSoftmax(NdArray x, Axes axes) {
    return new NdArray(Softmax.logSoftmax(x.tensor(), axes));
  }

  /**
   * {@return {@code log(sum(exp(x)))}, without overflow} It is -∞ for no elements.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray logsumexp(NdArray x, int... axes) {
    return logsumexp(x, AxisArguments.orAll(axes));
  }

  /**
   * {@return {@code log(sum(exp(x)))}, without overflow} It is -∞ for no elements.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray logsumexp(NdArray x, Axes axes) {
    return new NdArray(Softmax.logsumexp(x.tensor(), axes));
  }

  /**
   * {@return the logistic sigmoid, {@code 1 / (1 + exp(-x))}}
   *
   * @param x the array
   */
  public static NdArray expit(NdArray x) {
    return new NdArray(SpecialFunctions.EXPIT.apply(x.tensor()));
  }

  /**
   * {@return {@code log(p / (1 - p))}, the inverse of {@link #expit}}
   *
   * @param p numbers from 0 to 1
   */
  public static NdArray logit(NdArray p) {
    return new NdArray(SpecialFunctions.LOGIT.apply(p.tensor()));
  }

  /**
   * {@return {@code x * log(y)}, or 0 where {@code x} is 0 and {@code y} is not NaN}
   *
   * @param x an array, a scalar or Java data
   * @param y the same; one of the two is an array
   */
  public static NdArray xlogy(Object x, Object y) {
    return new NdArray(SpecialFunctions.XLOGY.apply(x, y));
  }

  /**
   * {@return {@code 1 - erf(x)}, with all its digits for a large {@code x} too}
   *
   * @param x the array
   */
  public static NdArray erfc(NdArray x) {
    return new NdArray(SpecialFunctions.ERFC.apply(x.tensor()));
  }

  /**
   * {@return the inverse of {@link Nd#erf}}
   *
   * @param y numbers from -1 to 1
   */
  public static NdArray erfinv(NdArray y) {
    return new NdArray(SpecialFunctions.ERFINV.apply(y.tensor()));
  }

  /**
   * {@return the probability that a standard normal variate is below {@code x}}
   *
   * @param x the array
   */
  public static NdArray ndtr(NdArray x) {
    return new NdArray(SpecialFunctions.NDTR.apply(x.tensor()));
  }

  /**
   * {@return the quantiles of the standard normal distribution, the inverse of {@link #ndtr}}
   *
   * @param p numbers from 0 to 1
   */
  public static NdArray ndtri(NdArray p) {
    return new NdArray(SpecialFunctions.NDTRI.apply(p.tensor()));
  }

  /**
   * {@return the gamma function, which is {@code (x - 1)!} for a whole {@code x}} It is ±∞ at ±0,
   * and NaN at the negative integers.
   *
   * @param x the array
   */
  public static NdArray gamma(NdArray x) {
    return new NdArray(SpecialFunctions.GAMMA.apply(x.tensor()));
  }

  /**
   * {@return {@code log(abs(gamma(x)))}, without overflow on the way} It is +∞ at the poles.
   *
   * @param x the array
   */
  public static NdArray gammaln(NdArray x) {
    return new NdArray(SpecialFunctions.GAMMALN.apply(x.tensor()));
  }

  /**
   * {@return the derivative of {@link #gammaln}} It is ∓∞ at ±0, and NaN at the negative integers.
   *
   * @param x the array
   */
  public static NdArray digamma(NdArray x) {
    return new NdArray(SpecialFunctions.DIGAMMA.apply(x.tensor()));
  }

  /**
   * {@return the modified Bessel function of the first kind, of order 0}
   *
   * @param x the array
   */
  public static NdArray i0(NdArray x) {
    return new NdArray(SpecialFunctions.I0.apply(x.tensor()));
  }
}
