package org.ndcl.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT16;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.core.DType.UINT64;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.core.Sampling.WITHOUT_REPLACEMENT;
import static org.ndcl.core.Sampling.WITH_REPLACEMENT;
import static org.ndcl.support.Samples.assertArray;

import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Device;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.support.Samples;
import org.ndcl.support.Sweep;

class GeneratorTest {
  private static final Shape SOME = Shape.of(200);

  /** For sweeps over dtypes, each of which would cost kernels. */
  private static final Device SWEPT = Sweep.device();

  private final Generator rng = Generator.of(5);

  @Test
  void integersUseEveryBit() {
    NdArray parity = Nd.remainder(Generator.of(1).integers(0, 1L << 62, Shape.of(1000)), 2).max();
    assertArray(parity, INT64, Shape.of(), 1);
  }

  @ParameterizedTest
  @EnumSource(names = "U?INT.*", mode = EnumSource.Mode.MATCH_ALL)
  void everyIntegerDtypeGivesTheSameValuesOverItsRange(DType type) {
    int bits = Math.min(8 * type.itemSize(), 62);
    long low = type.name().startsWith("U") ? 0 : -(1L << (bits - 1));
    long high = low + (1L << bits);
    NdArray x = Generator.of(2).integers(low, high, SOME, type, SWEPT);
    assertThat(x.dtype()).isEqualTo(type);
    assertThat(x.toLongArray()).isEqualTo(Generator.of(2).integers(low, high, SOME).toLongArray());
  }

  @Test
  void theSmallestRangesWork() {
    assertThat(rng.integers(-4, -3, SOME).toLongArray()).containsOnly(-4);
    assertThat(rng.integers(0, 2, SOME, BOOL).toBooleanArray()).contains(true, false);
  }

  @Test
  void uniformsStayInsideTheirBoundsHoweverTheyRound() {
    double next = Math.nextUp(1.0);
    assertThat(rng.uniform(1, Math.nextUp(next), SOME).toDoubleArray()).containsOnly(1, next);
    assertThat(rng.uniform(-next, -1, SOME).toDoubleArray()).containsOnly(-next);
    assertThat(rng.uniform(-Double.MIN_VALUE, 0, SOME).toDoubleArray())
        .containsOnly(-Double.MIN_VALUE);
    // 0.7 rounds down to a float.
    assertThat(rng.uniform(0.7, 0.7 + 2 * Math.ulp(0.7f), SOME, FLOAT32).toFloatArray())
        .containsOnly(Math.nextUp(0.7f));
    assertThat(rng.uniform(1000, 1001, SOME, FLOAT16, SWEPT).toDoubleArray())
        .containsOnly(1000, 1000.5);
    assertThat(rng.random(Shape.of(20_000), FLOAT16, Device.of("jvm")).max().getDouble())
        .isEqualTo(1 - 0x1p-11);
  }

  @Test
  void optionsPlaceTheResult() {
    NdArray x = rng.standardNormal(Shape.of(2, 3), Device.of("jvm"), UsmType.SHARED, FLOAT32);
    assertThat(x.device()).isEqualTo(Device.of("jvm"));
    assertThat(x.usmType()).isEqualTo(UsmType.SHARED);
    assertThat(x.dtype()).isEqualTo(FLOAT32);
    assertArray(rng.exponential(2, Shape.of(0, 3)), FLOAT64, Shape.of(0, 3));
    assertThat(rng.choice(2, SOME, Nd.full(Shape.of(2), 0.5, Device.of("jvm"))).device())
        .isEqualTo(Device.of("jvm"));
  }

  @Test
  void permutationsMoveWholeSlices() {
    long[] order = Generator.of(3).permutation(4).toLongArray();
    assertThat(order).containsExactlyInAnyOrder(0, 1, 2, 3).isNotEqualTo(new long[] {0, 1, 2, 3});
    NdArray x = Nd.arange(0, 12, 1, SWEPT).reshape(4, 3).get("::-1");
    assertThat(Generator.of(3).permutation(x).toLongArray())
        .isEqualTo(Nd.take(x, order, 0).toLongArray());
    assertThat(Generator.of(3).permutation(x.transpose(), -1).toLongArray())
        .isEqualTo(Nd.take(x, order, 0).transpose().toLongArray());
    assertThat(Generator.of(3).permutation(4, UINT8, SWEPT).toLongArray()).isEqualTo(order);
    assertArray(rng.permutation(0), INT64, Shape.of(0));
    assertArray(rng.permutation(1), INT64, Shape.of(1), 0);
    assertArray(rng.permutation(Nd.zeros(0, 2)), FLOAT64, Shape.of(0, 2));
    assertArray(rng.permutation(Nd.zeros(1L << 40, 0)), FLOAT64, Shape.of(1L << 40, 0));
  }

