package org.ndcl;

import static org.ndcl.Adapter.parse;
import static org.ndcl.core.FftNorm.BACKWARD;

import org.ndcl.core.ArrayOption;
import org.ndcl.core.Axes;
import org.ndcl.core.FftNorm;
import org.ndcl.core.Shape;
import org.ndcl.internal.ops.signal.Fourier;
import org.ndcl.internal.ops.signal.Frequencies;

/**
 * Discrete Fourier transforms: the standard's {@code fft} extension, with NumPy's two-dimensional
 * forms.
 *
 * <pre>{@code
 * NdArray power = Fft.rfft(signal).abs().square();
 * NdArray columns = Fft.fft(image, Axes.of(0), FftNorm.ORTHO);
 * NdArray padded = Fft.fft2(image, Shape.of(512, 512));
 * }</pre>
 *
 * <p>A transform takes its lengths, its axes and its {@link FftNorm}, in that order, and any of
 * them may be left out. A length cuts the input or pads it with zeros at the end, and must be 1 or
 * more. Every length takes O(n log n) time on the input's device; those with small prime factors
 * are the quickest.
 *
 * <p>{@code FLOAT16}, {@code FLOAT32} and {@code COMPLEX64} are transformed in single precision,
 * and all other dtypes in double. Results are new arrays in C order.
 */
public final class Fft {
  private static final Axes LAST = Axes.of(-1);
  private static final Axes LAST_TWO = Axes.of(-2, -1);

  private Fft() {}

  /**
   * {@return the Fourier transform along the last axis} Result {@code k} is the sum of {@code x[j]
   * * exp(-2 pi i j k / n)}.
   *
   * @param x the array
   */
  public static NdArray fft(NdArray x) {
    return fft(x, LAST, BACKWARD);
  }

  /**
   * {@return the Fourier transform along the last axis}
   *
   * @param x the array
   * @param norm which direction is scaled
   */
  public static NdArray fft(NdArray x, FftNorm norm) {
    return fft(x, LAST, norm);
  }

  /**
   * {@return the Fourier transform along an axis}
   *
   * @param x the array
   * @param axis one axis
   */
  public static NdArray fft(NdArray x, Axes axis) {
    return fft(x, axis, BACKWARD);
  }

  /**
   * {@return the Fourier transform along an axis}
   *
   * @param x the array
   * @param axis one axis
   * @param norm which direction is scaled
   */
  public static NdArray fft(NdArray x, Axes axis, FftNorm norm) {
    return new NdArray(Fourier.FFT.along(x.tensor(), axis, norm));
  }

  /**
   * {@return the Fourier transform along the last axis}
   *
   * @param x the array
   * @param n the length to which the axis is cut or padded
   */
  public static NdArray fft(NdArray x, long n) {
    return fft(x, n, -1, BACKWARD);
  }

  /**
   * {@return the Fourier transform along the last axis}
   *
   * @param x the array
   * @param n the length to which the axis is cut or padded
   * @param norm which direction is scaled
   */
  public static NdArray fft(NdArray x, long n, FftNorm norm) {
    return fft(x, n, -1, norm);
  }

  /**
   * {@return the Fourier transform along an axis}
   *
   * @param x the array
   * @param n the length to which the axis is cut or padded
   * @param axis the axis
   */
  public static NdArray fft(NdArray x, long n, int axis) {
    return fft(x, n, axis, BACKWARD);
  }

  /**
   * {@return the Fourier transform along an axis}
   *
   * @param x the array
   * @param n the length to which the axis is cut or padded
   * @param axis the axis
   * @param norm which direction is scaled
   */
  public static NdArray fft(NdArray x, long n, int axis, FftNorm norm) {
    return new NdArray(Fourier.FFT.along(x.tensor(), n, axis, norm));
  }

  /**
   * {@return the inverse Fourier transform along the last axis} Result {@code j} is the mean of
   * {@code x[k] * exp(2 pi i j k / n)}.
   *
   * @param x the spectrum
   */
  public static NdArray ifft(NdArray x) {
    return ifft(x, LAST, BACKWARD);
  }

  /**
   * {@return the inverse Fourier transform along the last axis}
   *
   * @param x the spectrum
   * @param norm which direction is scaled
   */
  public static NdArray ifft(NdArray x, FftNorm norm) {
    return ifft(x, LAST, norm);
  }

  /**
   * {@return the inverse Fourier transform along an axis}
   *
   * @param x the spectrum
   * @param axis one axis
   */
  public static NdArray ifft(NdArray x, Axes axis) {
    return ifft(x, axis, BACKWARD);
  }

