package org.ndcl.internal.jvm.fft;

/**
 * Lines of complex points in a Java array, transformed side by side as in {@code fft_stages.cl}.
 * Java has no generic arithmetic, so each precision has a subclass with the same butterflies. Real
 * and imaginary parts are interleaved, and positions count parts.
 */
abstract class FftTile {
  static final int MAX_STAGE_RADIX = 4;

  /**
   * Butterflies with the same twiddles: {@code stride} parts of each input and of each result.
   *
   * @param source the first part of the first input; the others are {@code gap} apart
   * @param target the first part of the first result; the others follow it
   * @param turn the position among the roots of the second result's twiddle
   */
  record Run(int source, int gap, int target, int stride, int turn) {}

  private final int length;
  private final int width;

  FftTile(int length, int width) {
    this.length = length;
    this.width = width;
  }

  final int partOf(int line, int point) {
    return 2 * (point * width + line);
  }

  final void transform(long stages) {
    int done = 1;
    for (long later = stages; later != 0; later >>= Byte.SIZE) {
      int radix = (int) (later & 0xff);
      int rest = length / done / radix;
      int stride = 2 * done * width;
      for (int p = 0; p < rest; p++) {
        Run run = new Run(p * stride, rest * stride, p * stride * radix, stride, 2 * p * done);
        switch (radix) {
          case 2 -> radix2(run);
          case 4 -> radix4(run);
          default -> oddRadix(run, radix);
        }
      }
      swapCopies();
      done *= radix;
    }
  }

  abstract double get(int part);

  abstract void set(int part, double value);

  abstract void multiply(int part, double real, double imag);

  abstract void radix2(Run run);

  abstract void radix4(Run run);

  abstract void oddRadix(Run run, int radix);

  abstract void swapCopies();
}
