package org.ndcl;

import org.ndcl.core.Axes;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;
import org.ndcl.internal.ops.ndimage.Labelling;
import org.ndcl.internal.ops.ndimage.LinearFilters;
import org.ndcl.internal.ops.ndimage.MapCoordinates;
import org.ndcl.internal.ops.ndimage.RankFilters;
import org.ndcl.internal.ops.ndimage.Resizing;
import org.ndcl.internal.ops.ndimage.WindowSizes;

/**
 * Filters, resampling and connected regions over any number of axes, as in {@code scipy.ndimage}.
 *
 * <pre>{@code
 * NdArray blurred = Ndimage.gaussianFilter(photo, 2, Axes.of(0, 1));   // not across the colours
 * Ndimage.Labels regions = Ndimage.label(blurred.mean(2).greater(128));
 * }</pre>
 *
 * <p>A filter returns a new array of its input's shape. It works along all axes unless it is given
 * {@link Axes}. Beyond the edges it reads what {@link Nd#pad} would put there, by default for
 * {@link PadMode#SYMMETRIC}, which SciPy calls "reflect". A window may be wider than the array. An
 * even one has one element more before its centre than after it.
 *
 * <p>Weighted sums keep a floating-point or complex dtype, and give {@code FLOAT32} for any other.
 * The median and the extremes keep any real dtype, and are NaN where the window holds NaN.
 */
public final class Ndimage {
  /**
   * The regions of a mask.
   *
   * @param labels {@code INT32}: 0 outside the regions, which count from 1 in C order
   * @param count the number of regions
   */
  public record Labels(NdArray labels, int count) {}

  private Ndimage() {}

  /**
   * {@return the weighted sum of each window} It conjugates weights, and skips those of 0.
   *
   * @param x the array
   * @param weights the window, with an axis for each one that is filtered
   */
  public static NdArray correlate(NdArray x, NdArray weights) {
    return correlate(x, weights, Axes.ALL, PadMode.SYMMETRIC);
  }

  /**
   * {@return the weighted sum of each window}
   *
   * @param x the array
   * @param weights the window, with an axis for each one that is filtered
   * @param mode what lies beyond the edges
   */
  public static NdArray correlate(NdArray x, NdArray weights, PadMode mode) {
    return correlate(x, weights, Axes.ALL, mode);
  }

