package org.ndcl.internal.optimize;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.apache.commons.math3.analysis.solvers.BrentSolver;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealVector;
import org.ndcl.core.LinalgException;

/**
 * Finds a local minimum along L-BFGS directions. Commons Math's own optimisers search a line by
 * values alone, which resolves half the digits. Here its solver finds where the slope vanishes.
 */
public final class QuasiNewton {
  /** A function's value and gradient at {@code x}, which is rounded as the function saw it. */
  public record Point(RealVector x, double value, RealVector gradient, double epsilon) {
    boolean isFinite() {
      return Double.isFinite(value) && Double.isFinite(gradient.getL1Norm());
    }

    /** Bounds the value's error. */
    double rounding() {
      return 16 * epsilon * Math.abs(value);
    }
  }

  /** One step, and the change of the gradient along it. */
  private record Secant(RealVector step, RealVector change, double curvature) {}

  private static final int MEMORY = 20;

  /** The share of its first slope that a line may have left where a step ends. */
  private static final double FLAT = 0.9;

  /** The long steps without progress that bring a restart. A short one counts for several. */
  private static final int PATIENCE = 24;

  private final Function<RealVector, Point> f;
  private final List<Secant> secants = new ArrayList<>();

  /** The largest magnitude that each variable has had. */
  private final double[] peaks;

  /** The diagonal of the inverse Hessian that the secants correct, up to a factor. */
  private RealVector metric;

  private Point current;
  private int iterations;

  public QuasiNewton(Function<RealVector, Point> f, RealVector start) {
    this.f = f;
    this.current = f.apply(start);
    this.peaks = start.map(Math::abs).toArray();
    this.metric = new ArrayRealVector(peaks.length, 1);
    if (!current.isFinite()) {
      throw new IllegalArgumentException(
          "minimize: at x0, f is %s and its gradient has norm %s; start where both are finite"
              .formatted(current.value, current.gradient.getNorm()));
    }
  }

  public Point minimize(int maxIterations) {
    while (true) {
      descend(maxIterations);
      boolean isMinimum = isMinimum();
      if (leavesSaddle()) {
        countIteration(maxIterations);
      } else if (isMinimum) {
        return current;
      } else {
        throw failure("f stopped falling at a kink, a plateau or the edge of its domain");
      }
    }
  }

  /** The steps that made progress. */
  public int iterations() {
    return iterations;
  }

  /** Steps until neither the value nor the gradient falls, so no tolerance depends on units. */
  private void descend(int maxIterations) {
    double leastValue = current.value;
    double leastNorm = scaledNorm(current);
    int idle = 0;
    int restarts = 0;
    while (restarts < 3 && current.gradient.getLInfNorm() > 0) {
      double moved = moveTo(new Line(direction()).search());
      double norm = scaledNorm(current);
      boolean isLower = current.value < leastValue - current.epsilon * Math.abs(leastValue);
      if (moved > 4 * current.epsilon && (isLower || norm < leastNorm / 2)) {
        countIteration(maxIterations);
        idle = 0;
        restarts = 0;
        leastValue = Math.min(leastValue, current.value);
        leastNorm = Math.min(leastNorm, norm);
      } else {
        idle += moved > Math.sqrt(current.epsilon) ? 1 : PATIENCE / 3;
      }
      if (idle >= PATIENCE) {
        // In the wrong units a small variable can hide the slope of a large one, or the reverse.
        metric = restarts == 0 ? scales().map(s -> s * s) : new ArrayRealVector(peaks.length, 1);
        secants.clear();
        idle = 0;
        restarts++;
      }
    }
  }

  private void countIteration(int maxIterations) {
    if (iterations == maxIterations) {
      throw failure("raise maxIterations, or start nearer to the minimum");
    }
    iterations++;
  }

  /**
   * Takes some steps from two points nearby, and stays where they lead if that is clearly lower. A
   * symmetric start leads to a saddle, and no gradient on the way shows the way down from it.
   */
  private boolean leavesSaddle() {
    Point end = current;
    Random random = new Random(0);
    RealVector nudge = scales().map(s -> s * Math.pow(end.epsilon, 0.25) * random.nextGaussian());
    for (int sign = -1; sign <= 1; sign += 2) {
      current = f.apply(end.x.combine(1, sign, nudge));
      double lower = end.value - Math.abs(current.value - end.value) - end.rounding();
      secants.clear();
      for (int i = 0; i < PATIENCE && current.isFinite(); i++) {
        double moved = moveTo(new Line(direction()).search());
        if (current.value < lower) {
          return true;
        }
        if (moved <= 4 * end.epsilon) {
          break;
        }
      }
    }
    current = end;
    return false;
  }

