package org.ndcl.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT64;

import java.util.Arrays;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.Selection;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.support.Factors;

/**
 * Updates of which one element takes most. The values round nowhere, so each device must match the
 * loops of {@code jvm}, which take them in order.
 */
@Tag("schedules")
class ScatterKernelsTest {
  private static final Device JVM = Device.of("jvm");

  private final Random random = new Random(1);
  private final Scope scope = Nd.scope();

  @AfterEach
  void release() {
    scope.close();
  }

  @Test
  void addsToCrowdedElements() {
    checkVector("add", FLOAT32, FLOAT32, 1900, 200);
  }

  @Test
  @Tag("large")
  @Tag("full-opencl")
  void updatesCrowdedElementsFromManyWorkGroups() {
    for (int size : new int[] {1, 256, 70_001}) {
      checkVector("add", FLOAT32, FLOAT32, 300_001, size);
      checkVector("set", FLOAT32, FLOAT32, 140_001, size);
      checkVector("add", INT64, INT64, 300_001, size);
    }
  }

  @Test
  void integerSumsCarryPast32Bits() {
    NdArray x = Nd.full(Shape.of(3000), (1L << 32) - 2, JVM);
    NdArray indices = crowded(4200, 3000);
    check(x, indices, Nd.asarray(1L, JVM), Selection::add);
    check(x, indices, Nd.asarray(random.longs(4200).toArray(), JVM), Selection::subtract);
  }

  @Test
  void productsLeaveTheRangeWhereSequentialOnesDo() {
    checkProducts("multiply", FLOAT64, FLOAT64, 150);
  }

  @ParameterizedTest
  @Tag("large")
  @Tag("full-opencl")
  @CsvSource({
    "multiply,FLOAT64,FLOAT64",
    "multiply,FLOAT16,FLOAT16",
    "multiply,FLOAT32,FLOAT64",
    "multiply,COMPLEX64,COMPLEX64",
    "divide,FLOAT32,FLOAT32",
    "divide,COMPLEX128,COMPLEX128"
  })
  void longProductsLeaveTheRangeWhereSequentialOnesDo(String update, DType type, DType valueType) {
    checkProducts(update, type, valueType, 5000);
  }

  @ParameterizedTest
  @Tag("large")
  @Tag("full-opencl")
  @CsvSource({
    "add,BOOL,BOOL",
    "add,UINT8,UINT8",
    "add,FLOAT16,FLOAT16",
    "subtract,INT32,INT64",
    "subtract,COMPLEX64,COMPLEX128",
    "multiply,INT16,INT32",
    "minimum,INT8,INT64",
    "maximum,UINT8,UINT16",
    "maximum,FLOAT32,FLOAT64",
    "minimum,COMPLEX64,COMPLEX64"
  })
  void updatesCrowdedElementsOfEachKind(String update, DType type, DType valueType) {
    checkVector(update, type, valueType, 40_001, 300);
  }

  @Test
  void aSumStaysFiniteIfItDoesInOrder() {
    float[] values = new float[300];
    // Every block starts at the element's lowest, and rises by more than the range.
    float[] cycle = {0x1.8p127f, 0x1.8p127f, -0x1.8p127f, -0x1.8p127f};
    for (int i = 0; i < values.length; i++) {
      values[i] = cycle[i % 4];
    }
    NdArray x = Nd.asarray(new float[] {-0x1.8p127f}, JVM);
    check(x, Nd.zeros(300, INT64, JVM), Nd.asarray(values, JVM), Selection::add);
  }

  @Test
  void aSumStaysInfiniteIfItDoesInOrder() {
    NdArray x = Nd.asarray(new float[] {Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY, 0}, JVM);
    NdArray values = Nd.full(Shape.of(3 * 9000), 0x1p127f, JVM);
    check(x, Nd.arange(3 * 9000L, JVM).remainder(3), values, Selection::add);
  }

  @ParameterizedTest
  @Tag("large")
  @Tag("full-opencl")
  @CsvSource({"add,...", "add,':1, :, :'", "add,':, :, :1'", "add,':, :1, :'", "set,..."})
  void updatesSlicesOfAView(String update, String broadcast) {
    NdArray x = integers(3 * 40 * 5, 100, FLOAT32).reshape(3, 40, 5);
    NdArray indices = crowded(9000, 20);
    NdArray values = integers(3 * 9000 * 5, 100, FLOAT32).reshape(3, 9000, 5).get(broadcast);
    Device device = Device.defaultDevice();
    NdArray got = x.toDevice(device).copy();
    named(update)
        .accept(got.get(":, ::-2").at(":", indices.toDevice(device)), values.toDevice(device));
    named(update).accept(x.get(":, ::-2").at(":", indices), values);
    Factors.assertSame(got, x);
  }

