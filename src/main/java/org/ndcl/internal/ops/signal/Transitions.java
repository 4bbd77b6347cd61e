package org.ndcl.internal.ops.signal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.Cascade;
import org.ndcl.internal.util.Fma;

/**
 * The matrices that move a cascade's state past runs of zeros, with which a GPU joins the segments
 * of a line. Squaring such a matrix cancels many digits, so they are computed with twice a
 * double's.
 */
final class Transitions {
  /**
   * The largest elements for which joined segments are about as accurate as a whole line. The error
   * grows with the square of the elements, from 2⁻¹⁰⁶ for pairs of doubles and 2⁻⁴⁸ for floats.
   */
  private static final double LIMIT_FOR_DOUBLES = 0x1p26;

  private static final double LIMIT_FOR_FLOATS = 0x1p15;

  /** A number and its rounding error, as in {@code filter.cl}. */
  private record Pair(double high, double low) {
    static final Pair ZERO = of(0);

    static Pair of(double number) {
      return new Pair(number, 0);
    }

    Pair plusProduct(Pair a, Pair b) {
      double product = a.high * b.high;
      double productError = Fma.of(a.high, b.high, -product) + (a.high * b.low + a.low * b.high);
      double sum = product + high;
      double added = sum - product;
      double error = ((product - (sum - added)) + (high - added)) + (productError + low);
      double rounded = sum + error;
      return new Pair(rounded, error - (rounded - sum));
    }
  }

  private Transitions() {}

  /**
   * The elements for {@link org.ndcl.internal.backend.FilterPlan#transitions}, or null if they are
   * too large, as those of an unstable filter are.
   *
   * @param segment a power of two; a line of one segment has no elements
   */
  static double @Nullable [] of(Cascade cascade, long segment, long length, boolean hasDouble) {
    int n = cascade.delays();
    int levels = Long.SIZE - Long.numberOfLeadingZeros((length - 1) / segment);
    double limit = hasDouble ? LIMIT_FOR_DOUBLES : LIMIT_FOR_FLOATS;
    double[] elements = new double[2 * levels * n * n];
    Pair[][] matrix = pastOneZero(cascade);
    int next = 0;
    for (long samples = 1; samples < length; samples *= 2, matrix = square(matrix)) {
      for (int i = 0; i < n * n; i++) {
        Pair element = matrix[i / n][i % n];
        if (!(Math.abs(element.high) <= limit)) {
          return null;
        }
        if (samples >= segment) {
          double high = hasDouble ? element.high : (float) element.high;
          elements[next++] = high;
          elements[next++] = (element.high - high) + element.low;
        }
      }
    }
    return elements;
  }

  /** Each column is what becomes of a state that has a 1 in that place. */
  private static Pair[][] pastOneZero(Cascade cascade) {
    int order = cascade.order();
    Pair[][] matrix = new Pair[cascade.delays()][cascade.delays()];
    for (int column = 0; column < matrix.length; column++) {
      Pair x = Pair.ZERO;
      for (int first = 0; first < matrix.length; first += order) {
        double[] w = cascade.weights(first / order);
        Pair y = Pair.of(column == first ? 1 : 0).plusProduct(Pair.of(w[0]), x);
        for (int k = 1; k <= order; k++) {
          matrix[first + k - 1][column] =
              Pair.of(k < order && column == first + k ? 1 : 0)
                  .plusProduct(Pair.of(w[k]), x)
                  .plusProduct(Pair.of(w[order + k]), y);
        }
        x = y;
      }
    }
    return matrix;
  }

  private static Pair[][] square(Pair[][] matrix) {
    int n = matrix.length;
    Pair[][] square = new Pair[n][n];
    for (int i = 0; i < n; i++) {
      Arrays.fill(square[i], Pair.ZERO);
      for (int k = 0; k < n; k++) {
        for (int j = 0; j < n && matrix[i][k].high != 0; j++) {
          square[i][j] = square[i][j].plusProduct(matrix[i][k], matrix[k][j]);
        }
      }
    }
    return square;
  }
}
