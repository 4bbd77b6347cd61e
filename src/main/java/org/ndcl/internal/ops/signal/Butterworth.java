package org.ndcl.internal.ops.signal;

import static java.util.Comparator.comparingDouble;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.ndcl.core.Band;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.host.JavaData;

/**
 * Designs a Butterworth filter on the host: the analogue poles, the bilinear transform {@code z =
 * (1 + s) / (1 - s)}, and the grouping into sections. A root that is not real stands for its
 * conjugate too.
 */
public final class Butterworth {
  private static final int MAX_ORDER = 500;

  private static final Comparator<Complex> NEAREST_THE_CIRCLE =
      comparingDouble(pole -> Math.abs(1 - StrictMath.hypot(pole.real(), pole.imag())));

  private final List<Complex> zeros = new ArrayList<>();
  private final List<Complex> poles = new ArrayList<>();
  private double gain = 1;

  private Butterworth() {}

  public static Tensor design(int order, Band band, double fs, Options options) {
    if (order < 1 || order > MAX_ORDER) {
      throw options.error("the order is " + order + "; give one from 1 to " + MAX_ORDER);
    }
    Spectra.requireSampleRate(options.function(), fs);
    double highest = Double.isInfinite(band.high()) ? band.low() : band.high();
    if (highest >= fs / 2) {
      throw options.error(
          "the cut-off %s is not below the Nyquist frequency, %s, which is half of fs = %s; lower the cut-off, or give the sample rate in the same unit"
              .formatted(highest, fs / 2, fs));
    }
    DType dtype = options.dtype(DType.FLOAT64);
    if (dtype != DType.FLOAT64 && dtype != DType.FLOAT32) {
      throw options.error(dtype + " cannot hold coefficients; ask for FLOAT64 or FLOAT32");
    }
    Butterworth filter = new Butterworth();
    if (band.low() == 0 || Double.isInfinite(band.high())) {
      filter.addOneEdge(order, warped(highest, fs), band.low() == 0);
    } else {
      filter.addTwoEdges(order, warped(band.low(), fs), warped(band.high(), fs), band.isStop());
    }
    double[][] sections = filter.sections();
    if (!isRepresentable(sections, dtype == DType.FLOAT32)) {
      throw options.error(
          "order %d is beyond the precision of %s for %s at fs = %s; lower the order, widen the band, or resample the signal"
              .formatted(order, dtype, band, fs));
    }
    // Rounding the coefficients to a device's precision would ruin a narrow band.
    options.preferring(Devices.orJvm(Devices.current(dtype), dtype));
    return JavaData.load(sections, null, options);
  }

  private static double warped(double frequency, double fs) {
    return StrictMath.tan(Math.PI * (frequency / fs));
  }

  private void addOneEdge(int order, double edge, boolean isLowpass) {
    zeros.addAll(Collections.nCopies(order, Complex.of(isLowpass ? -1 : 1, 0)));
    double factor = isLowpass ? edge : 1;
    for (int k = order - 1; k >= 0; k -= 2) {
      addPole(prototypePole(k, order, edge), factor);
    }
    if (order % 2 == 1) {
      zeros.add(Complex.of(0, 0));
      poles.add(Complex.of(0, 0));
    }
  }

