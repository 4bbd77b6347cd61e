package org.ndcl.signal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.ndcl.Device;
import org.ndcl.Fft;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.support.SweepSource;

/** Transforms along the middle of three axes, against the sum that defines them. */
class FftKernelsTest {
  private static final Device HOST = Device.of("jvm");

  /** Long transforms are checked at as many places as this many terms allow. */
  private static final int TERMS = 1 << 17;

  /** For the error's root mean square against the result's. NumPy's own reaches 4.4. */
  private static final double EPSILONS = 4;

  private enum Transform {
    FFT,
    IFFT,
    RFFT,
    IRFFT;

    NdArray apply(NdArray x, int n) {
      return switch (this) {
        case FFT -> Fft.fft(x, n, 1);
        case IFFT -> Fft.ifft(x, n, 1);
        case RFFT -> Fft.rfft(x, n, 1);
        case IRFFT -> Fft.irfft(x, n, 1);
      };
    }
  }

  @Test
  @Tag("large")
  @Tag("schedules")
  void transformsEveryShortLength() {
    for (int n = 1; n <= 72; n++) {
      checkAll(Shape.of(11, n, 1), n);
    }
  }

  @ParameterizedTest
  @Tag("schedules")
  @CsvSource({
    "RFFT,COMPLEX64,9,40,1,40",
    "IRFFT,COMPLEX128,2,8,3,42",
    "IRFFT,COMPLEX64,3,9,1,16",
    "IFFT,COMPLEX64,1,67,1,67",
    "FFT,COMPLEX128,1,90,2,96",
    "FFT,COMPLEX64,1,2304,1,2304"
  })
  void transformsSmallArrays(Transform kind, DType type, int outer, int held, int inner, int n) {
    check(kind, type, Shape.of(outer, held, inner), n);
  }

  @ParameterizedTest
  @Tag("large")
  @Tag("schedules")
  @SweepSource({
    "37,1024,1,1024",
    "5,1000,1,1000",
    "3,1009,1,1009",
    "2,134,5,134",
    "3001,4,1,4",
    "2,512,37,512",
    "3,21,1,64",
    "3,21,2,64",
    "1,2187,3,2187",
    "2,700,3,6000",
    "2,9000,1,4489",
    "1,30030,1,30030",
    "1,65537,1,65537",
    "1,226981,1,226981"
  })
  void transformsLargeArrays(int outer, int held, int inner, int n) {
    checkAll(Shape.of(outer, held, inner), n);
  }

  /** Three passes or more, and several batches. */
  @ParameterizedTest
  @Tag("large")
  @Tag("schedules")
  @CsvSource({"RFFT,1,4423680", "FFT,3,700001"})
  @Tag("full")
  void transformsMillionsOfPoints(Transform kind, int outer, int n) {
    check(kind, COMPLEX64, Shape.of(outer, n, 1), n);
  }

  @ParameterizedTest
  @Tag("schedules")
  @ValueSource(ints = {30, 134})
  void realInputGivesRealEnds(int n) {
    try (Scope scope = Nd.scope()) {
      double[] imag = parts(Fft.rfft(Nd.asarray(new Random(n).doubles(n).toArray())))[1];
      assertThat(List.of(imag[0], imag[n / 2])).containsOnly(0.0);
    }
  }

