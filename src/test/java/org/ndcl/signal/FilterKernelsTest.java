package org.ndcl.signal;

import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.support.Samples.tensorOf;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Signal;
import org.ndcl.core.Band;
import org.ndcl.core.Shape;
import org.ndcl.support.Noise;
import org.ndcl.support.SameBits;

/** Recursive filters give the bits of Java's loops on a CPU, and their values on a GPU. */
@Tag("schedules")
class FilterKernelsTest {
  private static final Device JVM = Device.of("jvm");
  private static final double[][] BAND = design(2, Band.bandpass(5, 40), 360);

  /** On a GPU this is six segments, of which the last ends within a run. */
  @Test
  void filtersOneLongLine() {
    check(x -> Signal.sosfilt(BAND, x), Noise.of(FLOAT32, 1301));
  }

  /** On a CPU this is a full vector and part of another, for a tile and part of another. */
  @Test
  void filtersAdjacentLines() {
    check(x -> Signal.sosfilt(BAND, x, 1), Noise.of(FLOAT32, 2, 37, 19));
  }

  @Test
  @Tag("full-opencl")
  void filtersBothWaysFromASteadyState() {
    check(x -> Signal.sosfiltfilt(BAND, x), Noise.of(FLOAT32, 2, 600).add(3));
    check(x -> Signal.sosfiltfilt(BAND, x, 0), Noise.of(COMPLEX64, 300, 3));
  }

  @Test
  @Tag("large")
  @Tag("full-opencl")
  void filtersManyLinesOfAnyViewAndOrder() {
    double[][] longest = design(12, Band.bandstop(20, 90), 360);
    check(x -> Signal.sosfilt(BAND, x.get("::-1, ::2")), Noise.of(FLOAT32, 1100, 700));
    check(x -> Signal.sosfilt(BAND, x.broadcastTo(Shape.of(40, 999))), Noise.of(FLOAT32, 999));
    check(x -> Signal.sosfilt(longest, x), Noise.of(FLOAT32, 5000));
    check(x -> Signal.lfilter(BAND[0], new int[] {4, -2, 1, 1}, x), Noise.of(FLOAT64, 3, 5000));
  }

  /** In single precision, the poles of these would leave the unit circle. */
  @Test
  @Tag("large")
  @Tag("full-opencl")
  void narrowBandsKeepEveryDigitOfASingle() {
    NdArray noise = Noise.of(FLOAT32, 300_000);
    check(x -> Signal.sosfilt(design(4, Band.lowpass(1), 48_000), x), noise);
    check(x -> Signal.sosfiltfilt(design(4, Band.highpass(1), 48_000), x), noise);
    check(x -> Signal.sosfilt(design(10, Band.bandpass(49.9, 50.1), 48_000), x), noise);
  }

  @Test
  @Tag("full-opencl")
  void aNanSpoilsOnlyTheRestOfItsLine() {
    NdArray x = Noise.of(FLOAT32, 2, 900).copy();
    x.setDouble(0, 300, Double.NaN);
    assertThat(Signal.sosfilt(BAND, x).isnan().countNonzero(1)).isEqualTo(new long[] {600, 0});
  }

  @Test
  @Tag("full-opencl")
  void anUnstableFilterGrowsAsInSequence() {
    check(x -> Signal.lfilter(1, new double[] {1, -1.01}, x), Noise.of(FLOAT32, 5000));
  }

  /** Pairs of floats would move these five poles, which all lie at 0.99. */
  @Test
  @Tag("full-opencl")
  void anIllConditionedRatioKeepsItsDigits() {
    double[] a = {1, -4.95, 9.801, -9.70299, 4.80298005, -0.9509900499};
    check(x -> Signal.lfilter(1, a, x), Noise.of(FLOAT32, 2000));
  }

  @Test
  @Tag("large")
  @Tag("opencl")
  void aGpuKeepsOneLongLineToItself() {
    NdArray x = Noise.of(FLOAT32, 1 << 18).eval();
    assumeFalse(isCpu(x));
    long before = x.device().stats().bytesTransferred();
    Signal.sosfilt(BAND, x).eval();
    assertThat(x.device().stats().bytesTransferred() - before).isLessThan(x.size() / 8);
  }

  @Test
  @Tag("full-opencl")
  void everyCpuGivesTheSameBits() {
    assumeTrue(isCpu(Nd.zeros(1, FLOAT32)));
    double[][] three = design(3, Band.bandpass(5, 40), 360);
    SameBits.check("filter", "butter", () -> Nd.asarray(three));
    SameBits.check(
        "filter", "sosfiltfilt", () -> Signal.sosfiltfilt(three, Noise.of(FLOAT64, 600, 5), 0));
  }

  private static double[][] design(int order, Band band, double fs) {
    return Signal.butter(order, band, fs, JVM).to(double[][].class);
  }

  private static boolean isCpu(NdArray x) {
    return tensorOf(x).backend().usesCpuSchedule();
  }

  private static void check(UnaryOperator<NdArray> filter, NdArray x) {
    NdArray expected = filter.apply(x.toDevice(JVM));
    NdArray actual = filter.apply(x);
    assertThat(actual).hasDevice(x.device()).isFinite();
    double tolerance = isCpu(x) ? 0 : x.dtype() == FLOAT64 ? 1e-14 : 3e-7;
    assertThat(actual.toDevice(JVM))
        .isCloseTo(expected, 0, tolerance * expected.abs().max().getDouble());
  }
}