  @Test
  @Tag("large")
  @Tag("full-opencl")
  void weightsRoundTheSameInEachRunAndNoWorseThanInOrder() {
    double[] weights = random.doubles(300_000, -0.1, 1.1).toArray();
    NdArray onJvm = Nd.asarray(weights, JVM);
    NdArray x = Nd.asarray(weights);
    double[] totals = Nd.histogram(x, 1, 0, 1, x).hist().toDoubleArray();
    assertThat(Nd.histogram(x, 1, 0, 1, x).hist().toDoubleArray()).isEqualTo(totals);
    // A stream's sum is compensated.
    double exact = Arrays.stream(weights).filter(w -> w >= 0 && w <= 1).sum();
    assertThat(Math.abs(totals[0] - exact))
        .isLessThanOrEqualTo(
            Math.abs(Nd.histogram(onJvm, 1, 0, 1, onJvm).hist().getDouble(0) - exact));
  }

  @Test
  void fewerThan32UpdatesOfAnElementRoundInOrder() {
    NdArray indices = Nd.asarray(LongStream.range(0, 31 * 12).map(i -> i % 12).toArray(), JVM);
    NdArray values = Nd.asarray(random.doubles(indices.size()).toArray(), JVM).astype(FLOAT32);
    check(Nd.ones(12, FLOAT32, JVM), indices, values, Selection::add);
  }

  private void checkVector(String update, DType type, DType valueType, int count, int size) {
    // Sums of halves stay small, and extremes wrap now and then.
    int bound = update.endsWith("mum") ? 270 : type == DType.FLOAT16 ? 1 : 50;
    NdArray values = integers(count, bound, INT64);
    if (update.equals("multiply")) {
      values = values.multiply(2).add(1);
    } else if (update.endsWith("mum")) {
      values = Nd.where(integers(count, 20, INT64).equal(0), values, values.abs().floorDivide(3));
      values = valueType == DType.UINT16 ? values.abs() : values;
    }
    NdArray x = integers(size, 9, type);
    check(x, crowded(count, size), values.astype(valueType), named(update));
  }

  /** Each element takes one row of factors, in turns with the others. */
  private void checkProducts(String update, DType type, DType valueType, int length) {
    NdArray values = Factors.swinging(5, length, type).transpose().reshape(-1).astype(valueType);
    NdArray indices = Nd.arange(5L * length, JVM).remainder(5);
    // The first of these ends before any product leaves the range.
    for (String part : new String[] {":" + 5 * (length / 2), ":"}) {
      check(Nd.ones(5, type, JVM), indices.get(part), values.get(part), named(update));
    }
  }

  /** The target is a reversed view, so that its starts are negative. */
  private static void check(
      NdArray x, NdArray indices, NdArray values, BiConsumer<Selection, NdArray> update) {
    Device device = Device.defaultDevice();
    NdArray got = x.copy().toDevice(device);
    NdArray expected = x.copy();
    update.accept(got.get("::-1").at(indices.toDevice(device)), values.toDevice(device));
    update.accept(expected.get("::-1").at(indices), values);
    Factors.assertSame(got, expected);
  }

  private static BiConsumer<Selection, NdArray> named(String update) {
    return switch (update) {
      case "set" -> Selection::set;
      case "add" -> Selection::add;
      case "subtract" -> Selection::subtract;
      case "multiply" -> Selection::multiply;
      case "divide" -> Selection::divide;
      case "minimum" -> Selection::minimum;
      case "maximum" -> Selection::maximum;
      default -> throw new AssertionError(update);
    };
  }

  /** Half are the middle index, a quarter are among the first 9, and the rest are any. */
  private NdArray crowded(int count, int size) {
    long[] indices = new long[count];
    Arrays.setAll(
        indices,
        i ->
            random.nextBoolean()
                ? size / 2
                : random.nextInt(random.nextBoolean() ? Math.min(9, size) : size));
    return Nd.asarray(indices, JVM);
  }

  private NdArray integers(int count, int bound, DType type) {
    return Nd.asarray(random.longs(count, -bound, bound + 1).toArray(), JVM).astype(type);
  }
}
