package org.ndcl.core;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The frequencies that a filter passes or stops, in the unit of its sample rate. At a cut-off, half
 * the power passes. Each cut-off must be positive and finite.
 */
public final class Band {
  private final double low;
  private final double high;
  private final boolean isStop;

  private Band(double low, double high, boolean isStop) {
    this.low = low;
    this.high = high;
    this.isStop = isStop;
  }

  /**
   * {@return the band that passes what is below a frequency}
   *
   * @param cutoff the frequency
   */
  public static Band lowpass(double cutoff) {
    return new Band(0, checked("lowpass", cutoff), false);
  }

  /**
   * {@return the band that passes what is above a frequency}
   *
   * @param cutoff the frequency
   */
  public static Band highpass(double cutoff) {
    return new Band(checked("highpass", cutoff), Double.POSITIVE_INFINITY, false);
  }

  /**
   * {@return the band that passes what is between two frequencies}
   *
   * @param low the lower cut-off
   * @param high the higher one
   */
  public static Band bandpass(double low, double high) {
    return between("bandpass", low, high, false);
  }

  /**
   * {@return the band that stops what is between two frequencies}
   *
   * @param low the lower cut-off
   * @param high the higher one
   */
  public static Band bandstop(double low, double high) {
    return between("bandstop", low, high, true);
  }

  /** {@return the lower edge, which is 0 for a low-pass} */
  public double low() {
    return low;
  }

  /** {@return the upper edge, which is infinite for a high-pass} */
  public double high() {
    return high;
  }

  /** {@return whether the frequencies between the edges are stopped, and not passed} */
  public boolean isStop() {
    return isStop;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Band that
        && low == that.low
        && high == that.high
        && isStop == that.isStop;
  }

  @Override
  public int hashCode() {
    return Objects.hash(low, high, isStop);
  }

  /** {@return the call that makes this band, such as {@code lowpass(40.0)}} */
  @Override
  public String toString() {
    if (low == 0 || Double.isInfinite(high)) {
      return low == 0 ? "lowpass(" + high + ")" : "highpass(" + low + ")";
    }
    return (isStop ? "bandstop(" : "bandpass(") + low + ", " + high + ")";
  }

  private static Band between(String function, double low, double high, boolean isStop) {
    if (checked(function, low) >= checked(function, high)) {
      throw new IllegalArgumentException(
          "Band.%s: the cut-offs are %s and %s; give two that differ, the lower one first"
              .formatted(function, low, high));
    }
    return new Band(low, high, isStop);
  }

  private static double checked(String function, double cutoff) {
    if (!(cutoff > 0 && Double.isFinite(cutoff))) {
      throw new IllegalArgumentException(
          "Band.%s: the cut-off is %s; give a frequency that is positive and finite"
              .formatted(function, cutoff));
    }
    return cutoff;
  }
}
