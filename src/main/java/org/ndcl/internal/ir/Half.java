package org.ndcl.internal.ir;

/** Conversions to and from IEEE 754 half precision, bit for bit as in {@code convert.cl}. */
public final class Half {
  private static final int EXPONENT_SHIFT = 13;
  private static final int BIAS_DIFFERENCE = (127 - 15) << 23;
  private static final int MIN_NORMAL_BITS = BIAS_DIFFERENCE + (1 << 23);
  private static final int FLOAT_INFINITY = 0x7f800000;
  private static final int INFINITY = 0x7c00;
  private static final int QUIET_NAN = 0x7e00;
  private static final long BITS_BEYOND_FLOAT = (1L << 29) - 1;

  private Half() {}

  public static float toFloat(int bits) {
    int magnitude = bits & 0x7fff;
    int wide;
    if (magnitude < 0x400) {
      wide = Float.floatToRawIntBits(magnitude * 0x1p-24f);
    } else if (magnitude < INFINITY) {
      wide = (magnitude << EXPONENT_SHIFT) + BIAS_DIFFERENCE;
    } else {
      wide = (magnitude << EXPONENT_SHIFT) | FLOAT_INFINITY;
    }
    return Float.intBitsToFloat(((bits & 0x8000) << 16) | wide);
  }

  /** Rounds to the nearest half, ties to even. */
  public static int fromFloat(float value) {
    int bits = Float.floatToRawIntBits(value);
    int magnitude = bits & 0x7fffffff;
    int narrow;
    if (magnitude > FLOAT_INFINITY) {
      narrow = QUIET_NAN | ((magnitude >> EXPONENT_SHIFT) & 0x3ff);
    } else if (magnitude < MIN_NORMAL_BITS) {
      // Floats near 0.5 are as far apart as subnormal halves, so the addition does the rounding.
      narrow = Float.floatToRawIntBits(Math.abs(value) + 0.5f) - Float.floatToRawIntBits(0.5f);
    } else {
      int rounded = magnitude - BIAS_DIFFERENCE + 0xfff + ((magnitude >> EXPONENT_SHIFT) & 1);
      narrow = Math.min(rounded >> EXPONENT_SHIFT, INFINITY);
    }
    return ((bits >>> 16) & 0x8000) | narrow;
  }

  /**
   * Rounds to the nearest half. The bits that a float lacks are folded into its last bit (a sticky
   * bit), so the step through float causes no double rounding.
   */
  public static int fromDouble(double value) {
    long bits = Double.doubleToRawLongBits(value);
    long sticky = ((bits & BITS_BEYOND_FLOAT) + BITS_BEYOND_FLOAT) & ~BITS_BEYOND_FLOAT;
    return fromFloat((float) Double.longBitsToDouble((bits & ~BITS_BEYOND_FLOAT) | sticky));
  }
}