  /**
   * {@return the inverse Fourier transform along an axis}
   *
   * @param x the spectrum
   * @param axis one axis
   * @param norm which direction is scaled
   */
  public static NdArray ifft(NdArray x, Axes axis, FftNorm norm) {
    return new NdArray(Fourier.IFFT.along(x.tensor(), axis, norm));
  }

  /**
   * {@return the inverse Fourier transform along the last axis}
   *
   * @param x the spectrum
   * @param n the length to which the axis is cut or padded
   */
  public static NdArray ifft(NdArray x, long n) {
    return ifft(x, n, -1, BACKWARD);
  }

  /**
   * {@return the inverse Fourier transform along the last axis}
   *
   * @param x the spectrum
   * @param n the length to which the axis is cut or padded
   * @param norm which direction is scaled
   */
  public static NdArray ifft(NdArray x, long n, FftNorm norm) {
    return ifft(x, n, -1, norm);
  }

  /**
   * {@return the inverse Fourier transform along an axis}
   *
   * @param x the spectrum
   * @param n the length to which the axis is cut or padded
   * @param axis the axis
   */
  public static NdArray ifft(NdArray x, long n, int axis) {
    return ifft(x, n, axis, BACKWARD);
  }

  /**
   * {@return the inverse Fourier transform along an axis}
   *
   * @param x the spectrum
   * @param n the length to which the axis is cut or padded
   * @param axis the axis
   * @param norm which direction is scaled
   */
  public static NdArray ifft(NdArray x, long n, int axis, FftNorm norm) {
    return new NdArray(Fourier.IFFT.along(x.tensor(), n, axis, norm));
  }

  /**
   * {@return the transform of real data along the last axis} Of {@code n} results it has the first
   * {@code n / 2 + 1}; the others are their conjugates.
   *
   * @param x a real array
   */
  public static NdArray rfft(NdArray x) {
    return rfft(x, LAST, BACKWARD);
  }

  /**
   * {@return the transform of real data along the last axis}
   *
   * @param x a real array
   * @param norm which direction is scaled
   */
  public static NdArray rfft(NdArray x, FftNorm norm) {
    return rfft(x, LAST, norm);
  }

  /**
   * {@return the transform of real data along an axis}
   *
   * @param x a real array
   * @param axis one axis
   */
  public static NdArray rfft(NdArray x, Axes axis) {
    return rfft(x, axis, BACKWARD);
  }

  /**
   * {@return the transform of real data along an axis}
   *
   * @param x a real array
   * @param axis one axis
   * @param norm which direction is scaled
   */
  public static NdArray rfft(NdArray x, Axes axis, FftNorm norm) {
    return new NdArray(Fourier.RFFT.along(x.tensor(), axis, norm));
  }

  /**
   * {@return the transform of real data along the last axis}
   *
   * @param x a real array
   * @param n the length to which the axis is cut or padded
   */
  public static NdArray rfft(NdArray x, long n) {
    return rfft(x, n, -1, BACKWARD);
  }

  /**
   * {@return the transform of real data along the last axis}
   *
   * @param x a real array
   * @param n the length to which the axis is cut or padded
   * @param norm which direction is scaled
   */
  public static NdArray rfft(NdArray x, long n, FftNorm norm) {
    return rfft(x, n, -1, norm);
  }

  /**
   * {@return the transform of real data along an axis}
   *
   * @param x a real array
   * @param n the length to which the axis is cut or padded
   * @param axis the axis
   */
  public static NdArray rfft(NdArray x, long n, int axis) {
    return rfft(x, n, axis, BACKWARD);
  }

  /**
   * {@return the transform of real data along an axis}
   *
   * @param x a real array
   * @param n the length to which the axis is cut or padded
   * @param axis the axis
   * @param norm which direction is scaled
   */
  public static NdArray rfft(NdArray x, long n, int axis, FftNorm norm) {
    return new NdArray(Fourier.RFFT.along(x.tensor(), n, axis, norm));
  }

  /**
   * {@return the real inverse of {@code rfft} along the last axis} An axis of {@code m} points
   * gives {@code 2 * (m - 1)}, so an odd length must be stated. The imaginary parts of the first
   * point, and of point {@code n / 2} for an even {@code n}, are ignored.
   *
   * @param x the first half of a spectrum
   */
  public static NdArray irfft(NdArray x) {
    return irfft(x, LAST, BACKWARD);
  }

  /**
   * {@return the real inverse of {@code rfft} along the last axis}
   *
   * @param x the first half of a spectrum
   * @param norm which direction is scaled
   */
  public static NdArray irfft(NdArray x, FftNorm norm) {
    return irfft(x, LAST, norm);
  }

