package org.ndcl.benchmarks;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DTypeKind;

/** How far one element of a result may be from the reference. */
@FunctionalInterface
interface Tolerance {
  /** For work that only moves values, or rounds each step as IEEE 754 prescribes. */
  Tolerance EXACT = (inputs, index, actual, expected) -> Double.compare(actual, expected) == 0;

  /** Takes the row's inputs, and the position of the element in the result. */
  boolean accepts(NdArray[] inputs, int index, double actual, double expected);

  /** The numbers that stand for a result. */
  default double[] compared(NdArray result) {
    boolean isComplex = Nd.isdtype(result.dtype(), DTypeKind.COMPLEX_FLOATING);
    return (isComplex ? Nd.stack(result.real(), result.imag()) : result).toDoubleArray();
  }

  /** A relative difference of so many times FLOAT32's epsilon, which is at least one ulp. */
  static Tolerance epsilons(int count) {
    return relative(count * (double) Math.ulp(1f));
  }

  static Tolerance relative(double share) {
    return (inputs, index, actual, expected) ->
        Math.abs(actual - expected) <= share * Math.abs(expected);
  }

  static Tolerance within(double distance) {
    return (inputs, index, actual, expected) -> Math.abs(actual - expected) <= distance;
  }

  /** For random numbers, which each library draws from a generator of its own. */
  static Tolerance percentilesWithin(double distance) {
    return new Tolerance() {
      @Override
      public boolean accepts(NdArray[] inputs, int index, double actual, double expected) {
        return Math.abs(actual - expected) <= distance;
      }

      @Override
      public double[] compared(NdArray result) {
        double[] sorted = result.toDoubleArray();
        Arrays.sort(sorted);
        return IntStream.range(1, 100).mapToDouble(p -> sorted[sorted.length / 100 * p]).toArray();
      }
    };
  }

  /**
   * Accepts another centroid than the reference's only if rounding could have decided between the
   * two: a sum of n squares is off by up to about n/2 epsilons, in either direction.
   */
  static Tolerance nearTies(int features) {
    Tolerance rounding = epsilons(features + 2);
    return (inputs, point, actual, expected) ->
        actual == expected
            || rounding.accepts(
                inputs,
                point,
                squaredDistance(inputs[0].get(point), inputs[1].get((long) actual)),
                squaredDistance(inputs[0].get(point), inputs[1].get((long) expected)));
  }

  private static double squaredDistance(NdArray point, NdArray centroid) {
    double sum = 0;
    for (long i = 0; i < point.size(); i++) {
      double gap = point.getDouble(i) - centroid.getDouble(i);
      sum += gap * gap;
    }
    return sum;
  }
}
