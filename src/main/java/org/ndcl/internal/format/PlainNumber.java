package org.ndcl.internal.format;

import java.math.BigInteger;

/**
 * Parses the usual numbers, such as 12, -0.5 and 1.5e-7, without making a string. It declines
 * whatever it cannot do exactly, which its caller leaves to the JDK. One object holds the latest
 * number, and serves one thread.
 */
public final class PlainNumber {
  /** So many digits fit 64 bits. */
  private static final int MAX_DIGITS = 19;

  private static final int MAX_LENGTH = 40;
  private static final int MAX_EXPONENT = 64;
  private static final int FRACTION_BITS = 52;

  /** The bits of a double that a float lacks, and their value halfway between two floats. */
  private static final long BELOW_FLOAT = (1L << 29) - 1;

  private static final long FLOAT_TIE = 1L << 28;

  /** Each power of ten is {@code POWERS[i] * 2^SCALES[i]}, cut to its leading 64 bits. */
  private static final long[] POWERS = new long[2 * MAX_EXPONENT + 1];

  private static final int[] SCALES = new int[POWERS.length];

  static {
    for (int i = 0; i < POWERS.length; i++) {
      BigInteger power = BigInteger.TEN.pow(Math.abs(i - MAX_EXPONENT));
      if (i < MAX_EXPONENT) {
        SCALES[i] = 1 - Long.SIZE - power.bitLength();
        POWERS[i] = BigInteger.ONE.shiftLeft(-SCALES[i]).divide(power).longValue();
      } else {
        SCALES[i] = power.bitLength() - Long.SIZE;
        POWERS[i] = power.shiftRight(SCALES[i]).longValue();
      }
    }
  }

  private final char decimal;
  private boolean isNegative;
  private boolean isInteger;

  /** The number is {@code digits * 10^exponent}, where the digits are unsigned. */
  private long digits;

  private int exponent;

  public PlainNumber(char decimal) {
    this.decimal = decimal;
  }

  /** Reads some bytes, and returns whether they are such a number. */
  public boolean parse(byte[] text, int start, int length) {
    if (length == 0 || length > MAX_LENGTH) {
      return false;
    }
    int end = start + length;
    isNegative = text[start] == '-';
    start += isNegative || text[start] == '+' ? 1 : 0;
    digits = 0;
    exponent = 0;
    int at = readDigits(text, start, end);
    int count = at - start;
    isInteger = at == end;
    if (at < end && text[at] == decimal) {
      int fraction = at + 1;
      at = readDigits(text, fraction, end);
      exponent = fraction - at;
      count = at == fraction ? 0 : count - exponent;
    }
    return count > 0
        && (count <= MAX_DIGITS || count - leadingZeros(text, start, at) <= MAX_DIGITS)
        && (at == end || readExponent(text, at, end));
  }

  /** Whether the number is a sign and digits alone, and fits a long. */
  public boolean isLong() {
    return isInteger && digits >= 0;
  }

  public long toLong() {
    return isNegative ? -digits : digits;
  }

  /**
   * The nearest double, or NaN if that is in doubt. As in the method of Eisel and Lemire, it is the
   * upper half of a product of 64-bit integers. That is too small by under 2, which matters only
   * next to a tie.
   */
  public double toDouble() {
    if (digits == 0) {
      return isNegative ? -0.0 : 0.0;
    }
    if (Math.abs(exponent) > MAX_EXPONENT) {
      return Double.NaN;
    }
    int zeros = Long.numberOfLeadingZeros(digits);
    long left = digits << zeros;
    long right = POWERS[exponent + MAX_EXPONENT];
    // Both have their top bit set, so these terms make the signed product an unsigned one.
    long product = Math.multiplyHigh(left, right) + left + right;
    int dropped = Long.SIZE - 1 - FRACTION_BITS - Long.numberOfLeadingZeros(product);
    long half = 1L << (dropped - 1);
    long rest = product & (2 * half - 1);
    if (rest == half || rest == half - 1) {
      return Double.NaN;
    }
    long significand = (product >>> dropped) + (rest >>> (dropped - 1));
    int scale = SCALES[exponent + MAX_EXPONENT] + Long.SIZE - zeros + dropped;
    // The significand's leading bit adds the last 1 to the biased exponent.
    long bits =
        (((long) scale + FRACTION_BITS + Double.MAX_EXPONENT - 1) << FRACTION_BITS) + significand;
    return Double.longBitsToDouble(isNegative ? bits | Long.MIN_VALUE : bits);
  }

  /** The nearest float, or NaN if rounding twice, through a double, might miss it. */
  public float toFloat() {
    double value = toDouble();
    boolean mayTie =
        (Double.doubleToRawLongBits(value) & BELOW_FLOAT) == FLOAT_TIE
            || (value != 0 && Math.abs(value) < Float.MIN_NORMAL);
    return mayTie ? Float.NaN : (float) value;
  }

  private int readDigits(byte[] text, int start, int end) {
    long value = digits;
    int at = start;
    for (; at < end && text[at] >= '0' && text[at] <= '9'; at++) {
      value = 10 * value + (text[at] - '0');
    }
    digits = value;
    return at;
  }

  private int leadingZeros(byte[] text, int start, int end) {
    int count = 0;
    for (int at = start; at < end && (text[at] == '0' || text[at] == decimal); at++) {
      count += text[at] == '0' ? 1 : 0;
    }
    return count;
  }

  /** Takes an exponent of up to three digits that ends the text. */
  private boolean readExponent(byte[] text, int mark, int end) {
    if ((text[mark] != 'e' && text[mark] != 'E') || mark + 1 == end) {
      return false;
    }
    int sign = text[mark + 1] == '-' ? -1 : 1;
    int start = mark + (sign < 0 || text[mark + 1] == '+' ? 2 : 1);
    long significand = digits;
    digits = 0;
    boolean isValid = start < end && end - start <= 3 && readDigits(text, start, end) == end;
    exponent += sign * (int) digits;
    digits = significand;
    return isValid;
  }
}
