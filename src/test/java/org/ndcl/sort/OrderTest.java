package org.ndcl.sort;

import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.ndcl.Autodiff;
import org.ndcl.Device;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.QuantileMethod;
import org.ndcl.core.Shape;
import org.ndcl.core.SortDirection;
import org.ndcl.support.RecordedCalls;
import org.ndcl.support.Samples;

class OrderTest {
  private static final Device JVM = Device.of("jvm");

  @TestFactory
  @Tag("sweep")
  @Tag("full-opencl")
  Stream<DynamicTest> matchesNumPy() {
    return RecordedCalls.replay("order");
  }

  @Test
  @Tag("host")
  void selectsAsASortDoesInEveryOrder() {
    assertSelectsInEveryOrder(DType.FLOAT32, Shape.of(300, 5));
    assertSelectsInEveryOrder(DType.UINT64, Shape.of(7, 2501));
    for (NdArray x : orders(Shape.of(1, 66_001), DType.FLOAT32).subList(0, 4)) {
      assertSelects(x, 30_000);
    }
  }

  @Test
  @Tag("host")
  void partitionsManyRowsOfEachShortLength() {
    for (int length = 1; length <= 33; length++) {
      NdArray x = random(Shape.of(70, length)).multiply(9).astype(DType.INT32);
      NdArray sorted = Nd.sort(x);
      for (int k = 0; k < length; k++) {
        assertThat(Nd.partition(x, k).get(":, " + k)).isEqualTo(sorted.get(":, " + k));
      }
    }
  }

  /** An array of fractions is always read from a sort. */
  @Test
  @Tag("host")
  void readsOneQuantileOfLongRowsAsFromASort() {
    for (long length : new long[] {1024, 1025}) {
      List<NdArray> all = orders(Shape.of(4, length), DType.FLOAT64);
      for (NdArray x : List.of(all.get(0), all.get(1), all.get(4), all.get(5).astype(DType.INT8))) {
        assertThat(x.median(1)).isEqualTo(x.quantile(new double[] {0.5}, 1).get(0));
        for (QuantileMethod method : QuantileMethod.values()) {
          for (double q : new double[] {0, 0.5, 0.9995, 1}) {
            assertThat(x.quantile(q, Axes.of(1), method))
                .isEqualTo(x.quantile(new double[] {q}, Axes.of(1), method).get(0));
          }
        }
      }
    }
  }

  @Test
  @Tag("host")
  void givesAMediansGradientToTheElementsThatASortWould() {
    NdArray ties = random(Shape.of(4096)).round();
    assertThat(Autodiff.grad(x -> x.median(), ties))
        .isEqualTo(Autodiff.grad(x -> Nd.sort(x).get("2047:2049").mean(), ties));
  }

  @Test
  @Tag("host")
  @Tag("full")
  void selectsAsASortDoesInEveryDtypeAndShape() {
    for (DType dtype : List.of(DType.FLOAT32, DType.FLOAT64, DType.INT32, DType.UINT64)) {
      for (Shape shape : List.of(Shape.of(300, 5), Shape.of(7, 2501), Shape.of(1, 140_001))) {
        assertSelectsInEveryOrder(dtype, shape);
      }
    }
  }

  @Test
  @Tag("host")
  @Tag("full")
  void selectsFromManyLongRows() {
    long rows = 2L * Runtime.getRuntime().availableProcessors();
    assertSelects(orders(Shape.of(rows, 66_000), DType.FLOAT32).get(0), 2000);
  }

  @Test
  @Tag("schedules")
  @Tag("full-opencl")
  void kernelsSelectAsASortDoes() {
    for (NdArray x : orders(Shape.of(2, 300), DType.FLOAT32).subList(0, 3)) {
      assertSelects(x, 1, 290);
    }
    assertSelects(orders(Shape.of(2, 300), DType.INT64).get(0), 100);
    assertSelects(orders(Shape.of(40, 9), DType.FLOAT32).get(0), 4);
    assertTop(orders(Shape.of(1, 16_411), DType.FLOAT32).get(0), SortDirection.DESCENDING, 5);
  }