  /**
   * {@return the real inverse of {@code rfft} along an axis}
   *
   * @param x the first half of a spectrum
   * @param axis one axis
   */
  public static NdArray irfft(NdArray x, Axes axis) {
    return irfft(x, axis, BACKWARD);
  }

  /**
   * {@return the real inverse of {@code rfft} along an axis}
   *
   * @param x the first half of a spectrum
   * @param axis one axis
   * @param norm which direction is scaled
   */
  public static NdArray irfft(NdArray x, Axes axis, FftNorm norm) {
    return new NdArray(Fourier.IRFFT.along(x.tensor(), axis, norm));
  }

  /**
   * {@return the real inverse of {@code rfft} along the last axis}
   *
   * @param x the first half of a spectrum
   * @param n the length of the result, for which {@code n / 2 + 1} points are read
   */
  public static NdArray irfft(NdArray x, long n) {
    return irfft(x, n, -1, BACKWARD);
  }

  /**
   * {@return the real inverse of {@code rfft} along the last axis}
   *
   * @param x the first half of a spectrum
   * @param n the length of the result, for which {@code n / 2 + 1} points are read
   * @param norm which direction is scaled
   */
  public static NdArray irfft(NdArray x, long n, FftNorm norm) {
    return irfft(x, n, -1, norm);
  }

  /**
   * {@return the real inverse of {@code rfft} along an axis}
   *
   * @param x the first half of a spectrum
   * @param n the length of the result, for which {@code n / 2 + 1} points are read
   * @param axis the axis
   */
  public static NdArray irfft(NdArray x, long n, int axis) {
    return irfft(x, n, axis, BACKWARD);
  }

  /**
   * {@return the real inverse of {@code rfft} along an axis}
   *
   * @param x the first half of a spectrum
   * @param n the length of the result, for which {@code n / 2 + 1} points are read
   * @param axis the axis
   * @param norm which direction is scaled
   */
  public static NdArray irfft(NdArray x, long n, int axis, FftNorm norm) {
    return new NdArray(Fourier.IRFFT.along(x.tensor(), n, axis, norm));
  }

  /**
   * {@return the real transform of Hermitian data along the last axis} An axis of {@code m} points
   * gives {@code 2 * (m - 1)}, so an odd length must be stated. The imaginary parts of the first
   * point, and of point {@code n / 2} for an even {@code n}, are ignored.
   *
   * @param x the first half of the data
   */
  public static NdArray hfft(NdArray x) {
    return hfft(x, LAST, BACKWARD);
  }

  /**
   * {@return the real transform of Hermitian data along the last axis}
   *
   * @param x the first half of the data
   * @param norm which direction is scaled
   */
  public static NdArray hfft(NdArray x, FftNorm norm) {
    return hfft(x, LAST, norm);
  }

  /**
   * {@return the real transform of Hermitian data along an axis}
   *
   * @param x the first half of the data
   * @param axis one axis
   */
  public static NdArray hfft(NdArray x, Axes axis) {
    return hfft(x, axis, BACKWARD);
  }

  /**
   * {@return the real transform of Hermitian data along an axis}
   *
   * @param x the first half of the data
   * @param axis one axis
   * @param norm which direction is scaled
   */
  public static NdArray hfft(NdArray x, Axes axis, FftNorm norm) {
    return new NdArray(Fourier.HFFT.along(x.tensor(), axis, norm));
  }

  /**
   * {@return the real transform of Hermitian data along the last axis}
   *
   * @param x the first half of the data
   * @param n the length of the result, for which {@code n / 2 + 1} points are read
   */
  public static NdArray hfft(NdArray x, long n) {
    return hfft(x, n, -1, BACKWARD);
  }

  /**
   * {@return the real transform of Hermitian data along the last axis}
   *
   * @param x the first half of the data
   * @param n the length of the result, for which {@code n / 2 + 1} points are read
   * @param norm which direction is scaled
   */
  public static NdArray hfft(NdArray x, long n, FftNorm norm) {
    return hfft(x, n, -1, norm);
  }

  /**
   * {@return the real transform of Hermitian data along an axis}
   *
   * @param x the first half of the data
   * @param n the length of the result, for which {@code n / 2 + 1} points are read
   * @param axis the axis
   */
  public static NdArray hfft(NdArray x, long n, int axis) {
    return hfft(x, n, axis, BACKWARD);
  }

  /**
   * {@return the real transform of Hermitian data along an axis}
   *
   * @param x the first half of the data
   * @param n the length of the result, for which {@code n / 2 + 1} points are read
   * @param axis the axis
   * @param norm which direction is scaled
   */
  public static NdArray hfft(NdArray x, long n, int axis, FftNorm norm) {
    return new NdArray(Fourier.HFFT.along(x.tensor(), n, axis, norm));
  }

