package org.ndcl.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.core.Sampling.WITHOUT_REPLACEMENT;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.core.Index;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.support.Fixtures;

/** Holds the streams to {@code make_random_fixtures.py}, which shares no code with the library. */
class GeneratorStreamsTest {
  private static final long SEED = -0x123456789ABCDEFL;
  private static final Shape SHAPE = Shape.of(37);
  private static final Map<String, String> ROWS =
      Fixtures.rows("random.txt").stream().collect(Collectors.toMap(row -> row[0], row -> row[1]));

  /** How far the documentation lets normals and exponentials be from their exact values. */
  private static final int ULPS = 8;

  /** Several work-groups, and a last vector that is partly filled. */
  private static final Shape MANY =
      Shape.of(Device.defaultDevice().type() == DeviceType.GPU ? 4201 : 300_001);

  @Test
  @Tag("schedules")
  void integersArePinned() {
    assertIntegers("dice", rng().integers(1, 7, SHAPE));
    assertIntegers("half rejected", rng().integers(-(1L << 30), (1L << 30) + 1, SHAPE));
    assertIntegers("widest of 32 bits", rng().integers(0, (1L << 32) - 1, SHAPE));
    assertIntegers("narrowest of 64 bits", rng().integers(0, 1L << 32, SHAPE));
    assertIntegers("half rejected of 64 bits", rng().integers(-(1L << 62), (1L << 62) + 1, SHAPE));
    assertIntegers("widest", rng().integers(Long.MIN_VALUE, Long.MAX_VALUE, SHAPE));
    assertIntegers("dice", rng().integers(1, 7, SHAPE, INT8));
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT16", "FLOAT32", "FLOAT64"})
  void uniformsArePinned(DType type) {
    assertThat(values(rng().random(SHAPE, type))).isEqualTo(reals("random " + type));
    assertThat(values(rng().uniform(-0.3, 12.7, SHAPE, type))).isEqualTo(reals("uniform " + type));
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT32", "FLOAT64"})
  @Tag("schedules")
  void normalsAndExponentialsArePinned(DType type) {
    assertClose(rng().standardNormal(SHAPE, type), reals("normal " + type));
    assertClose(rng().standardExponential(SHAPE, type), reals("exponential " + type));
  }

  @Test
  void callsAndChildrenAreCountedApart() {
    Generator rng = rng();
    rng.integers(0, 5, Shape.of(100));
    List<Generator> children = rng.spawn(2);
    rng.random(Shape.of(0));
    assertIntegers("third call", rng.integers(0, 1000, SHAPE));
    assertIntegers("third child", rng.spawn(1).get(0).integers(0, 1000, SHAPE));
    assertIntegers("grandchild", children.get(0).spawn(2).get(1).integers(0, 1000, SHAPE));
  }

  @Test
  @Tag("full-opencl")
  void permutationsAndSamplesArePinned() {
    assertIntegers("permutation", rng().permutation(SHAPE.size()));
    assertIntegers("9 of 35", rng().choice(35, Shape.of(9), WITHOUT_REPLACEMENT));
    assertIntegers("9 of 36", rng().choice(36, Shape.of(9), WITHOUT_REPLACEMENT));
    assertIntegers("9 of 2^60", rng().choice(1L << 60, Shape.of(9), WITHOUT_REPLACEMENT));
    assertIntegers("third call", afterTwoCalls().choice(1000, SHAPE));
    NdArray p = Nd.asarray(new double[] {0, 0.125, 0.3, 0, 0.075, 0.25, 0.25, -0.0});
    assertIntegers("weighted", rng().choice(8, SHAPE, p));
    assertIntegers("weighted distinct", rng().choice(8, Shape.of(5), WITHOUT_REPLACEMENT, p));
  }

  @Test
  @Tag("full-opencl")
  void shapeAndMemoryOrderChangeNoElement() {
    NdArray fortran = rng().random(Shape.of(5, 7), Order.F);
    assertThat(fortran.isContiguous(Order.F)).isTrue();
    assertThat(values(fortran)).isEqualTo(Arrays.copyOf(reals("random FLOAT64"), 35));
    assertThat(rng().random(Shape.of()).getDouble()).isEqualTo(reals("random FLOAT64")[0]);
    assertThat(rng().standardNormal(Shape.of(1)).getDouble(0))
        .isEqualTo(rng().standardNormal(SHAPE).getDouble(0));
  }

  @Test
  void parametersShiftAndScaleTheStandardNumbers() {
    double[] normals = values(rng().standardNormal(SHAPE));
    assertThat(values(rng().normal(-3, 0.7, SHAPE)))
        .isEqualTo(Arrays.stream(normals).map(z -> -3 + 0.7 * z).toArray());
    assertThat(values(rng().normal(2, 0, SHAPE))).containsOnly(2);
    double[] waits = values(rng().standardExponential(SHAPE, FLOAT32));
    assertThat(values(rng().exponential(0.7, SHAPE, FLOAT32)))
        .isEqualTo(Arrays.stream(waits).map(wait -> 0.7f * (float) wait).toArray());
    assertThat(values(rng().standardNormal(SHAPE, FLOAT16)))
        .isEqualTo(values(rng().standardNormal(SHAPE, FLOAT32).astype(FLOAT16)));
  }

  @Test
  @Tag("opencl")
  @Tag("schedules")
  void kernelsAgreeWithJavaLoops() {
    for (long high : new long[] {3L << 30, 3L << 61}) {
      assertSame(device -> rng().integers(0, high, MANY, device));
    }
    assertSame(device -> rng().uniform(1, 3, MANY, FLOAT32, device));
    assertSame(device -> rng().normal(-3, 0.7, MANY, device));
    assertSame(device -> rng().exponential(0.7, MANY, device));
    assertSame(device -> rng().standardNormal(MANY, FLOAT32, device));
    assertSame(device -> rng().standardExponential(MANY, FLOAT32, device));
  }

  @Test
  @Tag("large")
  void threadsThatShareAGeneratorGetEachCallOnce() {
    Generator shared = rng();
    Generator alone = rng();
    Function<Generator, Long> draw = rng -> rng.integers(0, 1L << 62, Shape.of()).getLong();
    assertThat(IntStream.range(0, 400).parallel().mapToObj(i -> draw.apply(shared)).toList())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 400).mapToObj(i -> draw.apply(alone)).toList());
  }