  @Test
  @Tag("schedules")
  void findsRunningExtremesAlongAndAcrossMemory() {
    assertRunningMaxima(Shape.of(3, 700));
  }

  @Test
  @Tag("schedules")
  @Tag("large")
  @Tag("full")
  void carriesRunningExtremesBetweenSegments() {
    assertRunningMaxima(Shape.of(2, 200_000));
  }

  private static void assertRunningMaxima(Shape shape) {
    NdArray trend = Nd.linspace(-30, 30, shape.get(1), DType.FLOAT32, JVM);
    NdArray x = random(shape).astype(DType.FLOAT32).add(trend);
    float[][] rows = x.to(float[][].class);
    for (float[] row : rows) {
      for (int i = 1; i < row.length; i++) {
        row[i] = Math.max(row[i - 1], row[i]);
      }
    }
    NdArray expected = Nd.asarray(rows, JVM);
    NdArray onDevice = x.toDevice(Device.defaultDevice());
    assertThat(Nd.cumulativeMax(onDevice, 1).toDevice(JVM)).isEqualTo(expected);
    assertThat(Nd.cumulativeMax(onDevice.transpose(), 0).toDevice(JVM))
        .isEqualTo(expected.transpose());
  }

  /** Random with special values, few values, constant, rising, falling, and periodic. */
  private static List<NdArray> orders(Shape shape, DType dtype) {
    NdArray random = random(shape).multiply(1e5);
    NdArray special = random.copy();
    double[] values = {Double.NaN, -0.0, 0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY};
    for (int i = 0; i < values.length; i++) {
      special.get(":, " + i + "::97").assign(values[i]);
    }
    NdArray rising = Samples.counting(shape, DType.FLOAT64, JVM);
    return Stream.of(
            special,
            random.divide(1e5).round(),
            Nd.onesLike(random),
            rising,
            rising.flip(),
            rising.remainder(64))
        .map(x -> (dtype == DType.UINT64 ? x.astype(DType.INT64) : x).astype(dtype))
        .toList();
  }

  private static NdArray random(Shape shape) {
    try (Device.Use use = JVM.use()) {
      return Generator.of(shape.size()).standardNormal(shape);
    }
  }

  private static void assertSelectsInEveryOrder(DType dtype, Shape shape) {
    for (NdArray x : orders(shape, dtype)) {
      assertSelects(x, 1, 3, shape.get(1) / 2, shape.get(1));
    }
  }

  private static void assertSelects(NdArray x, long... counts) {
    assertTop(x, SortDirection.DESCENDING, counts);
    assertTop(x, SortDirection.ASCENDING, counts);
    try (Scope scope = Nd.scope()) {
      NdArray sorted = Nd.sort(x);
      NdArray onDevice = x.toDevice(Device.defaultDevice());
      for (long k : counts) {
        NdArray pivots = sorted.get(":, " + (k - 1) + ":" + k);
        NdArray isEqual = x.equal(pivots).logicalOr(x.isnan().logicalAnd(pivots.isnan()));
        NdArray isBefore = x.less(pivots).logicalOr(pivots.isnan());
        NdArray order = Nd.argsort(Nd.where(isEqual, 1, Nd.where(isBefore, 0, 2)));
        assertThat(Nd.argpartition(onDevice, k - 1).toDevice(JVM)).isEqualTo(order);
        assertThat(Nd.partition(onDevice, k - 1).toDevice(JVM))
            .isEqualTo(Nd.takeAlongAxis(x, order, 1));
      }
    }
  }

  private static void assertTop(NdArray x, SortDirection direction, long... counts) {
    try (Scope scope = Nd.scope()) {
      NdArray order = Nd.argsort(x, direction);
      for (long k : counts) {
        Nd.TopK top = Nd.topK(x.toDevice(Device.defaultDevice()), k, 1, direction);
        NdArray first = order.get(":, :" + k);
        assertThat(top.indices().toDevice(JVM)).as("k = %d", k).isEqualTo(first);
        assertThat(top.values().toDevice(JVM)).isEqualTo(Nd.takeAlongAxis(x, first, 1));
      }
    }
  }
}
