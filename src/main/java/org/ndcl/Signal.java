package org.ndcl;

import java.util.List;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Axes;
import org.ndcl.core.Band;
import org.ndcl.core.ConvolveMode;
import org.ndcl.core.Peaks;
import org.ndcl.core.Trend;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.signal.Butterworth;
import org.ndcl.internal.ops.signal.FftConvolution;
import org.ndcl.internal.ops.signal.Filters;
import org.ndcl.internal.ops.signal.PeakSearch;
import org.ndcl.internal.ops.signal.Spectra;
import org.ndcl.internal.ops.signal.Trends;

/**
 * Filters, peaks and spectra of signals, with the meanings and defaults of {@code scipy.signal}.
 *
 * <pre>{@code
 * NdArray sos = Signal.butter(4, Band.bandpass(0.5, 40), 360);
 * NdArray clean = Signal.sosfiltfilt(sos, ecg);
 * NdArray beats = Signal.findPeaks(clean, Peaks.DEFAULT.distance(90).prominence(0.5));
 * }</pre>
 *
 * <p>A filter's result has the signal's dtype, but integers, booleans and {@code FLOAT16} give
 * {@code FLOAT32}. Coefficients are real: an {@link NdArray} on any device, a Java array or a
 * number. A recursive filter computes in about double precision whatever the signal's.
 */
public final class Signal {
  private static final long DEFAULT_SEGMENT = 256;
  private static final Axes LAST = Axes.of(-1);

  private Signal() {}

  /**
   * {@return a Butterworth filter, for cut-offs that are fractions of the Nyquist frequency}
   *
   * @param order from 1 to 500; a band with two edges gets twice as many poles
   * @param band its cut-offs are below the Nyquist frequency
   * @param options the dtype, device and USM type
   */
  public static NdArray butter(int order, Band band, ArrayOption... options) {
    return butter(order, band, 2, options);
  }

  /**
   * {@return a Butterworth filter as second-order sections, of shape {@code (sections, 6)}} It is
   * {@code FLOAT64} by default, and lies on {@code jvm} if the default device cannot hold that.
   *
   * @param order from 1 to 500; a band with two edges gets twice as many poles
   * @param band its cut-offs are below the Nyquist frequency
   * @param fs the sample rate
   * @param options the dtype, device and USM type
   * @throws IllegalArgumentException if a cut-off is not below {@code fs / 2}
   */
  public static NdArray butter(int order, Band band, double fs, ArrayOption... options) {
    return new NdArray(Butterworth.design(order, band, fs, Adapter.parse("butter", options)));
  }

  /**
   * {@return the signal filtered by second-order sections along its last axis}
   *
   * @param sos a row of {@code b0, b1, b2, 1, a1, a2} for each section
   * @param x the signal
   */
  public static NdArray sosfilt(Object sos, NdArray x) {
    return sosfilt(sos, x, -1);
  }

  /**
   * {@return the signal filtered by second-order sections, starting from rest}
   *
   * @param sos a row of {@code b0, b1, b2, 1, a1, a2} for each section
   * @param x the signal
   * @param axis the axis of time
   */
  public static NdArray sosfilt(Object sos, NdArray x, int axis) {
    return new NdArray(Filters.sosfilt(sos, x.tensor(), axis));
  }

  /**
   * {@return the signal filtered forwards and backwards along its last axis}
   *
   * @param sos a row of {@code b0, b1, b2, 1, a1, a2} for each section
   * @param x the signal
   */
  public static NdArray sosfiltfilt(Object sos, NdArray x) {
    return sosfiltfilt(sos, x, -1);
  }

  /**
   * {@return the signal filtered forwards and backwards, so that nothing is delayed} Each end is
   * first extended by its odd reflection, of three times the filter's length.
   *
   * @param sos a row of {@code b0, b1, b2, 1, a1, a2} for each section
   * @param x the signal
   * @param axis the axis of time
   * @throws IllegalArgumentException if the signal is no longer than that extension
   */
  public static NdArray sosfiltfilt(Object sos, NdArray x, int axis) {
    return new NdArray(Filters.sosfiltfilt(sos, x.tensor(), axis));
  }

  /**
   * {@return the signal filtered by a ratio of polynomials along its last axis}
   *
   * @param b the numerator's coefficients
   * @param a the denominator's coefficients, of which the first is not 0
   * @param x the signal
   */
  public static NdArray lfilter(Object b, Object a, NdArray x) {
    return lfilter(b, a, x, -1);
  }