  @Test
  @Tag("large")
  @Tag("full")
  void elementsPastTwoToTheThirtySecondArePinned() {
    try (Scope scope = Nd.scope()) {
      long far = 1L << 32;
      NdArray x = rng().integers(1, 7, Shape.of(far + SHAPE.size()), INT8);
      assertIntegers("dice", x.get(Index.to(SHAPE.size())));
      assertIntegers("dice from 2^32", x.get(Index.from(far)));
    }
  }

  private static Generator rng() {
    return Generator.of(SEED);
  }

  private static Generator afterTwoCalls() {
    Generator rng = rng();
    rng.permutation(0);
    rng.choice(3, Shape.of(0));
    return rng;
  }

  private static double[] values(NdArray x) {
    return x.toDevice("jvm").toDoubleArray();
  }

  private static double[] reals(String row) {
    return Arrays.stream(ROWS.get(row).split(" ")).mapToDouble(Double::parseDouble).toArray();
  }

  private static void assertIntegers(String row, NdArray actual) {
    assertThat(actual.toDevice("jvm").toLongArray())
        .as(row)
        .isEqualTo(Fixtures.longs(ROWS.get(row)));
  }

  private static void assertSame(Function<Device, NdArray> draw) {
    try (Scope scope = Nd.scope()) {
      NdArray fromKernel = draw.apply(Device.defaultDevice()).toDevice("jvm");
      assertThat(fromKernel.equal(draw.apply(Device.of("jvm"))).all().getBoolean()).isTrue();
    }
  }

  private static void assertClose(NdArray actual, double[] expected) {
    double[] values = values(actual);
    double[] ulps = new double[expected.length];
    for (int i = 0; i < ulps.length; i++) {
      double ulp =
          actual.dtype() == FLOAT32 ? Math.ulp((float) expected[i]) : Math.ulp(expected[i]);
      ulps[i] = Math.abs(values[i] - expected[i]) / ulp;
    }
    assertThat(Arrays.stream(ulps).max().orElseThrow()).isLessThanOrEqualTo(ULPS);
  }
}