  /**
   * {@return the inverse of {@code hfft} along the last axis} Of {@code n} results it has the first
   * {@code n / 2 + 1}.
   *
   * @param x a real spectrum
   */
  public static NdArray ihfft(NdArray x) {
    return ihfft(x, LAST, BACKWARD);
  }

  /**
   * {@return the inverse of {@code hfft} along the last axis}
   *
   * @param x a real spectrum
   * @param norm which direction is scaled
   */
  public static NdArray ihfft(NdArray x, FftNorm norm) {
    return ihfft(x, LAST, norm);
  }

  /**
   * {@return the inverse of {@code hfft} along an axis}
   *
   * @param x a real spectrum
   * @param axis one axis
   */
  public static NdArray ihfft(NdArray x, Axes axis) {
    return ihfft(x, axis, BACKWARD);
  }

  /**
   * {@return the inverse of {@code hfft} along an axis}
   *
   * @param x a real spectrum
   * @param axis one axis
   * @param norm which direction is scaled
   */
  public static NdArray ihfft(NdArray x, Axes axis, FftNorm norm) {
    return new NdArray(Fourier.IHFFT.along(x.tensor(), axis, norm));
  }

  /**
   * {@return the inverse of {@code hfft} along the last axis}
   *
   * @param x a real spectrum
   * @param n the length to which the axis is cut or padded
   */
  public static NdArray ihfft(NdArray x, long n) {
    return ihfft(x, n, -1, BACKWARD);
  }

  /**
   * {@return the inverse of {@code hfft} along the last axis}
   *
   * @param x a real spectrum
   * @param n the length to which the axis is cut or padded
   * @param norm which direction is scaled
   */
  public static NdArray ihfft(NdArray x, long n, FftNorm norm) {
    return ihfft(x, n, -1, norm);
  }

  /**
   * {@return the inverse of {@code hfft} along an axis}
   *
   * @param x a real spectrum
   * @param n the length to which the axis is cut or padded
   * @param axis the axis
   */
  public static NdArray ihfft(NdArray x, long n, int axis) {
    return ihfft(x, n, axis, BACKWARD);
  }

  /**
   * {@return the inverse of {@code hfft} along an axis}
   *
   * @param x a real spectrum
   * @param n the length to which the axis is cut or padded
   * @param axis the axis
   * @param norm which direction is scaled
   */
  public static NdArray ihfft(NdArray x, long n, int axis, FftNorm norm) {
    return new NdArray(Fourier.IHFFT.along(x.tensor(), n, axis, norm));
  }

  /**
   * {@return the Fourier transform over the last two axes}
   *
   * @param x the array
   */
  public static NdArray fft2(NdArray x) {
    return fft2(x, LAST_TWO, BACKWARD);
  }

  /**
   * {@return the Fourier transform over the last two axes}
   *
   * @param x the array
   * @param norm which direction is scaled
   */
  public static NdArray fft2(NdArray x, FftNorm norm) {
    return fft2(x, LAST_TWO, norm);
  }

  /**
   * {@return the Fourier transform over some axes}
   *
   * @param x the array
   * @param axes the axes
   */
  public static NdArray fft2(NdArray x, Axes axes) {
    return fft2(x, axes, BACKWARD);
  }

  /**
   * {@return the Fourier transform over some axes}
   *
   * @param x the array
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray fft2(NdArray x, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.FFT.over("fft2", x.tensor(), null, axes, norm));
  }

  /**
   * {@return the Fourier transform over the last two axes}
   *
   * @param x the array
   * @param s the length to which each axis is cut or padded
   */
  public static NdArray fft2(NdArray x, Shape s) {
    return fft2(x, s, LAST_TWO, BACKWARD);
  }

  /**
   * {@return the Fourier transform over the last two axes}
   *
   * @param x the array
   * @param s the length to which each axis is cut or padded
   * @param norm which direction is scaled
   */
  public static NdArray fft2(NdArray x, Shape s, FftNorm norm) {
    return fft2(x, s, LAST_TWO, norm);
  }

  /**
   * {@return the Fourier transform over some axes}
   *
   * @param x the array
   * @param s the length to which each axis is cut or padded
   * @param axes the axes
   */
  public static NdArray fft2(NdArray x, Shape s, Axes axes) {
    return fft2(x, s, axes, BACKWARD);
  }

  /**
   * {@return the Fourier transform over some axes}
   *
   * @param x the array
   * @param s the length to which each axis is cut or padded
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray fft2(NdArray x, Shape s, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.FFT.over("fft2", x.tensor(), s, axes, norm));
  }

  /**
   * {@return the inverse Fourier transform over the last two axes}
   *
   * @param x the spectrum
   */
  public static NdArray ifft2(NdArray x) {
    return ifft2(x, LAST_TWO, BACKWARD);
  }