  /**
   * {@return the weighted sum of each window}
   *
   * @param x the array
   * @param weights the window, with an axis for each one that is filtered
   * @param axes the axes to filter along, which those of the weights follow in rising order
   */
  public static NdArray correlate(NdArray x, NdArray weights, Axes axes) {
    return correlate(x, weights, axes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the weighted sum of each window}
   *
   * @param x the array
   * @param weights the window, with an axis for each one that is filtered
   * @param axes the axes to filter along, which those of the weights follow in rising order
   * @param mode what lies beyond the edges
   */
  public static NdArray correlate(NdArray x, NdArray weights, Axes axes, PadMode mode) {
    return new NdArray(LinearFilters.correlate(x.tensor(), weights.tensor(), axes, mode));
  }

  /**
   * {@return the weighted sum of each window, with the weights reversed along every axis}
   *
   * @param x the array
   * @param weights the window, with an axis for each one that is filtered
   */
  public static NdArray convolve(NdArray x, NdArray weights) {
    return convolve(x, weights, Axes.ALL, PadMode.SYMMETRIC);
  }

  /**
   * {@return the convolution with the weights}
   *
   * @param x the array
   * @param weights the window, with an axis for each one that is filtered
   * @param mode what lies beyond the edges
   */
  public static NdArray convolve(NdArray x, NdArray weights, PadMode mode) {
    return convolve(x, weights, Axes.ALL, mode);
  }

  /**
   * {@return the convolution with the weights}
   *
   * @param x the array
   * @param weights the window, with an axis for each one that is filtered
   * @param axes the axes to filter along, which those of the weights follow in rising order
   */
  public static NdArray convolve(NdArray x, NdArray weights, Axes axes) {
    return convolve(x, weights, axes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the convolution with the weights}
   *
   * @param x the array
   * @param weights the window, with an axis for each one that is filtered
   * @param axes the axes to filter along, which those of the weights follow in rising order
   * @param mode what lies beyond the edges
   */
  public static NdArray convolve(NdArray x, NdArray weights, Axes axes, PadMode mode) {
    return new NdArray(LinearFilters.convolve(x.tensor(), weights.tensor(), axes, mode));
  }

  /**
   * {@return the array blurred by a Gaussian} The window ends at four standard deviations.
   *
   * @param x the array
   * @param sigma the standard deviation, in elements
   */
  public static NdArray gaussianFilter(NdArray x, double sigma) {
    return gaussianFilter(x, sigma, Axes.ALL, PadMode.SYMMETRIC);
  }

  /**
   * {@return the array blurred by a Gaussian}
   *
   * @param x the array
   * @param sigma the standard deviation, in elements
   * @param mode what lies beyond the edges
   */
  public static NdArray gaussianFilter(NdArray x, double sigma, PadMode mode) {
    return gaussianFilter(x, sigma, Axes.ALL, mode);
  }

  /**
   * {@return the array blurred by a Gaussian}
   *
   * @param x the array
   * @param sigma the standard deviation, in elements
   * @param axes the axes to filter along
   */
  public static NdArray gaussianFilter(NdArray x, double sigma, Axes axes) {
    return gaussianFilter(x, sigma, axes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the array blurred by a Gaussian}
   *
   * @param x the array
   * @param sigma the standard deviation, in elements
   * @param axes the axes to filter along
   * @param mode what lies beyond the edges
   */
  public static NdArray gaussianFilter(NdArray x, double sigma, Axes axes, PadMode mode) {
    return new NdArray(LinearFilters.gaussian(x.tensor(), sigma, axes, mode));
  }

  /**
   * {@return the array blurred by a Gaussian}
   *
   * @param x the array
   * @param sigmas a standard deviation for each axis; 0 leaves that axis alone
   */
  public static NdArray gaussianFilter(NdArray x, double[] sigmas) {
    return gaussianFilter(x, sigmas, PadMode.SYMMETRIC);
  }

  /**
   * {@return the array blurred by a Gaussian}
   *
   * @param x the array
   * @param sigmas a standard deviation for each axis; 0 leaves that axis alone
   * @param mode what lies beyond the edges
   */
  public static NdArray gaussianFilter(NdArray x, double[] sigmas, PadMode mode) {
    return new NdArray(LinearFilters.gaussian(x.tensor(), sigmas, mode));
  }

  /**
   * {@return the mean of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   */
  public static NdArray uniformFilter(NdArray x, long size) {
    return uniformFilter(x, size, Axes.ALL, PadMode.SYMMETRIC);
  }

  /**
   * {@return the mean of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   * @param mode what lies beyond the edges
   */
  public static NdArray uniformFilter(NdArray x, long size, PadMode mode) {
    return uniformFilter(x, size, Axes.ALL, mode);
  }

  /**
   * {@return the mean of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   * @param axes the axes to filter along
   */
  public static NdArray uniformFilter(NdArray x, long size, Axes axes) {
    return uniformFilter(x, size, axes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the mean of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   * @param axes the axes to filter along
   * @param mode what lies beyond the edges
   */
  public static NdArray uniformFilter(NdArray x, long size, Axes axes, PadMode mode) {
    return new NdArray(LinearFilters.uniform(x.tensor(), WindowSizes.of(size, axes), mode));
  }

  /**
   * {@return the mean of each window}
   *
   * @param x the array
   * @param sizes the window's length along each axis; 1 leaves that axis alone
   */
  public static NdArray uniformFilter(NdArray x, Shape sizes) {
    return uniformFilter(x, sizes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the mean of each window}
   *
   * @param x the array
   * @param sizes the window's length along each axis; 1 leaves that axis alone
   * @param mode what lies beyond the edges
   */
  public static NdArray uniformFilter(NdArray x, Shape sizes, PadMode mode) {
    return new NdArray(LinearFilters.uniform(x.tensor(), WindowSizes.of(sizes), mode));
  }

  /**
   * {@return the median of each window, or the greater of two elements in the middle}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   */
  public static NdArray medianFilter(NdArray x, long size) {
    return medianFilter(x, size, Axes.ALL, PadMode.SYMMETRIC);
  }

  /**
   * {@return the median of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   * @param mode what lies beyond the edges
   */
  public static NdArray medianFilter(NdArray x, long size, PadMode mode) {
    return medianFilter(x, size, Axes.ALL, mode);
  }

  /**
   * {@return the median of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   * @param axes the axes to filter along
   */
  public static NdArray medianFilter(NdArray x, long size, Axes axes) {
    return medianFilter(x, size, axes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the median of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   * @param axes the axes to filter along
   * @param mode what lies beyond the edges
   */
  public static NdArray medianFilter(NdArray x, long size, Axes axes, PadMode mode) {
    return new NdArray(RankFilters.median(x.tensor(), WindowSizes.of(size, axes), mode));
  }

  /**
   * {@return the median of each window}
   *
   * @param x the array
   * @param sizes the window's length along each axis; 1 leaves that axis alone
   */
  public static NdArray medianFilter(NdArray x, Shape sizes) {
    return medianFilter(x, sizes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the median of each window}
   *
   * @param x the array
   * @param sizes the window's length along each axis; 1 leaves that axis alone
   * @param mode what lies beyond the edges
   */
  public static NdArray medianFilter(NdArray x, Shape sizes, PadMode mode) {
    return new NdArray(RankFilters.median(x.tensor(), WindowSizes.of(sizes), mode));
  }

  /**
   * {@return the least element of each window} This erodes a mask.
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   */
  public static NdArray minimumFilter(NdArray x, long size) {
    return minimumFilter(x, size, Axes.ALL, PadMode.SYMMETRIC);
  }

  /**
   * {@return the least element of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   * @param mode what lies beyond the edges
   */
  public static NdArray minimumFilter(NdArray x, long size, PadMode mode) {
    return minimumFilter(x, size, Axes.ALL, mode);
  }

  /**
   * {@return the least element of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   * @param axes the axes to filter along
   */
  public static NdArray minimumFilter(NdArray x, long size, Axes axes) {
    return minimumFilter(x, size, axes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the least element of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   * @param axes the axes to filter along
   * @param mode what lies beyond the edges
   */
  public static NdArray minimumFilter(NdArray x, long size, Axes axes, PadMode mode) {
    return new NdArray(RankFilters.minimum(x.tensor(), WindowSizes.of(size, axes), mode));
  }

  /**
   * {@return the least element of each window}
   *
   * @param x the array
   * @param sizes the window's length along each axis; 1 leaves that axis alone
   */
  public static NdArray minimumFilter(NdArray x, Shape sizes) {
    return minimumFilter(x, sizes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the least element of each window}
   *
   * @param x the array
   * @param sizes the window's length along each axis; 1 leaves that axis alone
   * @param mode what lies beyond the edges
   */
  public static NdArray minimumFilter(NdArray x, Shape sizes, PadMode mode) {
    return new NdArray(RankFilters.minimum(x.tensor(), WindowSizes.of(sizes), mode));
  }

  /**
   * {@return the greatest element of each window} This dilates a mask.
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   */
  public static NdArray maximumFilter(NdArray x, long size) {
    return maximumFilter(x, size, Axes.ALL, PadMode.SYMMETRIC);
  }

  /**
   * {@return the greatest element of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   * @param mode what lies beyond the edges
   */
  public static NdArray maximumFilter(NdArray x, long size, PadMode mode) {
    return maximumFilter(x, size, Axes.ALL, mode);
  }

  /**
   * {@return the greatest element of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   * @param axes the axes to filter along
   */
  public static NdArray maximumFilter(NdArray x, long size, Axes axes) {
    return maximumFilter(x, size, axes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the greatest element of each window}
   *
   * @param x the array
   * @param size the window's length along each filtered axis
   * @param axes the axes to filter along
   * @param mode what lies beyond the edges
   */
  public static NdArray maximumFilter(NdArray x, long size, Axes axes, PadMode mode) {
    return new NdArray(RankFilters.maximum(x.tensor(), WindowSizes.of(size, axes), mode));
  }

  /**
   * {@return the greatest element of each window}
   *
   * @param x the array
   * @param sizes the window's length along each axis; 1 leaves that axis alone
   */
  public static NdArray maximumFilter(NdArray x, Shape sizes) {
    return maximumFilter(x, sizes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the greatest element of each window}
   *
   * @param x the array
   * @param sizes the window's length along each axis; 1 leaves that axis alone
   * @param mode what lies beyond the edges
   */
  public static NdArray maximumFilter(NdArray x, Shape sizes, PadMode mode) {
    return new NdArray(RankFilters.maximum(x.tensor(), WindowSizes.of(sizes), mode));
  }

  /**
   * {@return the Sobel derivative, with weights -1, 0, 1 along an axis and 1, 2, 1 along others}
   *
   * @param x the array
   * @param axis the axis of the derivative
   */
  public static NdArray sobel(NdArray x, int axis) {
    return sobel(x, axis, Axes.ALL, PadMode.SYMMETRIC);
  }

  /**
   * {@return the Sobel derivative along an axis}
   *
   * @param x the array
   * @param axis the axis of the derivative
   * @param mode what lies beyond the edges
   */
  public static NdArray sobel(NdArray x, int axis, PadMode mode) {
    return sobel(x, axis, Axes.ALL, mode);
  }

  /**
   * {@return the Sobel derivative along an axis}
   *
   * @param x the array
   * @param axis the axis of the derivative
   * @param axes the axes to smooth along, of which {@code axis} is left out
   */
  public static NdArray sobel(NdArray x, int axis, Axes axes) {
    return sobel(x, axis, axes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the Sobel derivative along an axis}
   *
   * @param x the array
   * @param axis the axis of the derivative
   * @param axes the axes to smooth along, of which {@code axis} is left out
   * @param mode what lies beyond the edges
   */
  public static NdArray sobel(NdArray x, int axis, Axes axes, PadMode mode) {
    return new NdArray(LinearFilters.sobel(x.tensor(), axis, axes, mode));
  }

  /**
   * {@return the sum of the second differences along the axes}
   *
   * @param x the array
   */
  public static NdArray laplace(NdArray x) {
    return laplace(x, Axes.ALL, PadMode.SYMMETRIC);
  }

  /**
   * {@return the sum of the second differences along the axes}
   *
   * @param x the array
   * @param mode what lies beyond the edges
   */
  public static NdArray laplace(NdArray x, PadMode mode) {
    return laplace(x, Axes.ALL, mode);
  }

  /**
   * {@return the sum of the second differences along the axes}
   *
   * @param x the array
   * @param axes the axes to filter along
   */
  public static NdArray laplace(NdArray x, Axes axes) {
    return laplace(x, axes, PadMode.SYMMETRIC);
  }

  /**
   * {@return the sum of the second differences along the axes}
   *
   * @param x the array
   * @param axes the axes to filter along
   * @param mode what lies beyond the edges
   */
  public static NdArray laplace(NdArray x, Axes axes, PadMode mode) {
    return new NdArray(LinearFilters.laplace(x.tensor(), axes, mode));
  }

  /**
   * {@return the array at real coordinates, interpolated linearly, and 0 outside it}
   *
   * @param x the array
   * @param coordinates real indices, stacked along a first axis of length {@code x.ndim()}
   */
  public static NdArray mapCoordinates(NdArray x, NdArray coordinates) {
    return mapCoordinates(x, coordinates, 1);
  }

  /**
   * {@return the array at real coordinates, and 0 outside it}
   *
   * @param x the array
   * @param coordinates real indices, stacked along a first axis of length {@code x.ndim()}
   * @param order 0 for the nearest element in its own dtype, or 1 to interpolate linearly
   */
  public static NdArray mapCoordinates(NdArray x, NdArray coordinates, int order) {
    return mapCoordinates(x, coordinates, order, PadMode.CONSTANT);
  }

  /**
   * {@return the array at real coordinates, interpolated linearly}
   *
   * @param x the array
   * @param coordinates real indices, stacked along a first axis of length {@code x.ndim()}
   * @param mode what lies beyond the edges
   */
  public static NdArray mapCoordinates(NdArray x, NdArray coordinates, PadMode mode) {
    return mapCoordinates(x, coordinates, 1, mode);
  }

  /**
   * {@return the array at real coordinates}
   *
   * @param x the array
   * @param coordinates real indices, stacked along a first axis of length {@code x.ndim()}
   * @param order 0 for the nearest element in its own dtype, or 1 to interpolate linearly
   * @param mode what lies beyond the edges
   */
  public static NdArray mapCoordinates(NdArray x, NdArray coordinates, int order, PadMode mode) {
    return new NdArray(MapCoordinates.of(x.tensor(), coordinates.tensor(), order, mode));
  }

  /**
   * {@return the array at another shape, interpolated linearly between its elements' centres}
   *
   * @param x the array; nothing is smoothed, so blur it before you shrink it to less than half
   * @param shape a length for each axis
   */
  public static NdArray resize(NdArray x, Shape shape) {
    return new NdArray(Resizing.resize(x.tensor(), shape));
  }

  /**
   * {@return the regions of non-zero elements that are connected along the axes, not diagonally}
   *
   * @param mask an array of any dtype
   */
  public static Labels label(NdArray mask) {
    Labelling.Labelled regions = Labelling.label(mask.tensor());
    return new Labels(new NdArray(regions.labels()), regions.count());
  }
}
