package org.ndcl.signal;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.Autodiff;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Signal;
import org.ndcl.core.Axes;
import org.ndcl.core.Band;
import org.ndcl.core.ConvolveMode;
import org.ndcl.core.Peaks;
import org.ndcl.core.Shape;
import org.ndcl.support.Noise;
import org.ndcl.support.RecordedCalls;

/** The functions of {@link Signal}, as a caller sees them. */
@Tag("full-opencl")
class SignalTest {
  @TestFactory
  @Tag("sweep")
  Stream<DynamicTest> matchesSciPy() {
    // SciPy gives these in FLOAT64. NoDoubleTest checks what a device without it gives.
    Set<String> inDoubles = Set.of("Signal.butter", "Signal.welch", "Signal.spectrogram");
    boolean hasDoubles = Device.defaultDevice().supports(FLOAT64);
    return RecordedCalls.replay("signal")
        .filter(test -> hasDoubles || !inDoubles.contains(test.getDisplayName()));
  }

  /** The gain of this design is about 1e-34, which the recorded answers cannot resolve. */
  @Test
  @Tag("host")
  void aNarrowBandPassesItsCentreAndHalfThePowerAtItsEdge() {
    NdArray sos = Signal.butter(8, Band.bandpass(49.99, 50.01), 1000);
    NdArray phase = Nd.arange(1_500_000.0).multiply(2 * Math.PI / 1000);
    NdArray tones = Nd.outer(Nd.asarray(new double[] {50, 50.01, 50.1}), phase).sin();
    NdArray settled = Signal.sosfilt(sos, tones.astype(FLOAT32)).get(":, -100000:");
    assertThat(settled.square().mean(1)).isCloseTo(new float[] {0.5f, 0.25f, 0}, within(1e-5));
  }

  @Test
  @Tag("host")
  void aDistanceKeepsTheLaterOfEqualPeaks() {
    NdArray x = Nd.asarray(new int[] {0, 1, 0, 1, 0, 1, 0, 1, 0});
    assertThat(Signal.findPeaks(x, Peaks.DEFAULT.distance(3))).isEqualTo(new long[] {3, 7});
  }

  @Test
  void emptySignalsGiveEmptyResults() {
    NdArray sos = Signal.butter(1, Band.lowpass(0.5));
    for (Shape shape : new Shape[] {Shape.of(0, 8), Shape.of(8, 0)}) {
      NdArray x = Nd.zeros(shape, FLOAT32);
      int full = shape.get(0) == 0 ? 1 : 0;
      assertThat(Signal.sosfilt(sos, x)).hasShape(shape);
      assertThat(Signal.sosfiltfilt(sos, x, full)).hasShape(shape);
      assertThat(Signal.lfilter(1, 2, x)).hasShape(shape);
      assertThat(Signal.detrend(x)).hasShape(shape);
      assertThat(Signal.welch(x, 1, 4).power()).hasShape(shape.get(0), 3 * full);
      assertThat(Signal.spectrogram(x, 1, 4).power()).hasShape(shape.get(0), 3 * full, 2 * full);
    }
  }

  @Test
  void aSegmentOfOneSampleHasNoPower() {
    assertThat(Signal.welch(Noise.of(FLOAT32, 5), 1, 1).power()).isEqualTo(new float[] {0});
  }

  @Test
  void resultsAreNewArraysAndNothingLeaks() {
    NdArray x = Noise.of(FLOAT32, 40);
    NdArray before = x.copy().eval();
    NdArray sos = Signal.butter(2, Band.lowpass(0.2));
    Stream<NdArray> results =
        Stream.of(
            Signal.sosfilt(sos, x),
            Signal.sosfiltfilt(sos, x),
            Signal.lfilter(1, 1, x),
            Signal.fftconvolve(x, x.get(":1")),
            Signal.detrend(x));
    results.forEach(y -> y.fill(7).release());
    assertThat(x).isEqualTo(before);

    long inUse = x.device().stats().bytesInUse();
    try (Scope scope = Nd.scope()) {
      Signal.findPeaks(Signal.lfilter(sos.get("0, :3"), 1, Signal.sosfiltfilt(sos, x)));
      Autodiff.grad(v -> Signal.sosfiltfilt(v, x).sum(), sos);
    }
    assertThat(x.device().stats().bytesInUse()).isLessThanOrEqualTo(inUse);
  }