  /**
   * {@return the inverse Fourier transform over the last two axes}
   *
   * @param x the spectrum
   * @param norm which direction is scaled
   */
  public static NdArray ifft2(NdArray x, FftNorm norm) {
    return ifft2(x, LAST_TWO, norm);
  }

  /**
   * {@return the inverse Fourier transform over some axes}
   *
   * @param x the spectrum
   * @param axes the axes
   */
  public static NdArray ifft2(NdArray x, Axes axes) {
    return ifft2(x, axes, BACKWARD);
  }

  /**
   * {@return the inverse Fourier transform over some axes}
   *
   * @param x the spectrum
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray ifft2(NdArray x, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.IFFT.over("ifft2", x.tensor(), null, axes, norm));
  }

  /**
   * {@return the inverse Fourier transform over the last two axes}
   *
   * @param x the spectrum
   * @param s the length to which each axis is cut or padded
   */
  public static NdArray ifft2(NdArray x, Shape s) {
    return ifft2(x, s, LAST_TWO, BACKWARD);
  }

  /**
   * {@return the inverse Fourier transform over the last two axes}
   *
   * @param x the spectrum
   * @param s the length to which each axis is cut or padded
   * @param norm which direction is scaled
   */
  public static NdArray ifft2(NdArray x, Shape s, FftNorm norm) {
    return ifft2(x, s, LAST_TWO, norm);
  }

  /**
   * {@return the inverse Fourier transform over some axes}
   *
   * @param x the spectrum
   * @param s the length to which each axis is cut or padded
   * @param axes the axes
   */
  public static NdArray ifft2(NdArray x, Shape s, Axes axes) {
    return ifft2(x, s, axes, BACKWARD);
  }

  /**
   * {@return the inverse Fourier transform over some axes}
   *
   * @param x the spectrum
   * @param s the length to which each axis is cut or padded
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray ifft2(NdArray x, Shape s, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.IFFT.over("ifft2", x.tensor(), s, axes, norm));
  }

  /**
   * {@return the transform of real data over the last two axes} The last of them is halved, as by
   * {@link #rfft(NdArray)}.
   *
   * @param x a real array
   */
  public static NdArray rfft2(NdArray x) {
    return rfft2(x, LAST_TWO, BACKWARD);
  }

  /**
   * {@return the transform of real data over the last two axes}
   *
   * @param x a real array
   * @param norm which direction is scaled
   */
  public static NdArray rfft2(NdArray x, FftNorm norm) {
    return rfft2(x, LAST_TWO, norm);
  }

  /**
   * {@return the transform of real data over some axes}
   *
   * @param x a real array
   * @param axes the axes
   */
  public static NdArray rfft2(NdArray x, Axes axes) {
    return rfft2(x, axes, BACKWARD);
  }

  /**
   * {@return the transform of real data over some axes}
   *
   * @param x a real array
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray rfft2(NdArray x, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.RFFT.over("rfft2", x.tensor(), null, axes, norm));
  }

  /**
   * {@return the transform of real data over the last two axes}
   *
   * @param x a real array
   * @param s the length to which each axis is cut or padded
   */
  public static NdArray rfft2(NdArray x, Shape s) {
    return rfft2(x, s, LAST_TWO, BACKWARD);
  }

  /**
   * {@return the transform of real data over the last two axes}
   *
   * @param x a real array
   * @param s the length to which each axis is cut or padded
   * @param norm which direction is scaled
   */
  public static NdArray rfft2(NdArray x, Shape s, FftNorm norm) {
    return rfft2(x, s, LAST_TWO, norm);
  }

  /**
   * {@return the transform of real data over some axes}
   *
   * @param x a real array
   * @param s the length to which each axis is cut or padded
   * @param axes the axes
   */
  public static NdArray rfft2(NdArray x, Shape s, Axes axes) {
    return rfft2(x, s, axes, BACKWARD);
  }

  /**
   * {@return the transform of real data over some axes}
   *
   * @param x a real array
   * @param s the length to which each axis is cut or padded
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray rfft2(NdArray x, Shape s, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.RFFT.over("rfft2", x.tensor(), s, axes, norm));
  }

  /**
   * {@return the real inverse of {@code rfft2} over the last two axes} The last of them is restored
   * as by {@link #irfft(NdArray)}, so an odd length must be stated.
   *
   * @param x a spectrum, halved along the last of the axes
   */
  public static NdArray irfft2(NdArray x) {
    return irfft2(x, LAST_TWO, BACKWARD);
  }