  /** Each pole {@code q} of the prototype becomes the roots of {@code s² - 2qs + low high}. */
  private void addTwoEdges(int order, double low, double high, boolean isStop) {
    double product = low * high;
    if (isStop) {
      zeros.addAll(Collections.nCopies(order, bilinear(Complex.of(0, Math.sqrt(product)))));
    } else {
      zeros.addAll(Collections.nCopies(order, Complex.of(-1, 0)));
      zeros.addAll(Collections.nCopies(order, Complex.of(1, 0)));
    }
    double factor = Math.sqrt(isStop ? 1 + product : high - low);
    for (int k = order - 1; k >= 0; k -= 2) {
      Complex q = prototypePole(k, order, (high - low) / 2);
      double real = q.real() * q.real() - q.imag() * q.imag() - product;
      double imag = -2 * q.real() * q.imag();
      // The larger part of the square root of real + imag i, from which the smaller follows.
      double larger = Math.sqrt((StrictMath.hypot(real, imag) + Math.abs(real)) / 2);
      double smaller = larger == 0 ? 0 : imag / (2 * larger);
      Complex far =
          real > 0
              ? Complex.of(q.real() - larger, q.imag() + smaller)
              : Complex.of(q.real() - smaller, q.imag() + larger);
      addPole(far, factor);
      if (k > 0 || far.imag() == 0) {
        double scale = product / (far.real() * far.real() + far.imag() * far.imag());
        addPole(Complex.of(far.real() * scale, far.imag() * scale), factor);
      }
    }
  }

  /** A pole on a half circle, {@code k} half spacings from the real axis. */
  private static Complex prototypePole(int k, int order, double radius) {
    double angle = Math.PI * k / (2 * order);
    return Complex.of(-radius * StrictMath.cos(angle), radius * StrictMath.sin(angle));
  }

  /** The gain has {@code factor / (1 - s)} for each pole. */
  private void addPole(Complex s, double factor) {
    poles.add(bilinear(s));
    double share = factor / StrictMath.hypot(1 - s.real(), s.imag());
    gain *= s.imag() == 0 ? share : share * share;
  }

  private static Complex bilinear(Complex s) {
    double square = s.imag() * s.imag();
    double divisor = (1 - s.real()) * (1 - s.real()) + square;
    return Complex.of(((1 - s.real()) * (1 + s.real()) - square) / divisor, 2 * s.imag() / divisor);
  }

  /**
   * As SciPy groups them: the poles nearest the unit circle choose their nearest zeros first, and
   * come last, and the first section has the gain.
   */
  private double[][] sections() {
    poles.sort(comparingDouble(Complex::real));
    List<double[]> sections = new ArrayList<>();
    while (!poles.isEmpty()) {
      Complex pole = Collections.min(poles, NEAREST_THE_CIRCLE);
      double[] a = takeQuadratic(poles, NEAREST_THE_CIRCLE);
      double[] b =
          takeQuadratic(
              zeros,
              comparingDouble(
                  zero -> StrictMath.hypot(zero.real() - pole.real(), zero.imag() - pole.imag())));
      double scale = poles.isEmpty() ? gain : 1;
      sections.add(0, new double[] {scale, scale * b[0], scale * b[1], 1, a[0], a[1]});
    }
    return sections.toArray(double[][]::new);
  }

  /**
   * Removes the first root in some order, and if it is real the next real one. Returns their
   * polynomial without its leading 1.
   */
  private static double[] takeQuadratic(List<Complex> roots, Comparator<Complex> order) {
    Complex one = Collections.min(roots, order);
    roots.remove(one);
    if (one.imag() != 0) {
      return new double[] {-2 * one.real(), one.real() * one.real() + one.imag() * one.imag()};
    }
    Complex other = roots.stream().filter(root -> root.imag() == 0).min(order).orElseThrow();
    roots.remove(other);
    // Adding 0 turns -0 into 0.
    return new double[] {0 - (one.real() + other.real()), one.real() * other.real() + 0};
  }

  /** Whether rounding leaves a gain, and every pole inside the unit circle. */
  private static boolean isRepresentable(double[][] sections, boolean isSingle) {
    boolean isStable = true;
    for (double[] section : sections) {
      double a1 = isSingle ? (float) section[4] : section[4];
      double a2 = isSingle ? (float) section[5] : section[5];
      isStable &= a2 < 1 && Math.abs(a1) < 1 + a2;
    }
    return isStable && sections[0][0] >= (isSingle ? Float.MIN_NORMAL : Double.MIN_NORMAL);
  }
}