  /**
   * {@return the {@code y} for which the sum of {@code a[k] * y[n - k]} is that of {@code b[k] *
   * x[n - k]}} Both are 0 before the start. For a narrow band of high order, only sections are
   * stable.
   *
   * @param b the numerator's coefficients
   * @param a the denominator's coefficients, of which the first is not 0
   * @param x the signal
   * @param axis the axis of time
   */
  public static NdArray lfilter(Object b, Object a, NdArray x, int axis) {
    return new NdArray(Filters.lfilter(b, a, x.tensor(), axis));
  }

  /**
   * {@return the full convolution over all axes, by Fourier transforms}
   *
   * @param in1 an array
   * @param in2 one with as many axes
   */
  public static NdArray fftconvolve(NdArray in1, NdArray in2) {
    return fftconvolve(in1, in2, ConvolveMode.FULL, Axes.ALL);
  }

  /**
   * {@return a convolution over all axes, by Fourier transforms}
   *
   * @param in1 an array
   * @param in2 one with as many axes
   * @param mode which part is wanted; {@code SAME} has the shape of {@code in1}
   */
  public static NdArray fftconvolve(NdArray in1, NdArray in2, ConvolveMode mode) {
    return fftconvolve(in1, in2, mode, Axes.ALL);
  }

  /**
   * {@return the full convolution over some axes, by Fourier transforms}
   *
   * @param in1 an array
   * @param in2 one with as many axes
   * @param axes the axes to convolve over; the others broadcast
   */
  public static NdArray fftconvolve(NdArray in1, NdArray in2, Axes axes) {
    return fftconvolve(in1, in2, ConvolveMode.FULL, axes);
  }

  /**
   * {@return a convolution by Fourier transforms} If an input is empty, it has shape {@code (0,)}.
   *
   * @param in1 an array
   * @param in2 one with as many axes
   * @param mode which part is wanted; {@code SAME} has the shape of {@code in1}
   * @param axes the axes to convolve over; the others broadcast
   */
  public static NdArray fftconvolve(NdArray in1, NdArray in2, ConvolveMode mode, Axes axes) {
    return new NdArray(FftConvolution.of(in1.tensor(), in2.tensor(), mode, axes));
  }

  /**
   * {@return the signal less its least-squares line along the last axis}
   *
   * @param x the signal
   */
  public static NdArray detrend(NdArray x) {
    return detrend(x, -1, Trend.LINEAR);
  }

  /**
   * {@return the signal less its least-squares line}
   *
   * @param x the signal
   * @param axis the axis of time
   */
  public static NdArray detrend(NdArray x, int axis) {
    return detrend(x, axis, Trend.LINEAR);
  }

  /**
   * {@return the signal less its trend along the last axis}
   *
   * @param x the signal
   * @param type what to remove
   */
  public static NdArray detrend(NdArray x, Trend type) {
    return detrend(x, -1, type);
  }

  /**
   * {@return the signal less its trend}
   *
   * @param x the signal
   * @param axis the axis of time
   * @param type what to remove
   */
  public static NdArray detrend(NdArray x, int axis, Trend type) {
    return new NdArray(Trends.detrend(x.tensor(), axis, type));
  }

  /**
   * {@return the {@code INT64} indices of all peaks}
   *
   * @param x a real vector
   */
  public static NdArray findPeaks(NdArray x) {
    return findPeaks(x, Peaks.DEFAULT);
  }

  /**
   * {@return the {@code INT64} indices of the peaks that meet some conditions, in ascending order}
   * A peak is higher than both its neighbours. A flat one has the index of its middle, rounded
   * down.
   *
   * @param x a real vector
   * @param peaks the conditions
   */
  public static NdArray findPeaks(NdArray x, Peaks peaks) {
    return new NdArray(PeakSearch.find(x.tensor(), peaks));
  }

  /**
   * {@return Welch's estimate of the power spectral density, at a sample rate of 1 and with 256
   * samples to a segment}
   *
   * @param x the signal
   */
  public static Spectrum welch(NdArray x) {
    return welch(x, 1);
  }

  /**
   * {@return Welch's estimate of the power spectral density, with 256 samples to a segment}
   *
   * @param x the signal
   * @param fs the sample rate
   */
  public static Spectrum welch(NdArray x, double fs) {
    return welch(x, fs, DEFAULT_SEGMENT);
  }

  /**
   * {@return Welch's estimate of the power spectral density along the last axis, with segments that
   * overlap by half}
   *
   * @param x the signal
   * @param fs the sample rate
   * @param nperseg the length of a segment; a shorter signal is one segment
   */
  public static Spectrum welch(NdArray x, double fs, long nperseg) {
    return welch(x, fs, nperseg, LAST);
  }

