package org.ndcl.internal.spectral;

import org.ndcl.internal.util.Fma;

/**
 * The real or the imaginary parts of four neighbouring columns, with the loops in which the host
 * spends most of its time. Taking four at once saves loads and stores of the other operands.
 */
final class ColumnGroup {
  static final int SIZE = 4;

  /** Longer dot products are halved, so that the error hardly grows with the length. */
  private static final int MAX_BLOCK = 512;

  /** The index of the first column, and of its weight in a vector. */
  private final int j;

  private final double[] a0;
  private final double[] a1;
  private final double[] a2;
  private final double[] a3;

  ColumnGroup(Matrix a, int j, boolean isImag) {
    this.j = j;
    this.a0 = a.parts(j, isImag);
    this.a1 = a.parts(j + 1, isImag);
    this.a2 = a.parts(j + 2, isImag);
    this.a3 = a.parts(j + 3, isImag);
  }

  /** Adds each column times its signed weight to a sum. Java 17 vectorises this loop. */
  void combine(double[] sum, double[] weights, int sign, int from, int to) {
    double w0 = sign * weights[j];
    double w1 = sign * weights[j + 1];
    double w2 = sign * weights[j + 2];
    double w3 = sign * weights[j + 3];
    for (int i = from; i < to; i++) {
      sum[i] = Fma.of(w3, a3[i], Fma.of(w2, a2[i], Fma.of(w1, a1[i], Fma.of(w0, a0[i], sum[i]))));
    }
  }

  /** Adds {@code x y' + sign u v'}. Java 17 would not vectorise a larger loop. */
  void update(double[] x, double[] y, double[] u, double[] v, int sign, int from) {
    double y0 = y[j];
    double y1 = y[j + 1];
    double y2 = y[j + 2];
    double y3 = y[j + 3];
    double v0 = sign * v[j];
    double v1 = sign * v[j + 1];
    double v2 = sign * v[j + 2];
    double v3 = sign * v[j + 3];
    for (int i = from; i < x.length; i++) {
      double first = x[i];
      double second = u[i];
      a0[i] = Fma.of(v0, second, Fma.of(y0, first, a0[i]));
      a1[i] = Fma.of(v1, second, Fma.of(y1, first, a1[i]));
      a2[i] = Fma.of(v2, second, Fma.of(y2, first, a2[i]));
      a3[i] = Fma.of(v3, second, Fma.of(y3, first, a3[i]));
    }
  }

  /** Adds the columns' signed dot products with {@code x} to the sums from {@code at} on. */
  void dot(double[] sums, int at, int sign, double[] x, int from, int to) {
    if (to - from > MAX_BLOCK) {
      int middle = (from + to) >>> 1;
      double[] halves = new double[SIZE];
      dot(halves, 0, sign, x, from, middle);
      dot(halves, 0, sign, x, middle, to);
      for (int k = 0; k < SIZE; k++) {
        sums[at + k] += halves[k];
      }
    } else {
      dotBlock(sums, at, sign, x, from, to);
    }
  }

  /** Java vectorises no such sum. Eight running sums keep the scalar units busy instead. */
  private void dotBlock(double[] sums, int at, int sign, double[] x, int from, int to) {
    double even0 = 0;
    double even1 = 0;
    double even2 = 0;
    double even3 = 0;
    double odd0 = 0;
    double odd1 = 0;
    double odd2 = 0;
    double odd3 = 0;
    int i = from;
    for (; i < to - 1; i += 2) {
      even0 = Fma.of(a0[i], x[i], even0);
      even1 = Fma.of(a1[i], x[i], even1);
      even2 = Fma.of(a2[i], x[i], even2);
      even3 = Fma.of(a3[i], x[i], even3);
      odd0 = Fma.of(a0[i + 1], x[i + 1], odd0);
      odd1 = Fma.of(a1[i + 1], x[i + 1], odd1);
      odd2 = Fma.of(a2[i + 1], x[i + 1], odd2);
      odd3 = Fma.of(a3[i + 1], x[i + 1], odd3);
    }
    if (i < to) {
      even0 += a0[i] * x[i];
      even1 += a1[i] * x[i];
      even2 += a2[i] * x[i];
      even3 += a3[i] * x[i];
    }
    sums[at] += sign * (even0 + odd0);
    sums[at + 1] += sign * (even1 + odd1);
    sums[at + 2] += sign * (even2 + odd2);
    sums[at + 3] += sign * (even3 + odd3);
  }
}