  @Test
  @Tag("large")
  void aLongPermutationHasEveryIntegerAndIsTheSameOnEachDevice() {
    int n = 100_003;
    long[] order = Generator.of(4).permutation(n).toLongArray();
    assertThat(LongStream.of(order).sorted().toArray()).isEqualTo(LongStream.range(0, n).toArray());
    assertThat(order).isEqualTo(Generator.of(4).permutation(n, Device.of("jvm")).toLongArray());
  }

  @Test
  void choosingFromAnArrayTakesTheSlicesAtTheChosenIndices() {
    NdArray a = Nd.arange(0, 10, 1, SWEPT).reshape(2, 5).transpose();
    NdArray p =
        Nd.asarray(new float[] {0, 9, 0.25f, 9, 0.25f, 9, 0.25f, 9, 0.25f}, SWEPT).get("::2");
    Shape shape = Shape.of(2, 2);
    Generator twin = Generator.of(5);
    assertSlices(a, rng.choice(a, shape), twin.choice(5, shape, SWEPT));
    assertSlices(a, rng.choice(a, shape, p), twin.choice(5, shape, WITH_REPLACEMENT, p, INT16));
    assertSlices(
        a,
        rng.choice(a, shape, WITHOUT_REPLACEMENT),
        twin.choice(5, shape, WITHOUT_REPLACEMENT, SWEPT, Order.F));
    assertSlices(
        a,
        rng.choice(a, shape, WITHOUT_REPLACEMENT, p),
        twin.choice(5, shape, WITHOUT_REPLACEMENT, p));
    assertThat(rng.choice(a, Shape.of()).shape()).isEqualTo(Shape.of(2));
    assertThat(rng.choice(a, Shape.of(0), p).shape()).isEqualTo(Shape.of(0, 2));
    assertThat(rng.choice(a, Shape.of(0), WITHOUT_REPLACEMENT, p).shape())
        .isEqualTo(Shape.of(0, 2));
    assertArray(rng.choice(0, Shape.of(0), WITHOUT_REPLACEMENT), INT64, Shape.of(0));
  }

  @Test
  void theLeastPositiveProbabilityComesBeforeZero() {
    NdArray p = Nd.asarray(new double[] {0, Double.MIN_VALUE, 1});
    assertThat(rng.choice(3, Shape.of(2), WITHOUT_REPLACEMENT, p).toLongArray())
        .containsExactly(2, 1);
    NdArray floats = Nd.asarray(new float[] {0, Float.MIN_VALUE, 1}, Device.of("jvm"));
    assertThat(rng.choice(3, Shape.of(2), WITHOUT_REPLACEMENT, floats).toLongArray())
        .containsExactly(2, 1);
    assertThat(rng.choice(3, SOME, Nd.asarray(new int[] {0, 1, 0}, SWEPT)).toLongArray())
        .containsOnly(1);
  }

