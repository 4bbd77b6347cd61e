package org.ndcl.internal.spectral;

import java.util.Arrays;
import org.apache.commons.math3.complex.Complex;
import org.ndcl.internal.util.Parallel;

/**
 * The equation {@code 1 + sum(z[i]^2 / (d[i] - x)) = 0}, whose roots are the eigenvalues of {@code
 * D + z z'}. For singular values, {@code d[i]} and {@code x} are squared. One root lies between
 * each two poles, and one past the last.
 *
 * <p>A root is held as its offset from the nearer pole, so its distance from every pole has all its
 * digits. The vectors come from the {@code z} for which the computed roots are exact, which makes
 * them orthogonal however close the roots are (Gu and Eisenstat, 1995).
 */
final class SecularEquation {
  /** From here on, every other step halves the doubles that are left, so a search must end. */
  private static final int STEPS_BEFORE_BISECTION = 16;

  /** What a term costs, as the elements of a cheap map. */
  private static final int WORK_PER_TERM = 16;

  private final double[] d;
  private final double[] z;

  /** 1 if the poles and roots are squared, and otherwise 0. */
  private final double squaring;

  private final int count;
  private final int[] origins;
  private final double[] offsets;
  private final double[] exactZ;

  /** The poles ascend, and the problem is scaled to 1 and deflated. */
  SecularEquation(double[] d, double[] z, boolean isSquared) {
    this.d = d;
    this.z = z;
    this.squaring = isSquared ? 1 : 0;
    this.count = d.length;
    this.origins = new int[count];
    this.offsets = new double[count];
    this.exactZ = new double[count];
    inParallel(
        (from, to) -> {
          double[] quotients = new double[count];
          for (int j = (int) from; j < to; j++) {
            Search search = new Search(j, quotients);
            search.run();
            origins[j] = search.origin;
            offsets[j] = search.x;
          }
        });
    inParallel((from, to) -> recomputeZ((int) from, (int) to));
  }

  double root(int j) {
    double pole = d[origins[j]];
    return squaring == 1 ? Math.sqrt(pole * pole + offsets[j]) : pole + offsets[j];
  }

  /** A column for each root, with the poles' rows in the given order. */
  Matrix vectors(int[] order, boolean isLeft) {
    Column[] columns = new Column[count];
    double[] poles = Arrays.stream(order).mapToDouble(i -> d[i]).toArray();
    double[] numerators =
        Arrays.stream(order).mapToDouble(i -> isLeft ? d[i] * exactZ[i] : exactZ[i]).toArray();
    int firstPole = Arrays.stream(order).boxed().toList().indexOf(0);
    inParallel(
        (from, to) -> {
          for (int j = (int) from; j < to; j++) {
            Column vector = new Column(count, false);
            divide(numerators, poles, d[origins[j]], offsets[j], vector.real);
            if (isLeft) {
              vector.real[firstPole] = -1;
            }
            vector.multiply(new Complex(1 / Math.sqrt(vector.realOfDot(vector, 0))));
            columns[j] = vector;
          }
        });
    return new Matrix(count, false, columns);
  }

  private void inParallel(Parallel.Range body) {
    Parallel.forRanges(count, (long) count * count * WORK_PER_TERM, body);
  }

  /**
   * One pole less another, or the same of their squares. It has no branch, to suit vector loops.
   */
  private double gap(double pole, double origin) {
    return (pole - origin) * (squaring * (pole + origin) + (1 - squaring));
  }

  /** Divides each numerator by its pole's distance from a point. */
  private void divide(
      double[] numerators, double[] poles, double origin, double offset, double[] quotients) {
    for (int i = 0; i < quotients.length; i++) {
      quotients[i] = numerators[i] / (gap(poles[i], origin) - offset);
    }
  }

  /** Löwner's formula, for some of the poles. */
  private void recomputeZ(int from, int to) {
    for (int i = from; i < to; i++) {
      exactZ[i] = offsets[i] - gap(d[i], d[origins[i]]);
    }
    for (int j = 0; j < count; j++) {
      multiplyByRatios(j, from, Math.min(j, to));
      multiplyByRatios(j, Math.max(j + 1, from), to);
    }
    for (int i = from; i < to; i++) {
      exactZ[i] = Math.copySign(Math.sqrt(exactZ[i]), z[i]);
    }
  }