  /**
   * {@return the real inverse of {@code rfft2} over the last two axes}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param norm which direction is scaled
   */
  public static NdArray irfft2(NdArray x, FftNorm norm) {
    return irfft2(x, LAST_TWO, norm);
  }

  /**
   * {@return the real inverse of {@code rfft2} over some axes}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param axes the axes
   */
  public static NdArray irfft2(NdArray x, Axes axes) {
    return irfft2(x, axes, BACKWARD);
  }

  /**
   * {@return the real inverse of {@code rfft2} over some axes}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray irfft2(NdArray x, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.IRFFT.over("irfft2", x.tensor(), null, axes, norm));
  }

  /**
   * {@return the real inverse of {@code rfft2} over the last two axes}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param s the length of the result along each axis
   */
  public static NdArray irfft2(NdArray x, Shape s) {
    return irfft2(x, s, LAST_TWO, BACKWARD);
  }

  /**
   * {@return the real inverse of {@code rfft2} over the last two axes}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param s the length of the result along each axis
   * @param norm which direction is scaled
   */
  public static NdArray irfft2(NdArray x, Shape s, FftNorm norm) {
    return irfft2(x, s, LAST_TWO, norm);
  }

  /**
   * {@return the real inverse of {@code rfft2} over some axes}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param s the length of the result along each axis
   * @param axes the axes
   */
  public static NdArray irfft2(NdArray x, Shape s, Axes axes) {
    return irfft2(x, s, axes, BACKWARD);
  }

  /**
   * {@return the real inverse of {@code rfft2} over some axes}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param s the length of the result along each axis
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray irfft2(NdArray x, Shape s, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.IRFFT.over("irfft2", x.tensor(), s, axes, norm));
  }

  /**
   * {@return the Fourier transform over all axes}
   *
   * @param x the array
   */
  public static NdArray fftn(NdArray x) {
    return fftn(x, Axes.ALL, BACKWARD);
  }

  /**
   * {@return the Fourier transform over all axes}
   *
   * @param x the array
   * @param norm which direction is scaled
   */
  public static NdArray fftn(NdArray x, FftNorm norm) {
    return fftn(x, Axes.ALL, norm);
  }

  /**
   * {@return the Fourier transform over some axes}
   *
   * @param x the array
   * @param axes the axes
   */
  public static NdArray fftn(NdArray x, Axes axes) {
    return fftn(x, axes, BACKWARD);
  }

  /**
   * {@return the Fourier transform over some axes}
   *
   * @param x the array
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray fftn(NdArray x, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.FFT.over("fftn", x.tensor(), null, axes, norm));
  }

  /**
   * {@return the Fourier transform over as many of the last axes as {@code s} has lengths}
   *
   * @param x the array
   * @param s the length to which each axis is cut or padded
   */
  public static NdArray fftn(NdArray x, Shape s) {
    return fftn(x, s, Axes.ALL, BACKWARD);
  }

  /**
   * {@return the Fourier transform over as many of the last axes as {@code s} has lengths}
   *
   * @param x the array
   * @param s the length to which each axis is cut or padded
   * @param norm which direction is scaled
   */
  public static NdArray fftn(NdArray x, Shape s, FftNorm norm) {
    return fftn(x, s, Axes.ALL, norm);
  }

  /**
   * {@return the Fourier transform over some axes}
   *
   * @param x the array
   * @param s the length to which each axis is cut or padded
   * @param axes the axes
   */
  public static NdArray fftn(NdArray x, Shape s, Axes axes) {
    return fftn(x, s, axes, BACKWARD);
  }

  /**
   * {@return the Fourier transform over some axes}
   *
   * @param x the array
   * @param s the length to which each axis is cut or padded
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray fftn(NdArray x, Shape s, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.FFT.over("fftn", x.tensor(), s, axes, norm));
  }

  /**
   * {@return the inverse Fourier transform over all axes}
   *
   * @param x the spectrum
   */
  public static NdArray ifftn(NdArray x) {
    return ifftn(x, Axes.ALL, BACKWARD);
  }

  /**
   * {@return the inverse Fourier transform over all axes}
   *
   * @param x the spectrum
   * @param norm which direction is scaled
   */
  public static NdArray ifftn(NdArray x, FftNorm norm) {
    return ifftn(x, Axes.ALL, norm);
  }

  /**
   * {@return the inverse Fourier transform over some axes}
   *
   * @param x the spectrum
   * @param axes the axes
   */
  public static NdArray ifftn(NdArray x, Axes axes) {
    return ifftn(x, axes, BACKWARD);
  }

