package org.ndcl.reduce;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Initial;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.support.Factors;
import org.ndcl.support.Sweep;

/** Scans along the middle of three axes, at sizes that reach every way of sharing out the work. */
class ScanKernelsTest {
  @ParameterizedTest
  @Tag("schedules")
  @CsvSource({"90,3,1", "7,19,1", "3,70,1", "2,2100,1", "3,21,3", "1,600,3", "1,70,37"})
  void sumsSmallArrays(int outer, int length, int inner) {
    checkSums(outer, length, inner, Initial.INCLUDED);
  }

  @ParameterizedTest
  @Tag("schedules")
  @Tag("large")
  @CsvSource({
    "1,2200003,1,EXCLUDED",
    "3,140001,1,INCLUDED",
    "70001,3,1,EXCLUDED",
    "600,2101,1,EXCLUDED",
    "2,70001,2,INCLUDED",
    "2,4001,37,EXCLUDED",
    "1,530,4099,EXCLUDED",
    "2000,9,33,INCLUDED"
  })
  void sumsLargeArrays(int outer, int length, int inner, Initial initial) {
    checkSums(outer, length, inner, initial);
  }

  @ParameterizedTest
  @Tag("schedules")
  @Tag("large")
  @CsvSource({"2500000,1", "5000,1", "150000,3", "9000,37"})
  void sumsNeverFallAndIgnoreZeros(int length, int inner) {
    Random random = new Random(length);
    float[] values = new float[length * inner];
    for (int i = 0; i < values.length; i++) {
      // Tiny terms are those that a reordered sum would take a step back on.
      values[i] = random.nextBoolean() ? 0 : Math.scalb(random.nextFloat(), -random.nextInt(30));
    }
    try (Scope scope = Nd.scope()) {
      float[] sums = Nd.cumulativeSum(Nd.asarray(values).reshape(length, inner), 0).toFloatArray();
      IntStream faults =
          IntStream.range(inner, sums.length)
              .filter(i -> values[i] == 0 ? sums[i] != sums[i - inner] : sums[i] < sums[i - inner]);
      assertThat(faults.findFirst()).isEmpty();
    }
  }

  @Test
  @Tag("large")
  void longSumsAreAsAccurateAsSequentialOnes() {
    float[] values = new float[1 << 20];
    Arrays.fill(values, 0.1f);
    try (Scope scope = Nd.scope()) {
      float[] sums = Nd.cumulativeSum(Nd.asarray(values)).toFloatArray();
      float sequential = 0;
      double error = 0;
      double sequentialError = 0;
      for (int i = 0; i < values.length; i++) {
        double exact = (i + 1.0) * values[0];
        sequential += values[i];
        error = Math.max(error, Math.abs(sums[i] - exact));
        sequentialError = Math.max(sequentialError, Math.abs(sequential - exact));
      }
      assertThat(error).isLessThanOrEqualTo(sequentialError);
    }
  }

  @ParameterizedTest
  @Tag("schedules")
  @CsvSource({"2100,1", "70,17"})
  void negativeZerosStayNegative(int length, int inner) {
    float[] zeros = new float[length * inner];
    Arrays.fill(zeros, -0.0f);
    try (Scope scope = Nd.scope()) {
      float[] sums = Nd.cumulativeSum(Nd.asarray(zeros).reshape(length, inner), 0).toFloatArray();
      assertThat(Arrays.mismatch(sums, zeros)).isEqualTo(-1);
    }
  }

  @ParameterizedTest
  @CsvSource({"2100,1", "70,9"})
  void productsStayInRangeWhereSequentialOnesDo(int length, int inner) {
    double[] cycle = {1e-300, 1e300, 1e300, 1e-300, 1e-300, 1e300};
    double[] swinging = new double[length * inner];
    Arrays.setAll(swinging, i -> cycle[i / inner % cycle.length]);
    double[] afterZero = new double[length * inner];
    Arrays.fill(afterZero, inner, afterZero.length, 1e300);
    for (double[] values : new double[][] {swinging, afterZero}) {
      try (Scope scope = Nd.scope()) {
        NdArray products = Nd.cumulativeProd(Nd.asarray(values).reshape(length, inner), 0);
        assertSame(products, naive(values, length, inner, (a, b) -> a * b));
      }
    }
  }

  @ParameterizedTest
  @Tag("schedules")
  @CsvSource({"1,4200,1", "2,70,31"})
  void smallProductsLeaveTheRangeWhereSequentialOnesDo(int outer, int length, int inner) {
    checkProducts(outer, length, inner, DType.FLOAT64);
  }

  @ParameterizedTest
  @Tag("schedules")
  @Tag("large")
  @CsvSource({"1,1100003,1", "40,33000,1", "3,1025,37", "70000,33,1"})
  void largeProductsLeaveTheRangeWhereSequentialOnesDo(int outer, int length, int inner) {
    checkProducts(outer, length, inner, DType.FLOAT64);
  }

