package org.ndcl.internal.jvm;

import java.util.Arrays;
import org.ndcl.internal.backend.Distribution.Law;

/**
 * Turns a batch of random words into standard uniform, exponential or normal variates, by the
 * series of {@code random.cl}. Each term has a loop of its own, because the JIT vectorises those
 * but not {@code Math.log} or {@code Math.sin}. A 32- or 64-bit word is held at the top of a {@code
 * long}.
 */
final class StandardVariates {
  private static final int MANTISSA_BITS = 52;
  private static final long ROOT_TWO = Double.doubleToRawLongBits(Math.sqrt(2));
  private static final double LOG_TWO = Math.log(2);
  private static final double[] QUADRANT_COSINES = {1, 0, -1, 0};
  private static final double[] QUADRANT_SINES = {0, 1, 0, -1};

  private final int digits;
  private final int logTerms;
  private final int sineTerms;

  /** Half the distance between two words, as a fraction of their range. */
  private final double halfStep;

  private final long[] words;
  private final double[] results;
  private final double[] exponentials;
  private final double[] arguments;
  private final double[] squares;
  private final double[] series;

  /** The caller refills {@code words}, whose length is even, before each call to {@link #of}. */
  StandardVariates(long[] words, int wordBits) {
    boolean single = wordBits == Float.SIZE;
    this.digits = single ? 24 : 53;
    this.logTerms = single ? 4 : 10;
    this.sineTerms = single ? 4 : 8;
    this.halfStep = Math.scalb(0.5, -wordBits);
    this.words = words;
    this.results = new double[words.length];
    this.exponentials = new double[words.length];
    this.arguments = new double[words.length];
    this.squares = new double[words.length];
    this.series = new double[words.length];
  }

  /** One number for each word, in an array that the next call overwrites. */
  double[] of(Law law) {
    return switch (law) {
      case UNIFORM -> uniforms();
      case EXPONENTIAL -> exponentials(1);
      case NORMAL -> normals();
    };
  }

  private double[] uniforms() {
    double step = Math.scalb(1.0, -digits);
    for (int i = 0; i < words.length; i++) {
      results[i] = (double) (words[i] >>> (Long.SIZE - digits)) * step;
    }
    return results;
  }

  /** Exponential variates from every word, or from every second one. */
  private double[] exponentials(int stride) {
    int count = words.length / stride;
    for (int i = 0; i < count; i++) {
      long word = words[i * stride];
      double fraction = (double) (word >>> 11) * 0x1p-53 + (double) (word & 0x7ff) * 0x1p-64;
      long u = Double.doubleToRawLongBits(fraction + halfStep);
      long doublings = (ROOT_TWO - u) >>> MANTISSA_BITS;
      double doubled = Double.longBitsToDouble(u + (doublings << MANTISSA_BITS));
      double belowOne = (double) word * 0x1p-64 + halfStep;
      // Multiplying by 0 or 1 selects without a branch, which would be mispredicted.
      double isNearOne = (double) ((doublings - 1) >>> 63);
      arguments[i] = isNearOne * belowOne + (1 - isNearOne) * (doubled - 1);
      exponentials[i] = (double) doublings * LOG_TWO;
    }
    subtractLog1p(count);
    return exponentials;
  }

  private void subtractLog1p(int count) {
    double[] ratios = results;
    for (int i = 0; i < count; i++) {
      ratios[i] = arguments[i] / (2 + arguments[i]);
      squares[i] = ratios[i] * ratios[i];
    }
    Arrays.fill(series, 0);
    for (int n = logTerms; n > 0; n--) {
      double coefficient = 2.0 / (2 * n + 1);
      for (int i = 0; i < count; i++) {
        series[i] = squares[i] * (series[i] + coefficient);
      }
    }
    for (int i = 0; i < count; i++) {
      exponentials[i] -= arguments[i] - ratios[i] * (arguments[i] - series[i]);
    }
  }

  private double[] normals() {
    int pairs = words.length / 2;
    double[] radii = exponentials(2);
    double[] sines = shortSines(pairs);
    double[] cosines = squares;
    for (int i = 0; i < pairs; i++) {
      radii[i] = Math.sqrt(2 * radii[i]);
      cosines[i] = Math.sqrt(1 - sines[i] * sines[i]);
    }
    for (int i = 0; i < pairs; i++) {
      int quadrant = (int) ((words[2 * i + 1] + (1L << 61)) >>> 62);
      double x = radii[i] * cosines[i];
      double y = radii[i] * sines[i];
      results[2 * i] = x * QUADRANT_COSINES[quadrant] - y * QUADRANT_SINES[quadrant];
      results[2 * i + 1] = y * QUADRANT_COSINES[quadrant] + x * QUADRANT_SINES[quadrant];
    }
    return results;
  }

  /** The sines of the angles in the odd-numbered words, each reduced to within π/4 of zero. */
  private double[] shortSines(int count) {
    for (int i = 0; i < count; i++) {
      arguments[i] = ((double) (words[2 * i + 1] << 2) * 0x1p-66 + halfStep) * (2 * Math.PI);
      squares[i] = arguments[i] * arguments[i];
    }
    Arrays.fill(series, 0);
    for (int n = sineTerms; n > 0; n--) {
      double coefficient = 1.0 / (2 * n * (2 * n + 1));
      for (int i = 0; i < count; i++) {
        series[i] = squares[i] * coefficient * (1 - series[i]);
      }
    }
    for (int i = 0; i < count; i++) {
      series[i] = arguments[i] - arguments[i] * series[i];
    }
    return series;
  }
}
