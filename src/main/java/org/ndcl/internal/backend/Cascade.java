package org.ndcl.internal.backend;

import java.util.Arrays;

/**
 * Recursive filters of one order, each of which feeds the next. A section is in transposed direct
 * form II, and has as many delays as its order. For a sample {@code x}, every backend computes, by
 * fused multiply-adds from the innermost parentheses out:
 *
 * <pre>
 * y        = b[0] x + delay[0]
 * delay[k] = -a[k + 1] y + (b[k + 1] x + delay[k + 1])    with no last term for the last k
 * </pre>
 */
public final class Cascade {
  private final int order;
  private final double[][] weights;

  /** Each section's numerator and denominator have one length, from 2 on, and {@code a[0]} is 1. */
  public Cascade(double[][] numerators, double[][] denominators) {
    order = numerators[0].length - 1;
    weights = new double[numerators.length][];
    for (int s = 0; s < weights.length; s++) {
      weights[s] = Arrays.copyOf(numerators[s], 2 * order + 1);
      for (int k = 1; k <= order; k++) {
        weights[s][order + k] = -denominators[s][k];
      }
    }
  }

  private Cascade(int order, double[][] weights) {
    this.order = order;
    this.weights = weights;
  }

  public int sections() {
    return weights.length;
  }

  public int order() {
    return order;
  }

  /** The length of a state, which has the delays of one section after another. */
  public int delays() {
    return sections() * order;
  }

  /** A section's {@code b}, and then its {@code -a} from index 1 on. It is not to be changed. */
  public double[] weights(int section) {
    return weights[section];
  }

  /** The output for a constant input of 1. It is not finite if there is a pole at 1. */
  public double steadyGain() {
    return settle(new double[delays()]);
  }

  /** The state that a constant input of 1 leaves as it is. */
  public double[] steadyState() {
    double[] state = new double[delays()];
    settle(state);
    return state;
  }

  /**
   * The same filter, with powers of two moved between its numerators so that the signal has about
   * its original size after each section but the last. A design puts all the gain into the first,
   * which for a narrow band is far below the range of a {@code float}.
   */
  public Cascade balanced() {
    if (order != 2) {
      return this;
    }
    // The gain peaks near 0, the Nyquist frequency or the angle of a pole. These are their cosines.
    double[] probes = new double[sections() + 2];
    for (int s = 0; s < sections(); s++) {
      probes[s] = weights[s][3] / (2 * Math.sqrt(-weights[s][4]));
    }
    probes[sections()] = 1;
    probes[sections() + 1] = -1;
    double[] gains = new double[probes.length];
    Arrays.fill(gains, 1);
    double[][] scaled = new double[sections()][];
    int removed = 0;
    for (int s = 0; s < sections(); s++) {
      double[] w = weights[s];
      double peak = 0;
      for (int i = 0; i < probes.length; i++) {
        gains[i] *= magnitude(w[0], w[1], w[2], probes[i]) / magnitude(1, -w[3], -w[4], probes[i]);
        peak = Double.isFinite(gains[i]) ? Math.max(peak, gains[i]) : peak;
      }
      int exponent = s == sections() - 1 || peak == 0 ? 0 : Math.getExponent(peak);
      scaled[s] = w.clone();
      for (int k = 0; k <= order; k++) {
        scaled[s][k] = Math.scalb(w[k], removed - exponent);
      }
      removed = exponent;
    }
    return new Cascade(order, scaled);
  }

  /** The size of a quadratic on the unit circle; NaN if the cosine is beyond 1. */
  private static double magnitude(double c0, double c1, double c2, double cosine) {
    return StrictMath.hypot((c0 + c2) * cosine + c1, (c0 - c2) * Math.sqrt(1 - cosine * cosine));
  }

  private double settle(double[] state) {
    double x = 1;
    for (int s = 0; s < sections(); s++) {
      double[] w = weights[s];
      double numerator = w[0];
      double denominator = 1;
      for (int k = 1; k <= order; k++) {
        numerator += w[k];
        denominator -= w[order + k];
      }
      double y = x * numerator / denominator;
      double later = 0;
      for (int k = order; k > 0; k--) {
        later += w[k] * x + w[order + k] * y;
        state[s * order + k - 1] = later;
      }
      x = y;
    }
    return x;
  }
}
