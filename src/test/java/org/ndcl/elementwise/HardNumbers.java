package org.ndcl.elementwise;

import java.util.Random;
import java.util.stream.DoubleStream;
import org.ndcl.core.DType;

/** Arguments that take every path of the real functions. A seed gives the same on every JDK. */
final class HardNumbers {
  /** Where some formula changes its ways, and the numbers that are nearest a multiple of π/2. */
  private static final double[] EDGES = {
    0,
    Double.MIN_VALUE,
    Double.MIN_NORMAL,
    Float.MIN_VALUE,
    Float.MIN_NORMAL,
    0x1p-400,
    0x1p-60,
    0x1p-54,
    0x1p-50,
    0x1p-30,
    0.34657359027997264,
    Math.sqrt(2) - 1,
    0.5,
    0.5625,
    Math.sqrt(0.5),
    Math.PI / 4,
    1,
    Math.sqrt(2),
    Math.PI / 2,
    2,
    Math.sqrt(2) + 1,
    3,
    Math.PI,
    4,
    6,
    20,
    40,
    29 * Math.PI / 2,
    88.7,
    103,
    128,
    354,
    708,
    709.78,
    745,
    1023,
    1074,
    0x1p16,
    333_333 * Math.PI,
    0x1p21,
    0x1p24,
    0x1p30,
    0x1p50,
    0x1p53,
    0x1p54,
    0x1p400,
    16367173 * 0x1p72,
    6381956970095103L * 0x1p797,
    Float.MAX_VALUE,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NaN
  };

  private static final double[] SPECIALS = {
    0, -0.0, 1, -1, 2, -3, 0.5, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN
  };

  private HardNumbers() {}

  /**
   * The edges and their neighbours, a mixture of all sizes and special values, and at last everyday
   * numbers, among which no lane is rare. All are values of the type, FLOAT32 or FLOAT64.
   */
  static double[] of(DType type, long seed, int count) {
    boolean isSingle = type == DType.FLOAT32;
    Random random = new Random(seed);
    double[] edges =
        DoubleStream.of(EDGES)
            .flatMap(
                x ->
                    isSingle
                        ? DoubleStream.of(Math.nextDown((float) x), x, Math.nextUp((float) x))
                        : DoubleStream.of(Math.nextDown(x), x, Math.nextUp(x)))
            .flatMap(x -> DoubleStream.of(x, -x))
            .toArray();
    double[] numbers = new double[count];
    for (int i = 0; i < count; i++) {
      double x =
          switch (i < 2 * count / 3 ? i % 5 : -1) {
            case 0 -> SPECIALS[random.nextInt(SPECIALS.length)];
            case 1 -> edges[random.nextInt(edges.length)];
            case 2 ->
                isSingle
                    ? Float.intBitsToFloat(random.nextInt())
                    : Double.longBitsToDouble(random.nextLong());
            case 3 -> Math.scalb(2 * random.nextDouble() - 1, random.nextInt(24) - 12);
            default -> 2 * random.nextDouble();
          };
      x = i < edges.length ? edges[i] : x;
      // Arithmetic may change the sign of NaN, so none has one to begin with.
      numbers[i] = Double.isNaN(x) ? Double.NaN : isSingle ? (float) x : x;
    }
    return numbers;
  }
}
