package org.ndcl.elementwise;

import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.testing.NdAssertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Device;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ops.elementwise.FlushedFunctions;
import org.ndcl.support.SameBits;
import org.ndcl.support.Subnormals;
import org.ndcl.support.Sweep;

/**
 * Element-wise functions and conversions give the same bits on every device and in every layout.
 */
class ElementwiseBitsTest {
  private static final String TABLE = "elementwise";

  /** More than a tile of the Java loops, and no multiple of any vector. */
  private static final int COUNT = 3301;

  static final List<String> BINARY =
      words(
          "pow divide multiply minimum maximum hypot atan2 logaddexp remainder floorDivide"
              + " nextafter copysign xlogy");
  static final List<String> OF_ALL =
      words(
          "pow divide multiply minimum maximum reciprocal abs sign round sqrt exp exp2 expm1 log"
              + " log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh");
  static final List<String> OF_REALS =
      words(
          "hypot atan2 logaddexp remainder floorDivide nextafter copysign cbrt erf floor ceil trunc"
              + " degrees radians");

  static List<Arguments> functions() {
    List<Arguments> cases = new ArrayList<>();
    for (DType type : List.of(FLOAT32, FLOAT64, FLOAT16, COMPLEX64, COMPLEX128)) {
      Stream.concat(OF_ALL.stream(), Kind.isComplex(type) ? Stream.empty() : OF_REALS.stream())
          .forEach(name -> cases.add(Arguments.of(name, type)));
    }
    for (DType type : List.of(FLOAT32, FLOAT64)) {
      Functions.SPECIAL.forEach(name -> cases.add(Arguments.of(name, type)));
    }
    return Sweep.every(32, cases);
  }

  @ParameterizedTest
  @MethodSource("functions")
  @Tag("sweep")
  void functionsGiveTheSameBits(String name, DType type) {
    Supplier<Stream<NdArray>> arguments =
        () -> Stream.of(1, 3).limit(BINARY.contains(name) ? 2 : 1).map(n -> numbers(type, n));
    SameBits.check(
        TABLE,
        name + " " + type,
        () -> Functions.callStatic(name, arguments.get().toArray()),
        Kind.part(type) == FLOAT32 && !Subnormals.areKept()
            ? needsSubnormals(name, arguments.get().map(x -> x.toDevice("jvm")).toList())
            : (index, result) -> false);
  }

  /**
   * The elements with a subnormal argument or result, or whose result depends on a subnormal step.
   * {@link FlushToZeroTest} bounds the latter.
   */
  private static BiPredicate<Integer, Object> needsSubnormals(String name, List<NdArray> x) {
    NdArray flushed = FlushedFunctions.apply(name, x);
    return (index, result) ->
        Subnormals.areAmong(
                result, x.get(0).getComplex(index), x.get(x.size() - 1).getComplex(index))
            || !flushed.getComplex(index).equals(result);
  }

  static List<Arguments> conversions() {
    List<Arguments> cases = new ArrayList<>();
    for (DType from : DType.values()) {
      for (DType to : DType.values()) {
        if (from != to && !Kind.isComplex(from) && !Kind.isComplex(to)) {
          cases.add(Arguments.of(from, to));
        }
      }
    }
    return Sweep.every(98, cases);
  }

  @ParameterizedTest
  @MethodSource("conversions")
  @Tag("sweep")
  void conversionsGiveTheSameBits(DType from, DType to) {
    SameBits.check(TABLE, from + " to " + to, () -> numbers(from, 1).astype(to));
  }

  @Test
  @Tag("schedules")
  void rarePathsOfOneKernelGiveTheSameBits() {
    SameBits.check(TABLE, "mixture", () -> mixture(numbers(FLOAT32, 1)));
  }

  @Test
  @Tag("full-opencl")
  void anElementDependsOnNeitherItsNeighboursNorTheLayout() {
    for (DType type : List.of(FLOAT32, FLOAT64)) {
      NdArray x = numbers(type, 1).get(":3300");
      NdArray whole = mixture(x).eval();
      for (String slice : List.of(":1", "7:24", "1000:1100", "2250:", "::-3")) {
        assertThat(mixture(x.get(slice))).isEqualTo(whole.get(slice));
      }
      assertThat(mixture(x.reshape(50, 66).transpose()))
          .isEqualTo(whole.reshape(50, 66).transpose());
      NdArray rows = Nd.broadcastTo(x, Shape.of(100, 3300));
      assertThat(mixture(rows).eval().get(-1)).isEqualTo(whole);
    }
  }

  /** Stays finite for every finite argument but 0, so that no rare path hides behind a NaN. */
  private static NdArray mixture(NdArray x) {
    return x.sin().add(x.cos()).add(x.remainder(0.7)).add(x.abs().log().tanh());
  }

  /** Made in Java and then moved, so that the inputs build no kernel. */
  private static NdArray numbers(DType type, long seed) {
    Device target = Device.defaultDevice();
    try (Device.Use use = Device.of("jvm").use()) {
      if (!Kind.isFloating(type)) {
        Random random = new Random(seed);
        long[] integers = new long[COUNT];
        for (int i = 0; i < COUNT; i++) {
          // Runs of zeros make ties, and the last bit breaks them.
          integers[i] = (random.nextLong() >> random.nextInt(64) << random.nextInt(64)) + i % 2;
        }
        return Nd.asarray(integers).astype(type).eval().toDevice(target);
      }
      DType part = Kind.part(type) == FLOAT64 ? FLOAT64 : FLOAT32;
      double[] real = HardNumbers.of(part, seed, COUNT);
      if (!Kind.isComplex(type)) {
        return Nd.asarray(real).astype(type).eval().toDevice(target);
      }
      double[] imag = HardNumbers.of(part, seed + 1, COUNT);
      Complex[] both = new Complex[COUNT];
      for (int i = 0; i < COUNT; i++) {
        both[i] = Complex.of(real[i], imag[i]);
      }
      return Nd.asarray(both).astype(type).eval().toDevice(target);
    }
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }
}