  @Test
  void coefficientsOnAnotherDeviceHaveAGradient() {
    NdArray x = Noise.of(FLOAT32, 30);
    NdArray sos = Signal.butter(2, Band.lowpass(0.2), Device.of("jvm"));
    NdArray exact = x.astype(FLOAT64, sos.device());
    NdArray expected = Autodiff.grad(v -> Signal.sosfiltfilt(v, exact).square().sum(), sos);
    NdArray gradient = Autodiff.grad(v -> Signal.sosfiltfilt(v, x).square().sum(), sos);
    assertThat(gradient).hasDevice(sos.device()).isCloseTo(expected, 1e-4, 0);
    assertThat(gradient.getDouble(0, 3)).isZero();
  }

  @Test
  @Tag("host")
  void refusesDesignsThatCannotWork() {
    Band band = Band.lowpass(40);
    refuses(() -> Signal.butter(4, band, 80), "butter: the cut-off 40.0 is not below the Nyquist");
    refuses(() -> Signal.butter(4, band), "give the sample rate");
    refuses(() -> Signal.butter(4, Band.highpass(50), 99), "cut-off 50.0");
    refuses(() -> Signal.butter(4, Band.bandstop(10, 50), 99), "cut-off 50.0");
    refuses(() -> Signal.butter(0, band, 360), "the order is 0");
    refuses(() -> Signal.butter(501, band, 360), "from 1 to 500");
    refuses(() -> Signal.butter(4, band, Double.NaN), "fs is NaN");
    refuses(() -> Signal.butter(4, band, 360, INT32), "ask for FLOAT64");
    refuses(() -> Signal.butter(200, band, 1e6), "beyond the precision");
    refuses(() -> Signal.butter(2, band, 1e12), "beyond the precision");
    refuses(() -> Signal.butter(2, band, 1e8, FLOAT32), "beyond the precision");
    refuses(() -> Band.lowpass(0), "Band.lowpass: the cut-off is 0.0");
    refuses(() -> Band.bandpass(40, 5), "the lower one first");
  }

  @Test
  @Tag("host")
  void refusesBadFiltersAndSignals() {
    NdArray sos = Signal.butter(4, Band.lowpass(0.2));
    NdArray x = Nd.ones(3, 15);
    refuses(() -> Signal.sosfiltfilt(sos, x), "too short to pad with 15 samples");
    refuses(() -> Signal.sosfiltfilt(new int[] {1, 0, 0, 1, -1, 0}, x), "no steady state");
    refuses(() -> Signal.sosfilt(sos.transpose(), x), "sos has shape (6, 2)");
    refuses(() -> Signal.sosfilt(sos.multiply(2), x), "sos[0, 3] is 2.0");
    refuses(() -> Signal.sosfilt(sos.astype(COMPLEX64), x), "real coefficients");
    refuses(() -> Signal.lfilter(1, new int[] {0, 1}, x), "a[0] is 0");
    refuses(() -> Signal.lfilter(new double[0], 1, x), "at least one");
    refuses(() -> Signal.lfilter(sos, 1, x), "use sosfilt");
    refuses(() -> Signal.fftconvolve(x, x.get(0)), "the same number of axes");
    refuses(() -> Signal.fftconvolve(x, x.transpose(), ConvolveMode.VALID), "for VALID");
    refuses(() -> Signal.fftconvolve(x, x.get(":2"), Axes.of(1)), "axis 0 is not convolved");
    refuses(() -> Signal.findPeaks(x), "one real vector");
    refuses(() -> Peaks.DEFAULT.distance(0.5), "in samples");
    refuses(() -> Peaks.DEFAULT.height(Double.NaN), "the height is NaN");
    refuses(() -> Signal.welch(x, 0), "welch: fs is 0.0");
    refuses(() -> Signal.welch(x, 1, 0), "nperseg is 0");
    refuses(() -> Signal.spectrogram(x, 1, 8, 8), "noverlap is 8");
    assertThatThrownBy(() -> Signal.detrend(x, 2))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessageStartingWith("detrend: ");
  }

  private static void refuses(ThrowingCallable call, String words) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(words);
  }
}