  /** The two-loop recursion, or with no secants a step of a tenth of the variables. */
  private RealVector direction() {
    RealVector d = current.gradient.mapMultiply(-1);
    if (secants.isEmpty()) {
      d = d.mapDivide(d.getLInfNorm()).ebeMultiply(metric);
      return d.mapDivide(10 * d.ebeDivide(scales()).getLInfNorm());
    }
    double[] weights = new double[secants.size()];
    for (int i = weights.length - 1; i >= 0; i--) {
      Secant secant = secants.get(i);
      weights[i] = secant.step.dotProduct(d) / secant.curvature;
      d.combineToSelf(1, -weights[i], secant.change);
    }
    Secant last = secants.get(weights.length - 1);
    double factor = last.curvature / last.change.ebeMultiply(metric).dotProduct(last.change);
    d = d.ebeMultiply(metric).mapMultiplyToSelf(factor);
    for (int i = 0; i < weights.length; i++) {
      Secant secant = secants.get(i);
      d.combineToSelf(1, weights[i] - secant.change.dotProduct(d) / secant.curvature, secant.step);
    }
    return d;
  }

  /** Returns the largest relative change of a variable. */
  private double moveTo(Point next) {
    RealVector step = next.x.subtract(current.x);
    RealVector change = next.gradient.subtract(current.gradient);
    double curvature = step.dotProduct(change);
    if (curvature > 0) {
      if (secants.size() == MEMORY) {
        secants.remove(0);
      }
      secants.add(new Secant(step, change, curvature));
    }
    current = next;
    double moved = 0;
    for (int i = 0; i < peaks.length; i++) {
      double size = Math.abs(next.x.getEntry(i));
      peaks[i] = Math.max(peaks[i], size);
      // The peak ends the approach to a minimum at zero.
      double unit = size + next.epsilon * peaks[i] + Double.MIN_NORMAL;
      moved = Math.max(moved, Math.abs(step.getEntry(i)) / unit);
    }
    return moved;
  }

  /** Whether f rises, and far more steeply, some way downhill, as around a smooth minimum. */
  private boolean isMinimum() {
    RealVector downhill = current.gradient.map(g -> Math.copySign(1, -g)).ebeMultiply(scales());
    for (double t = Math.pow(current.epsilon, 0.25); t > 4 * current.epsilon; t /= 16) {
      Point near = f.apply(current.x.combine(1, t, downhill));
      if (near.isFinite()
          && near.gradient.dotProduct(downhill) >= 0
          && scaledNorm(near) >= 100 * scaledNorm(current)) {
        return true;
      }
    }
    return false;
  }

  private double scaledNorm(Point point) {
    return point.gradient.ebeMultiply(scales()).getNorm();
  }

  private RealVector scales() {
    return new ArrayRealVector(peaks).mapToSelf(peak -> peak > 0 ? peak : 1);
  }

  private LinalgException failure(String advice) {
    return new LinalgException(
        String.format(
            Locale.ROOT,
            "minimize: did not converge in %d iterations; f is %.6g and its gradient has norm %.3g; %s",
            iterations,
            current.value,
            current.gradient.getNorm(),
            advice));
  }

  /** The search from the current point in one direction, for a step that meets Wolfe's tests. */
  private final class Line {
    private final RealVector direction;
    private final double firstSlope;
    private final Map<Double, Double> slopes = new HashMap<>(Map.of(0.0, -1.0));
    private Point best = current;

    Line(RealVector direction) {
      this.direction = direction;
      this.firstSlope = current.gradient.dotProduct(direction);
    }

    Point search() {
      if (!(firstSlope < 0 && Double.isFinite(firstSlope))) {
        return current;
      }
      double near = 0;
      double far = 1;
      while (slopeAt(far) < 0) {
        near = far;
        far *= 4;
      }
      if (slopeAt(far) > 0) {
        double epsilon = current.epsilon;
        double share = slopeAt(near) / (slopeAt(near) - slopeAt(far));
        double guess = near + (far - near) * Math.max(1e-3, Math.min(share, 0.9));
        new BrentSolver(epsilon, epsilon * epsilon, 0)
            .solve(Integer.MAX_VALUE, this::slopeAt, near, far, guess);
      }
      return best;
    }

    /** Zero for a step that will do, negative for a shorter one, and positive for a longer one. */
    private double slopeAt(double length) {
      return slopes.computeIfAbsent(length, this::measure);
    }

    private double measure(double length) {
      Point point = f.apply(current.x.combine(1, length, direction));
      if (point.value == Double.NEGATIVE_INFINITY
          || point.x.isInfinite()
          || Double.isInfinite(length)) {
        throw failure("f falls without bound from there, so it has no minimum");
      }
      if (!point.isFinite()) {
        return 1;
      }
      if (length < 1 && point.x.equals(current.x)) {
        return 0;
      }
      double slope = point.gradient.dotProduct(direction) / -firstSlope;
      // Where rounding hides the fall of the value, the slope alone decides.
      if (point.value > current.value + 1e-4 * length * firstSlope + current.rounding()) {
        return Math.max(1, Math.min(slope, 1e3));
      }
      boolean isFlat = Math.abs(slope) <= FLAT;
      best = isFlat || point.value < best.value ? point : best;
      return isFlat ? 0 : slope;
    }
  }
}
