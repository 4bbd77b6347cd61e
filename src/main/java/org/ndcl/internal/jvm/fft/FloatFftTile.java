package org.ndcl.internal.jvm.fft;

import java.nio.ByteBuffer;

/** The butterflies of a tile in single precision. */
final class FloatFftTile extends FftTile {
  private final float[] roots;
  private float[] from;
  private float[] to;

  FloatFftTile(ByteBuffer rootTable, int length, int width) {
    super(length, width);
    roots = new float[2 * length];
    rootTable.asFloatBuffer().get(roots);
    from = new float[2 * length * width];
    to = new float[from.length];
  }

  @Override
  double get(int part) {
    return from[part];
  }

  @Override
  void set(int part, double value) {
    from[part] = (float) value;
  }

  @Override
  void multiply(int part, double real, double imag) {
    putProduct(from, part, from[part], from[part + 1], (float) real, (float) imag);
  }

  @Override
  void radix2(Run run) {
    float[] x = from;
    for (int q = 0; q < run.stride(); q += 2) {
      int a = run.source() + q;
      int b = a + run.gap();
      int at = run.target() + q;
      put(at, x[a] + x[b], x[a + 1] + x[b + 1], 0);
      put(at + run.stride(), x[a] - x[b], x[a + 1] - x[b + 1], run.turn());
    }
  }

  @Override
  void radix4(Run run) {
    float[] x = from;
    int stride = run.stride();
    int turn = run.turn();
    for (int q = 0; q < stride; q += 2) {
      int a = run.source() + q;
      int b = a + run.gap();
      int c = b + run.gap();
      int d = c + run.gap();
      float evenSumRe = x[a] + x[c];
      float evenSumIm = x[a + 1] + x[c + 1];
      float evenGapRe = x[a] - x[c];
      float evenGapIm = x[a + 1] - x[c + 1];
      float oddSumRe = x[b] + x[d];
      float oddSumIm = x[b + 1] + x[d + 1];
      float oddGapRe = x[b] - x[d];
      float oddGapIm = x[b + 1] - x[d + 1];
      int at = run.target() + q;
      put(at, evenSumRe + oddSumRe, evenSumIm + oddSumIm, 0);
      put(at + stride, evenGapRe + oddGapIm, evenGapIm - oddGapRe, turn);
      put(at + 2 * stride, evenSumRe - oddSumRe, evenSumIm - oddSumIm, 2 * turn);
      put(at + 3 * stride, evenGapRe - oddGapIm, evenGapIm + oddGapRe, 3 * turn);
    }
  }

  /** Results {@code k} and {@code radix - k} share their products. */
  @Override
  void oddRadix(Run run, int radix) {
    float[] x = from;
    int unit = roots.length / radix;
    for (int k = 0; 2 * k < radix; k++) {
      for (int q = 0; q < run.stride(); q += 2) {
        int first = run.source() + q;
        float cosinesRe = x[first];
        float cosinesIm = x[first + 1];
        float sinesRe = 0;
        float sinesIm = 0;
        for (int t = 1, power = k; 2 * t < radix; t++) {
          int low = first + t * run.gap();
          int high = first + (radix - t) * run.gap();
          cosinesRe += (x[low] + x[high]) * roots[power * unit];
          cosinesIm += (x[low + 1] + x[high + 1]) * roots[power * unit];
          sinesRe += (x[low] - x[high]) * roots[power * unit + 1];
          sinesIm += (x[low + 1] - x[high + 1]) * roots[power * unit + 1];
          power += power + k < radix ? k : k - radix;
        }
        int at = run.target() + q;
        if (k == 0) {
          put(at, cosinesRe, cosinesIm, 0);
        } else {
          int m = radix - k;
          put(at + k * run.stride(), cosinesRe - sinesIm, cosinesIm + sinesRe, k * run.turn());
          put(at + m * run.stride(), cosinesRe + sinesIm, cosinesIm - sinesRe, m * run.turn());
        }
      }
    }
  }

  @Override
  void swapCopies() {
    float[] written = to;
    to = from;
    from = written;
  }

  /** Stores a result times its twiddle. Skipping the twiddle 1 saves work, and avoids ∞ × 0. */
  private void put(int part, float real, float imag, int root) {
    if (root == 0) {
      to[part] = real;
      to[part + 1] = imag;
    } else {
      putProduct(to, part, real, imag, roots[root], roots[root + 1]);
    }
  }

  private static void putProduct(float[] x, int part, float a, float b, float c, float d) {
    x[part] = a * c - b * d;
    x[part + 1] = a * d + b * c;
  }
}