  /**
   * {@return Welch's estimate of the power spectral density, with segments that overlap by half}
   *
   * @param x the signal
   * @param fs the sample rate
   * @param nperseg the length of a segment; a shorter signal is one segment
   * @param axis the axis of time
   */
  public static Spectrum welch(NdArray x, double fs, long nperseg, Axes axis) {
    return spectrumOf(Spectra.WELCH.of(x.tensor(), fs, nperseg, null, axis));
  }

  /**
   * {@return Welch's estimate of the power spectral density along the last axis}
   *
   * @param x the signal
   * @param fs the sample rate
   * @param nperseg the length of a segment; a shorter signal is one segment
   * @param noverlap the samples that a segment shares with the next
   */
  public static Spectrum welch(NdArray x, double fs, long nperseg, long noverlap) {
    return welch(x, fs, nperseg, noverlap, LAST);
  }

  /**
   * {@return Welch's estimate of the power spectral density} That is the mean over segments, each
   * without its mean and under a Hann window.
   *
   * @param x the signal
   * @param fs the sample rate
   * @param nperseg the length of a segment; a shorter signal is one segment
   * @param noverlap the samples that a segment shares with the next
   * @param axis the axis of time
   */
  public static Spectrum welch(NdArray x, double fs, long nperseg, long noverlap, Axes axis) {
    return spectrumOf(Spectra.WELCH.of(x.tensor(), fs, nperseg, noverlap, axis));
  }

  /**
   * {@return the power spectral density of each segment, at a sample rate of 1 and with 256 samples
   * to a segment}
   *
   * @param x the signal
   */
  public static Spectrogram spectrogram(NdArray x) {
    return spectrogram(x, 1);
  }

  /**
   * {@return the power spectral density of each segment, with 256 samples to a segment}
   *
   * @param x the signal
   * @param fs the sample rate
   */
  public static Spectrogram spectrogram(NdArray x, double fs) {
    return spectrogram(x, fs, DEFAULT_SEGMENT);
  }

  /**
   * {@return the power spectral density of each segment along the last axis, with segments that
   * overlap by an eighth}
   *
   * @param x the signal
   * @param fs the sample rate
   * @param nperseg the length of a segment; a shorter signal is one segment
   */
  public static Spectrogram spectrogram(NdArray x, double fs, long nperseg) {
    return spectrogram(x, fs, nperseg, LAST);
  }

  /**
   * {@return the power spectral density of each segment, with segments that overlap by an eighth}
   *
   * @param x the signal
   * @param fs the sample rate
   * @param nperseg the length of a segment; a shorter signal is one segment
   * @param axis the axis of time
   */
  public static Spectrogram spectrogram(NdArray x, double fs, long nperseg, Axes axis) {
    return spectrogramOf(Spectra.SPECTROGRAM.of(x.tensor(), fs, nperseg, null, axis));
  }

  /**
   * {@return the power spectral density of each segment along the last axis}
   *
   * @param x the signal
   * @param fs the sample rate
   * @param nperseg the length of a segment; a shorter signal is one segment
   * @param noverlap the samples that a segment shares with the next
   */
  public static Spectrogram spectrogram(NdArray x, double fs, long nperseg, long noverlap) {
    return spectrogram(x, fs, nperseg, noverlap, LAST);
  }

  /**
   * {@return the power spectral density of each segment} Each is without its mean, and under a
   * Tukey window of which a quarter tapers.
   *
   * @param x the signal
   * @param fs the sample rate
   * @param nperseg the length of a segment; a shorter signal is one segment
   * @param noverlap the samples that a segment shares with the next
   * @param axis the axis of time
   */
  public static Spectrogram spectrogram(
      NdArray x, double fs, long nperseg, long noverlap, Axes axis) {
    return spectrogramOf(Spectra.SPECTROGRAM.of(x.tensor(), fs, nperseg, noverlap, axis));
  }

  private static Spectrum spectrumOf(List<Tensor> parts) {
    return new Spectrum(new NdArray(parts.get(0)), new NdArray(parts.get(1)));
  }

  private static Spectrogram spectrogramOf(List<Tensor> parts) {
    return new Spectrogram(
        new NdArray(parts.get(0)), new NdArray(parts.get(1)), new NdArray(parts.get(2)));
  }

  /**
   * A power spectral density.
   *
   * @param frequencies from 0 to half the sample rate; for a complex signal, those of {@link
   *     Fft#fftfreq}
   * @param power in the signal's unit squared for each unit of frequency, with the frequencies in
   *     place of the axis of time
   */
  public record Spectrum(NdArray frequencies, NdArray power) {}

  /**
   * A power spectral density for each segment of a signal.
   *
   * @param frequencies as in a {@link Spectrum}
   * @param times the middle of each segment
   * @param power as in a {@link Spectrum}, with a new last axis for the times
   */
  public record Spectrogram(NdArray frequencies, NdArray times, NdArray power) {}
}