  /**
   * {@return the inverse Fourier transform over some axes}
   *
   * @param x the spectrum
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray ifftn(NdArray x, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.IFFT.over("ifftn", x.tensor(), null, axes, norm));
  }

  /**
   * {@return the inverse Fourier transform over as many of the last axes as {@code s} has lengths}
   *
   * @param x the spectrum
   * @param s the length to which each axis is cut or padded
   */
  public static NdArray ifftn(NdArray x, Shape s) {
    return ifftn(x, s, Axes.ALL, BACKWARD);
  }

  /**
   * {@return the inverse Fourier transform over as many of the last axes as {@code s} has lengths}
   *
   * @param x the spectrum
   * @param s the length to which each axis is cut or padded
   * @param norm which direction is scaled
   */
  public static NdArray ifftn(NdArray x, Shape s, FftNorm norm) {
    return ifftn(x, s, Axes.ALL, norm);
  }

  /**
   * {@return the inverse Fourier transform over some axes}
   *
   * @param x the spectrum
   * @param s the length to which each axis is cut or padded
   * @param axes the axes
   */
  public static NdArray ifftn(NdArray x, Shape s, Axes axes) {
    return ifftn(x, s, axes, BACKWARD);
  }

  /**
   * {@return the inverse Fourier transform over some axes}
   *
   * @param x the spectrum
   * @param s the length to which each axis is cut or padded
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray ifftn(NdArray x, Shape s, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.IFFT.over("ifftn", x.tensor(), s, axes, norm));
  }

  /**
   * {@return the transform of real data over all axes} The last of them is halved, as by {@link
   * #rfft(NdArray)}.
   *
   * @param x a real array
   */
  public static NdArray rfftn(NdArray x) {
    return rfftn(x, Axes.ALL, BACKWARD);
  }

  /**
   * {@return the transform of real data over all axes}
   *
   * @param x a real array
   * @param norm which direction is scaled
   */
  public static NdArray rfftn(NdArray x, FftNorm norm) {
    return rfftn(x, Axes.ALL, norm);
  }

  /**
   * {@return the transform of real data over some axes}
   *
   * @param x a real array
   * @param axes the axes
   */
  public static NdArray rfftn(NdArray x, Axes axes) {
    return rfftn(x, axes, BACKWARD);
  }

  /**
   * {@return the transform of real data over some axes}
   *
   * @param x a real array
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray rfftn(NdArray x, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.RFFT.over("rfftn", x.tensor(), null, axes, norm));
  }

  /**
   * {@return the transform of real data over as many of the last axes as {@code s} has lengths}
   *
   * @param x a real array
   * @param s the length to which each axis is cut or padded
   */
  public static NdArray rfftn(NdArray x, Shape s) {
    return rfftn(x, s, Axes.ALL, BACKWARD);
  }

  /**
   * {@return the transform of real data over as many of the last axes as {@code s} has lengths}
   *
   * @param x a real array
   * @param s the length to which each axis is cut or padded
   * @param norm which direction is scaled
   */
  public static NdArray rfftn(NdArray x, Shape s, FftNorm norm) {
    return rfftn(x, s, Axes.ALL, norm);
  }

  /**
   * {@return the transform of real data over some axes}
   *
   * @param x a real array
   * @param s the length to which each axis is cut or padded
   * @param axes the axes
   */
  public static NdArray rfftn(NdArray x, Shape s, Axes axes) {
    return rfftn(x, s, axes, BACKWARD);
  }

  /**
   * {@return the transform of real data over some axes}
   *
   * @param x a real array
   * @param s the length to which each axis is cut or padded
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray rfftn(NdArray x, Shape s, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.RFFT.over("rfftn", x.tensor(), s, axes, norm));
  }

  /**
   * {@return the real inverse of {@code rfftn} over all axes} The last of them is restored as by
   * {@link #irfft(NdArray)}, so an odd length must be stated.
   *
   * @param x a spectrum, halved along the last of the axes
   */
  public static NdArray irfftn(NdArray x) {
    return irfftn(x, Axes.ALL, BACKWARD);
  }

  /**
   * {@return the real inverse of {@code rfftn} over all axes}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param norm which direction is scaled
   */
  public static NdArray irfftn(NdArray x, FftNorm norm) {
    return irfftn(x, Axes.ALL, norm);
  }

  /**
   * {@return the real inverse of {@code rfftn} over some axes}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param axes the axes
   */
  public static NdArray irfftn(NdArray x, Axes axes) {
    return irfftn(x, axes, BACKWARD);
  }

  /**
   * {@return the real inverse of {@code rfftn} over some axes}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray irfftn(NdArray x, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.IRFFT.over("irfftn", x.tensor(), null, axes, norm));
  }

  /**
   * {@return the real inverse of {@code rfftn} over as many of the last axes as {@code s} has
   * lengths}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param s the length of the result along each axis
   */
  public static NdArray irfftn(NdArray x, Shape s) {
    return irfftn(x, s, Axes.ALL, BACKWARD);
  }