  @Test
  void badParametersAreRefusedAndLeaveTheStreamAlone() {
    refuses("uniform: no FLOAT64 lies from 2.0 up to 2.0", () -> rng.uniform(2, 2, SOME));
    refuses("uniform: no FLOAT64 lies from 2.0 up to 1.0", () -> rng.uniform(2, 1, SOME));
    refuses("uniform: no FLOAT16 lies", () -> rng.uniform(1, 1.0001, SOME, FLOAT16));
    refuses("uniform: low is NaN", () -> rng.uniform(Double.NaN, 1, SOME));
    refuses("uniform: high is 70000.0", () -> rng.uniform(0, 7e4, SOME, FLOAT16));
    refuses("uniform: high - low is Infinity", () -> rng.uniform(-1e308, 1e308, SOME));
    refuses("normal: scale is -1.0", () -> rng.normal(0, -1, SOME));
    refuses("normal: loc is 1.0E39", () -> rng.normal(1e39, 1, SOME, FLOAT32));
    refuses("exponential: scale is NaN", () -> rng.exponential(Double.NaN, SOME));
    refuses("random: COMPLEX64 is not supported", () -> rng.random(SOME, COMPLEX64));
    refuses("standardNormal: INT8 is not supported", () -> rng.standardNormal(SOME, INT8));
    refuses("random: a Copy option", () -> rng.random(SOME, Copy.NEVER));
    refuses("integers: no integer lies from 3 up to 3", () -> rng.integers(3, 3, SOME));
    refuses("integers: INT8 cannot hold every integer from 0 to 128", () -> ints(0, 129, INT8));
    refuses("integers: UINT64 cannot hold", () -> ints(-1, 1, UINT64));
    refuses("integers: BOOL cannot hold", () -> ints(0, 3, BOOL));
    refuses("integers: FLOAT32 is not an integer dtype", () -> ints(0, 3, FLOAT32));
    refuses("permutation: n is -1", () -> rng.permutation(-1));
    refuses("permutation: UINT8 cannot hold", () -> rng.permutation(257, UINT8));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> rng.permutation(Nd.asarray(3)));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> rng.permutation(Nd.zeros(2), 1));
    refuses("spawn: n is -1", () -> rng.spawn(-1));
    assertStreamIsAtItsStart();
  }

  @Test
  void badChoicesAreRefusedAndLeaveTheStreamAlone() {
    refuses("choice: n is -1", () -> rng.choice(-1, SOME));
    refuses("choice: there are no items", () -> rng.choice(0, SOME));
    refuses("choice: an array of shape ()", () -> rng.choice(Nd.asarray(3), SOME));
    refuses("choice: 199 items are too few", () -> rng.choice(199, SOME, WITHOUT_REPLACEMENT));
    refuses("choice: p is FLOAT64 (3,)", () -> weigh(0.5, 0.25, 0.25));
    refuses("choice: p is COMPLEX64", () -> rng.choice(2, SOME, Nd.empty(2, COMPLEX64)));
    refuses("choice: p holds -0.5", () -> weigh(1.5, -0.5));
    refuses("choice: p holds NaN", () -> weigh(1, Double.NaN));
    refuses("choice: p adds up to Infinity", () -> weigh(1, Double.POSITIVE_INFINITY));
    refuses("choice: p adds up to 1.000001", () -> weigh(1.000001, 0));
    refuses("choice: p adds up to 0.0", () -> rng.choice(0, Shape.of(0), Nd.zeros(0)));
    refuses(
        "choice: p gives a chance to 1 items",
        () -> rng.choice(2, Shape.of(2), WITHOUT_REPLACEMENT, Nd.asarray(new double[] {0, 1})));
    NdArray released = Nd.zeros(3);
    released.release();
    assertThatIllegalStateException().isThrownBy(() -> rng.permutation(released));
    assertStreamIsAtItsStart();
  }

  @Test
  @Tag("opencl")
  void probabilitiesMustBeOnTheDeviceOfTheResult() {
    NdArray p = Nd.full(Shape.of(2), 0.5, Device.of("jvm"));
    refuses("choice: the arrays are on two devices", () -> rng.choice(Nd.zeros(2), SOME, p));
  }

  @Test
  @Tag("host")
  void temporariesAreReleased() {
    int n = Samples.POOLED;
    NdArray p = Nd.asarray(DoubleStream.generate(() -> 1.0 / n).limit(n).toArray()).eval();
    long before = Samples.liveBytes();
    try (Scope scope = Nd.scope()) {
      rng.permutation(p);
      rng.choice(p, Shape.of(n), p);
      rng.choice(n, Shape.of(n), WITHOUT_REPLACEMENT, p);
      rng.choice(4L * n, Shape.of(n), WITHOUT_REPLACEMENT);
      refuses("choice: p is", () -> rng.choice(2, Shape.of(n), p));
      assertThat(p.device().stats().bytesInUse()).isGreaterThan(before);
    }
    assertThat(p.device().stats().bytesInUse()).isLessThanOrEqualTo(before);
    p.release();
  }

  private void ints(long low, long high, ArrayOption option) {
    rng.integers(low, high, SOME, option);
  }

  private void weigh(double... p) {
    rng.choice(2, SOME, Nd.asarray(p));
  }

  private void assertStreamIsAtItsStart() {
    assertThat(rng.random(SOME).toDoubleArray())
        .isEqualTo(Generator.of(5).random(SOME).toDoubleArray());
  }

  private static void assertSlices(NdArray a, NdArray actual, NdArray indices) {
    assertThat(actual.shape()).isEqualTo(indices.shape().append(a.shape(1)));
    assertThat(actual.toLongArray()).isEqualTo(Nd.take(a, indices, 0).toLongArray());
  }

  private static void refuses(String message, ThrowingCallable call) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageStartingWith(message);
  }
}
