package org.ndcl.internal.ops.signal;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.FftNorm;
import org.ndcl.core.Shape;
import org.ndcl.internal.grad.Algebra;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Op;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.OpCost;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAxis;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.reduce.Moments;

/** Power spectral densities from overlapping segments, each without its mean and with a window. */
public enum Spectra {
  /** Hann's window, which is Tukey's with no flat part. */
  WELCH("welch", 1, 2),
  SPECTROGRAM("spectrogram", 0.25, 8);

  private final String function;

  /** The share of the window that rises or falls. */
  private final double taper;

  /** By default, a segment's length over its overlap with the next. */
  private final int overlapDivisor;

  Spectra(String function, double taper, int overlapDivisor) {
    this.function = function;
    this.taper = taper;
    this.overlapDivisor = overlapDivisor;
  }

  /**
   * The frequencies, then for a spectrogram the times, and then the power.
   *
   * @param noverlap null for the default
   */
  public List<Tensor> of(Tensor x, double fs, long nperseg, @Nullable Long noverlap, Axes named) {
    int axis = ArrayAxis.onlyAxis(function, named, x.ndim());
    requireSampleRate(function, fs);
    Views.requireDimensions(function, x.ndim() + 1);
    long length = Math.min(nperseg, x.shape().get(axis));
    long overlap = noverlap == null ? length / overlapDivisor : noverlap;
    if (nperseg < 1 || overlap < 0 || (length > 0 && overlap >= length)) {
      throw new IllegalArgumentException(
          "%s: nperseg is %d and noverlap is %d, for %d samples; give a segment of 1 or more, and an overlap from 0 that is less than both it and the signal"
              .formatted(function, nperseg, overlap, x.shape().get(axis)));
    }
    try (Algebra work = new Algebra()) {
      Tensor signal = work.as(x, SignalTypes.working(x));
      DType scale = Promotion.widestOn(x.backend(), DType.FLOAT64);
      if (length == 0) {
        Tensor none = work.owner().allocate(x, scale, Shape.of(0));
        Shape shape = this == WELCH ? x.shape() : x.shape().append(0);
        Tensor power = work.owner().allocate(x, Kind.part(signal.dtype()), shape);
        return Temporaries.keep(this == WELCH ? List.of(none, power) : List.of(none, none, power));
      }
      Tensor segments = segments(signal, axis, length, length - overlap, work);
      Tensor power =
          work.own(Views.moveaxis(density(segments, fs, work), new int[] {-1}, new int[] {axis}));
      power = Planner.materialize(work.owner().dense(power, power.dtype()));
      Options options = new Options(function).add(x.backend()).add(x.usmType()).add(scale);
      Tensor frequencies =
          work.own(
              Kind.isComplex(x.dtype())
                  ? Frequencies.fftfreq(length, 1 / fs, options)
                  : Frequencies.rfftfreq(length, 1 / fs, options));
      if (this == WELCH) {
        return Temporaries.keep(List.of(frequencies, power));
      }
      Tensor numbers = work.as(work.owner().counting(x, segments.shape().get(-2)), scale);
      Tensor starts = work.apply(Arithmetic.MULTIPLY, numbers, length - overlap);
      Tensor times = work.over(work.plus(starts, length / 2.0), fs);
      return Temporaries.keep(List.of(frequencies, times, power));
    }
  }

  static void requireSampleRate(String function, double fs) {
    if (!(fs > 0 && Double.isFinite(fs))) {
      throw new IllegalArgumentException(
          function + ": fs is " + fs + "; give a sample rate that is positive and finite");
    }
  }

  /** A view without the axis, and with two new last ones: the segments, and their samples. */
  private static Tensor segments(Tensor x, int axis, long length, long step, Algebra work) {
    Layout lines = work.own(Views.moveaxis(x, new int[] {axis}, new int[] {-1})).layout();
    int last = x.ndim() - 1;
    long count = (lines.shape().get(last) - length) / step + 1;
    long[] strides = Arrays.copyOf(lines.strides(), last + 2);
    strides[last + 1] = strides[last];
    strides[last] *= step;
    Shape shape = lines.shape().with(last, count).append(length);
    return work.own(x.readOnlyView(new Layout(shape, strides, lines.offset())));
  }

  /** With the frequencies on the last axis. Welch's method averages the segments. */
  private Tensor density(Tensor segments, double fs, Algebra work) {
    long length = segments.shape().get(-1);
    DType real = Kind.part(segments.dtype());
    boolean isOneSided = real == segments.dtype();
    Tensor window = Planner.materialize(work.own(window(segments, real, length)));
    Tensor spectra;
    try (Algebra large = new Algebra()) {
      Tensor tapered =
          large.apply(Arithmetic.MULTIPLY, Trends.withoutMean(segments, -1, large), window);
      Fourier transform = isOneSided ? Fourier.RFFT : Fourier.FFT;
      spectra = work.own(transform.along(tapered, length, -1, FftNorm.BACKWARD));
    }
    Tensor power =
        work.own(Elementwise.apply(function, real, OpCost.CHEAP, Spectra::squaredSize, spectra));
    if (this == WELCH) {
      power = work.own(Moments.mean(power, Axes.of(-2)));
    }
    Tensor energy = work.sum(work.apply(Arithmetic.MULTIPLY, window, window), Axes.ALL);
    Tensor weights =
        work.owner()
            .derive(
                function,
                real,
                Spectra::weight,
                work.owner().counting(segments, power.shape().get(-1)),
                Scalar.ofLong(isOneSided ? (length + 1) / 2 : 0),
                energy,
                Scalar.ofComplex(fs, 0, real));
    return work.apply(Arithmetic.MULTIPLY, power, weights);
  }

  /** Tukey's window in its periodic form. That of one sample is 1. */
  private Tensor window(Tensor prototype, DType real, long length) {
    return Elementwise.generate(
        function,
        prototype.backend(),
        prototype.usmType(),
        real,
        Shape.of(length),
        Spectra::windowAt,
        Scalar.ofLong(length),
        Scalar.ofComplex(Math.PI / (taper * length), 0, real),
        Scalar.ofLong(length == 1 ? 0 : (long) Math.ceil(taper * length / 2)));
  }

  /** Takes the index, the length, the angle for each sample, and the samples that rise. */
  private static Value windowAt(Value... in) {
    Term index = in[0].real();
    Term fromEnd = in[1].real().minus(index);
    Term distance = index.isLess(fromEnd).select(index, fromEnd);
    Term sine = distance.to(in[2].type()).times(in[2].real()).apply(Op.SIN);
    return Value.of(distance.isLess(in[3].real()).select(sine.times(sine), sine.constant(1)));
  }

  private static Value squaredSize(Value... z) {
    return Value.of(z[0].real().times(z[0].real()).plus(z[0].imag().times(z[0].imag())));
  }

  /**
   * Takes a frequency's index, the end of those that also stand for their negative, the window's
   * energy, and the sample rate.
   */
  private static Term weight(Term[] in) {
    Term isDoubled = in[0].constant(0).isLess(in[0]).and(in[0].isLess(in[1]));
    return isDoubled.select(in[2].constant(2), in[2].constant(1)).over(in[2].times(in[3]));
  }
}