  /**
   * {@return the real inverse of {@code rfftn} over as many of the last axes as {@code s} has
   * lengths}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param s the length of the result along each axis
   * @param norm which direction is scaled
   */
  public static NdArray irfftn(NdArray x, Shape s, FftNorm norm) {
    return irfftn(x, s, Axes.ALL, norm);
  }

  /**
   * {@return the real inverse of {@code rfftn} over some axes}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param s the length of the result along each axis
   * @param axes the axes
   */
  public static NdArray irfftn(NdArray x, Shape s, Axes axes) {
    return irfftn(x, s, axes, BACKWARD);
  }

  /**
   * {@return the real inverse of {@code rfftn} over some axes}
   *
   * @param x a spectrum, halved along the last of the axes
   * @param s the length of the result along each axis
   * @param axes the axes
   * @param norm which direction is scaled
   */
  public static NdArray irfftn(NdArray x, Shape s, Axes axes, FftNorm norm) {
    return new NdArray(Fourier.IRFFT.over("irfftn", x.tensor(), s, axes, norm));
  }

  /**
   * {@return the frequencies of the results of {@code fft}, in cycles for each sample} They rise
   * from 0, and the negative ones follow.
   *
   * @param n the number of samples
   * @param options a real floating-point dtype, by default {@code FLOAT64}, a device and a USM type
   */
  public static NdArray fftfreq(long n, ArrayOption... options) {
    return fftfreq(n, 1, options);
  }

  /**
   * {@return the frequencies of the results of {@code fft}, in cycles for each unit of {@code d}}
   *
   * @param n the number of samples
   * @param d the spacing of the samples
   * @param options a real floating-point dtype, by default {@code FLOAT64}, a device and a USM type
   */
  public static NdArray fftfreq(long n, double d, ArrayOption... options) {
    return new NdArray(Frequencies.fftfreq(n, d, parse("fftfreq", options)));
  }

  /**
   * {@return the frequencies of the results of {@code rfft}, in cycles for each sample} They rise
   * from 0, and there are {@code n / 2 + 1}.
   *
   * @param n the number of samples
   * @param options a real floating-point dtype, by default {@code FLOAT64}, a device and a USM type
   */
  public static NdArray rfftfreq(long n, ArrayOption... options) {
    return rfftfreq(n, 1, options);
  }

  /**
   * {@return the frequencies of the results of {@code rfft}, in cycles for each unit of {@code d}}
   *
   * @param n the number of samples
   * @param d the spacing of the samples
   * @param options a real floating-point dtype, by default {@code FLOAT64}, a device and a USM type
   */
  public static NdArray rfftfreq(long n, double d, ArrayOption... options) {
    return new NdArray(Frequencies.rfftfreq(n, d, parse("rfftfreq", options)));
  }

  /**
   * {@return a spectrum with frequency 0 moved to the middle of every axis}
   *
   * @param x the spectrum
   */
  public static NdArray fftshift(NdArray x) {
    return fftshift(x, Axes.ALL);
  }

  /**
   * {@return a spectrum with frequency 0 moved to the middle of an axis}
   *
   * @param x the spectrum
   * @param axis the axis
   */
  public static NdArray fftshift(NdArray x, int axis) {
    return fftshift(x, Axes.of(axis));
  }

  /**
   * {@return a spectrum with frequency 0 moved to the middle of some axes}
   *
   * @param x the spectrum
   * @param axes the axes
   */
  public static NdArray fftshift(NdArray x, Axes axes) {
    return new NdArray(Frequencies.fftshift(x.tensor(), axes));
  }

  /**
   * {@return a spectrum with frequency 0 moved back from the middle of every axis} It undoes {@link
   * #fftshift(NdArray)}, from which it differs for odd lengths.
   *
   * @param x the spectrum
   */
  public static NdArray ifftshift(NdArray x) {
    return ifftshift(x, Axes.ALL);
  }

  /**
   * {@return a spectrum with frequency 0 moved back from the middle of an axis}
   *
   * @param x the spectrum
   * @param axis the axis
   */
  public static NdArray ifftshift(NdArray x, int axis) {
    return ifftshift(x, Axes.of(axis));
  }

  /**
   * {@return a spectrum with frequency 0 moved back from the middle of some axes}
   *
   * @param x the spectrum
   * @param axes the axes
   */
  public static NdArray ifftshift(NdArray x, Axes axes) {
    return new NdArray(Frequencies.ifftshift(x.tensor(), axes));
  }
}