  @ParameterizedTest
  @Tag("schedules")
  @ValueSource(ints = {12, 67})
  void nanStaysInItsRow(int n) {
    double[] values = new Random(n).doubles(2L * n).toArray();
    values[3] = Double.NaN;
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.asarray(values).reshape(2, n);
      NdArray y = Fft.fft(x);
      double[][] spoiled = parts(y.get(0));
      assertThat(IntStream.range(0, n)).allMatch(k -> Double.isNaN(spoiled[0][k] + spoiled[1][k]));
      assertThat(parts(y.get(1))).isDeepEqualTo(parts(Fft.fft(x.get(1))));
    }
  }

  @Test
  @Tag("large")
  void newLengthsBuildNoKernels() {
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.asarray(new float[300_000]);
      Fft.fft(x);
      long built = x.device().stats().kernelsBuilt();
      for (int n : new int[] {7, 1009, 4096, 100_003}) {
        Fft.irfft(Fft.rfft(x, n), n);
      }
      assertThat(x.device().stats().kernelsBuilt()).isEqualTo(built);
    }
  }

  @Test
  @Tag("host")
  void evictedTablesAreFreed() {
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.asarray(new double[] {1, 2, 3}, HOST);
      long before = x.device().stats().bytesInUse();
      for (int n = 1; n <= 300; n++) {
        Fft.fft(x, n).release();
      }
      // The largest of these tables has 640 entries, and all of them would take over 1 MB.
      assertThat(x.device().stats().bytesInUse() - before).isLessThan(64 * 640 * 16);
    }
  }

  static NdArray complex(double[] real, double[] imag) {
    return Nd.asarray(onHost(real, imag), Device.defaultDevice());
  }

  /** The real parts and the imaginary ones, taken apart where that builds no kernel. */
  static double[][] parts(NdArray x) {
    NdArray z = Nd.asarray(Nd.asarray(x, HOST), COMPLEX128);
    return new double[][] {Nd.real(z).toDoubleArray(), Nd.imag(z).toDoubleArray()};
  }

  private static NdArray onHost(double[] real, double[] imag) {
    return Nd.asarray(imag, HOST).multiply(Complex.of(0, 1)).add(Nd.asarray(real, HOST));
  }

  private static void checkAll(Shape shape, int n) {
    for (Transform kind : Transform.values()) {
      check(kind, COMPLEX64, shape, n);
      check(kind, COMPLEX128, shape, n);
    }
  }

  private static void check(Transform kind, DType type, Shape shape, int n) {
    Random random = new Random(n);
    double[][] x = new double[2][(int) shape.size()];
    Arrays.setAll(x[0], i -> (float) random.nextGaussian());
    Arrays.setAll(x[1], i -> kind == Transform.RFFT ? 0 : (float) random.nextGaussian());
    try (Scope scope = Nd.scope()) {
      NdArray z = onHost(x[0], x[1]).astype(type).reshape(shape);
      NdArray input = kind == Transform.RFFT ? Nd.real(z).copy() : z;
      NdArray result = kind.apply(Nd.asarray(input, Device.defaultDevice()), n);
      assertThat(result.shape()).isEqualTo(shape.with(1, kind == Transform.RFFT ? n / 2 + 1 : n));
      assertThat(error(kind, x, shape, n, parts(result)) / Nd.finfo(type).eps())
          .as("%s of %d points, of %s %s", kind, n, type, shape)
          .isLessThan(EPSILONS);
      // The way back reaches the places that the sums leave out.
      if (shape.get(1) == n && (kind == Transform.FFT || kind == Transform.RFFT)) {
        Transform inverse = kind == Transform.FFT ? Transform.IFFT : Transform.IRFFT;
        assertThat(distance(parts(inverse.apply(result, n)), x) / Nd.finfo(type).eps())
            .as("%s and back of %d points, of %s %s", kind, n, type, shape)
            .isLessThan(2 * EPSILONS);
      }
    }
  }

  private static double distance(double[][] found, double[][] wanted) {
    double errors = 0;
    double squares = 0;
    for (int part = 0; part < 2; part++) {
      for (int i = 0; i < wanted[part].length; i++) {
        double error = found[part][i] - wanted[part][i];
        errors += error * error;
        squares += wanted[part][i] * wanted[part][i];
      }
    }
    return Math.sqrt(errors / squares);
  }

  /** The root mean square of the error over that of the result, at evenly spread places. */
  private static double error(Transform kind, double[][] x, Shape shape, int n, double[][] found) {
    int inner = (int) shape.get(2);
    int held = (int) shape.get(1);
    int kept = kind == Transform.RFFT ? n / 2 + 1 : n;
    int places = Math.min(found[0].length, Math.max(TERMS / n, 6));
    double[][] roots = roots(n, kind == Transform.IFFT || kind == Transform.IRFFT);
    double scale = kind == Transform.IFFT || kind == Transform.IRFFT ? n : 1;
    double errors = 0;
    double squares = 0;
    for (int i = 0; i < places; i++) {
      int at = (int) ((found[0].length - 1L) * i / Math.max(places - 1, 1));
      int first = at / inner / kept * held * inner + at % inner;
      long k = at / inner % kept;
      DoubleSummaryStatistics real = new DoubleSummaryStatistics();
      DoubleSummaryStatistics imag = new DoubleSummaryStatistics();
      for (int j = 0; j < n; j++) {
        boolean mirrored = kind == Transform.IRFFT && 2 * j > n;
        int stored = mirrored ? n - j : j;
        if (stored < held) {
          double a = x[0][first + stored * inner];
          double b = x[1][first + stored * inner] * (mirrored ? -1 : 1);
          int power = (int) (j * k % n);
          real.accept(a * roots[0][power] - b * roots[1][power]);
          imag.accept(kind == Transform.IRFFT ? 0 : a * roots[1][power] + b * roots[0][power]);
        }
      }
      double wantedReal = real.getSum() / scale;
      double wantedImag = imag.getSum() / scale;
      errors += Math.pow(Math.hypot(found[0][at] - wantedReal, found[1][at] - wantedImag), 2);
      squares += wantedReal * wantedReal + wantedImag * wantedImag;
    }
    return Math.sqrt(errors / squares);
  }

  /** Angles stay within half a circle, where their own rounding matters least. */
  private static double[][] roots(int n, boolean inverse) {
    double[][] roots = new double[2][n];
    for (int power = 0; power < n; power++) {
      double angle = (inverse ? 2 : -2) * Math.PI * (2 * power > n ? power - n : power) / n;
      roots[0][power] = Math.cos(angle);
      roots[1][power] = Math.sin(angle);
    }
    return roots;
  }
}