  @ParameterizedTest
  @Tag("schedules")
  @Tag("large")
  @Tag("full-opencl")
  @CsvSource({"FLOAT16", "FLOAT32", "COMPLEX64", "COMPLEX128"})
  void productsOfEachTypeLeaveTheRangeWhereSequentialOnesDo(DType type) {
    checkProducts(30, 2100, 2, type);
  }

  /** Equal blocks of factors would all round the same way, and their errors would add up. */
  @ParameterizedTest
  @Tag("schedules")
  @Tag("large")
  @Tag("full-opencl")
  @CsvSource({"FLOAT32,1.00003,0", "COMPLEX64,0.6,0.8"})
  void longProductsAreAsAccurateAsSequentialOnes(DType type, float real, float imag) {
    try (Scope scope = Nd.scope()) {
      NdArray x =
          Nd.full(Shape.of(500_000), new Complex(real, imag), Device.of("jvm")).astype(type);
      NdArray exact = Nd.cumulativeProd(x.astype(DType.COMPLEX128));
      NdArray products = Nd.cumulativeProd(x.toDevice(Device.defaultDevice())).toDevice("jvm");
      assertThat(products.divide(exact).subtract(1).abs().max().getDouble())
          .isLessThanOrEqualTo(
              Nd.cumulativeProd(x).divide(exact).subtract(1).abs().max().getDouble());
    }
  }

  private static void checkProducts(int outer, int length, int inner, DType type) {
    try (Scope scope = Nd.scope()) {
      NdArray lines = Factors.swinging(outer * inner, length, type).reshape(outer, inner, length);
      NdArray x = Nd.moveaxis(lines, 2, 1).astype(type, Order.C);
      NdArray onDevice = x.toDevice(Device.defaultDevice());
      Factors.assertSame(
          Nd.cumulativeProd(onDevice, Axes.of(1), Initial.INCLUDED),
          Nd.cumulativeProd(x, Axes.of(1), Initial.INCLUDED));
    }
  }

  static List<DType> sweptTypes() {
    return Sweep.isWhole() ? List.of(DType.values()) : List.of(DType.COMPLEX64);
  }

  /** Signs and zeros, whose totals every type holds exactly or wraps as a conversion would. */
  @ParameterizedTest
  @Tag("sweep")
  @MethodSource("sweptTypes")
  void scansEveryTypeInVectorsAndTiles(DType type) {
    int length = 41;
    double[] values = new Random(1).doubles(length * 19).map(u -> u < 0.5 ? -1 : 1).toArray();
    Arrays.fill(values, 0, 3, 0);
    try (Scope scope = Nd.scope()) {
      for (int inner : new int[] {1, 19}) {
        double[] signs =
            type == DType.BOOL ? Arrays.stream(values).map(Math::abs).toArray() : values;
        NdArray x = inType(signs, type).reshape(-1, length, inner);
        assertSame(
            Nd.cumulativeSum(x, Axes.of(1), type),
            inType(naive(signs, length, inner, Double::sum), type));
        assertSame(
            Nd.cumulativeProd(x, Axes.of(1), type),
            inType(naive(signs, length, inner, (a, b) -> a * b), type));
      }
    }
  }

  private static NdArray inType(double[] integers, DType type) {
    return Nd.asarray(Arrays.stream(integers).mapToLong(each -> (long) each).toArray())
        .astype(type);
  }

  private static void checkSums(int outer, int length, int inner, Initial initial) {
    int[] values = new Random(length).ints((long) outer * length * inner).toArray();
    double[] sums =
        naive(Arrays.stream(values).asDoubleStream().toArray(), length, inner, Double::sum);
    int gap = initial == Initial.INCLUDED ? inner : 0;
    long[] expected = new long[sums.length + outer * gap];
    for (int i = 0; i < sums.length; i++) {
      expected[i + (i / (length * inner) + 1) * gap] = (long) sums[i];
    }
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.asarray(values).reshape(outer, length, inner);
      long[] actual = Nd.cumulativeSum(x, Axes.of(1), initial).toLongArray();
      assertThat(Arrays.mismatch(actual, expected)).isEqualTo(-1);
    }
  }

  private static double[] naive(
      double[] values, int length, int inner, DoubleBinaryOperator operation) {
    double[] totals = values.clone();
    for (int i = 0; i < totals.length; i++) {
      if (i / inner % length > 0) {
        totals[i] = operation.applyAsDouble(totals[i - inner], totals[i]);
      }
    }
    return totals;
  }

  private static void assertSame(NdArray actual, double[] expected) {
    assertThat(Arrays.mismatch(actual.toDoubleArray(), expected)).isEqualTo(-1);
  }

  private static void assertSame(NdArray actual, NdArray expected) {
    assertThat(actual.reshape(-1).equal(expected).all().toBooleanArray()).containsExactly(true);
  }
}