  /**
   * Multiplies by each pole's distance from a root, over its distance from that root's own pole.
   */
  private void multiplyByRatios(int j, int from, int to) {
    double pole = d[j];
    double origin = d[origins[j]];
    double offset = offsets[j];
    for (int i = from; i < to; i++) {
      exactZ[i] *= (gap(d[i], origin) - offset) / gap(d[i], pole);
    }
  }

  /**
   * Solves {@code constant - ownWeight / x + weight / (pole - x) = 0}, for the root between 0 and
   * the pole, or else for the other one.
   */
  private static double rootOfTwoPoles(
      double constant, double ownWeight, double weight, double pole, boolean isOutside) {
    double b = constant * pole + ownWeight + weight;
    double difference = constant * pole - ownWeight + weight;
    double radical = Math.sqrt(difference * difference + 4 * ownWeight * weight);
    double half = (b + Math.copySign(radical, b)) / 2;
    return half > 0 == isOutside ? half / constant : ownWeight * pole / half;
  }

  /**
   * Finds one root. Each step solves an equation with two poles, the root's origin and a neighbour,
   * that matches the value and slope of the whole. The slope of the poles behind the origin goes to
   * one or the other, and changes over whenever a step gains little: Li's fixed weight and middle
   * way. Points are offsets from the origin.
   */
  private final class Search {
    private final double[] quotients;
    private final boolean isLast;
    private int origin;
    private int neighbour;
    private double low;
    private double high;
    private double x;
    private double value;
    private double slopeBelow;
    private double slopeAbove;

    Search(int j, double[] quotients) {
      this.quotients = quotients;
      isLast = j == count - 1;
      origin = j;
      neighbour = isLast ? j - 1 : j + 1;
      high = isLast ? 2 * Column.dot(z, z, 0, count) : gap(d[j + 1], d[j]);
      x = high / 2;
    }

    void run() {
      if (count == 1 || evaluate()) {
        return;
      }
      if (!isLast && value < 0) {
        neighbour = origin++;
        x = -x;
        high = 0;
      }
      double next = estimate(0, z[neighbour] * z[neighbour]);
      boolean isMiddleWay = false;
      for (int step = 0; moveTo(next, step); step++) {
        double previous = Math.abs(value);
        if (evaluate()) {
          return;
        }
        isMiddleWay ^= step > 0 && Math.abs(value) > previous / 10;
        double behind = neighbour > origin ? slopeBelow : slopeAbove;
        double ahead = neighbour > origin ? slopeAbove : slopeBelow;
        double distance = gap(d[neighbour], d[origin]) - x;
        next =
            isMiddleWay
                ? estimate(x * x * behind, distance * distance * ahead)
                : estimate(0, distance * distance * (ahead + behind));
      }
    }

    /** Returns whether the value at x is zero, within its rounding error. */
    private boolean evaluate() {
      divide(z, d, d[origin], x, quotients);
      double below = Column.dot(z, quotients, 0, origin);
      double above = Column.dot(z, quotients, origin + 1, count);
      double own = z[origin] * quotients[origin];
      slopeBelow = Column.dot(quotients, quotients, 0, origin);
      slopeAbove = Column.dot(quotients, quotients, origin + 1, count);
      value = 1 + below + above + own;
      double magnitude = 1 - below + above + Math.abs(own);
      return Math.abs(value) <= (2 + Math.sqrt(count) / 2) * Deflation.EPSILON * magnitude;
    }

    /** The root of two poles with these weights, where the origin's comes on top of its own. */
    private double estimate(double extraWeight, double weight) {
      double pole = gap(d[neighbour], d[origin]);
      double ownWeight = z[origin] * z[origin] + extraWeight;
      double constant = value + ownWeight / x - weight / (pole - x);
      return rootOfTwoPoles(constant, ownWeight, weight, pole, isLast);
    }

    /** Narrows the bracket, and moves to a point inside it. Returns false if there is none. */
    private boolean moveTo(double estimate, int step) {
      low = value < 0 ? x : low;
      high = value < 0 ? high : x;
      double next = estimate > low && estimate < high ? estimate : (low + high) / 2;
      if (step >= STEPS_BEFORE_BISECTION && step % 2 == 0) {
        long bits =
            Double.doubleToLongBits(Math.abs(low)) + Double.doubleToLongBits(Math.abs(high));
        next = Math.copySign(Double.longBitsToDouble(bits >>> 1), x);
      }
      if (next == low || next == high) {
        return false;
      }
      x = next;
      return true;
    }
  }
}
