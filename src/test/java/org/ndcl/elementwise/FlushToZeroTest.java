package org.ndcl.elementwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;

import java.util.List;
import java.util.Random;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.internal.ops.elementwise.FlushedFunctions;
import org.ndcl.support.Subnormals;
import org.ndcl.support.Sweep;

/** What {@code docs/devices.md} promises of the formulas on a device without subnormal numbers. */
@Tag("host")
class FlushToZeroTest {
  private static final int COUNT = Sweep.IS_FULL_RUN ? 30_000 : 3000;

  /** A sum of products can lose a few terms, each below the smallest normal number. */
  private static final double LOST = 4.0 * Float.MIN_NORMAL;

  /** Its bound is in ulps of 1, and its smaller term can be subnormal. */
  private static final String SUM_OF_EXPONENTIALS = "logaddexp";

  static final List<String> OF_ALL = ElementwiseBitsTest.OF_ALL;
  static final List<String> OF_REALS = ElementwiseBitsTest.OF_REALS;
  static final List<String> SPECIAL = Functions.SPECIAL;

  @ParameterizedTest
  @FieldSource({"OF_ALL", "OF_REALS", "SPECIAL"})
  void aRealFunctionKeepsItsBits(String name) {
    double room = name.equals(SUM_OF_EXPONENTIALS) ? Float.MIN_NORMAL : -1;
    check(name, FLOAT32, (actual, usual) -> distance(actual, usual) <= room);
  }

  @ParameterizedTest
  @FieldSource("OF_ALL")
  @Tag("full")
  void aFiniteComplexResultMovesByAnUlpOfItsLargerPartAtMost(String name) {
    check(
        name,
        COMPLEX64,
        (actual, usual) -> {
          float size = (float) Math.max(Math.abs(usual.real()), Math.abs(usual.imag()));
          return !Float.isFinite(size) || distance(actual, usual) <= Math.ulp(size) + LOST;
        });
  }

  private static void check(String name, DType type, BiPredicate<Complex, Complex> isClose) {
    List<NdArray> x =
        IntStream.range(0, ElementwiseBitsTest.BINARY.contains(name) ? 2 : 1)
            .mapToObj(i -> numbers(type, 2 * i))
            .toList();
    Complex[] actual = read(FlushedFunctions.apply(name, x));
    Complex[] usual = read(Functions.callStatic(name, x.toArray()));
    Complex[] left = read(x.get(0));
    Complex[] right = read(x.get(x.size() - 1));
    // A complex power multiplies the angle of its base, which is lost if it is subnormal.
    Complex[] log = name.equals("pow") && type == COMPLEX64 ? read(x.get(0).log()) : left;

    assertThat(
            IntStream.range(0, COUNT)
                .filter(i -> !actual[i].equals(usual[i]) && !isClose.test(actual[i], usual[i]))
                .filter(i -> !Subnormals.areAmong(left[i], right[i], log[i], usual[i]))
                .limit(5)
                .mapToObj(i -> left[i] + ", " + right[i] + ": " + actual[i] + " for " + usual[i])
                .toList())
        .as(name)
        .isEmpty();
  }

  private static Complex[] read(NdArray x) {
    return x.astype(COMPLEX64).to(Complex[].class);
  }

  private static double distance(Complex a, Complex b) {
    return Math.max(Math.abs(a.real() - b.real()), Math.abs(a.imag() - b.imag()));
  }

  /** Hard numbers, and then numbers near both ends of the range. */
  private static double[] parts(long seed) {
    double[] parts = HardNumbers.of(FLOAT32, seed, COUNT);
    Random random = new Random(seed);
    for (int i = COUNT / 2; i < COUNT; i++) {
      int exponent = random.nextInt(4) == 0 ? random.nextInt(100, 127) : random.nextInt(-126, -100);
      parts[i] =
          random.nextInt(4) == 0 ? parts[i] : (float) Math.scalb(random.nextGaussian(), exponent);
    }
    return parts;
  }

  private static NdArray numbers(DType type, long seed) {
    double[] real = parts(seed);
    double[] imag = parts(seed + 1);
    return type == FLOAT32
        ? Nd.asarray(real, type)
        : Nd.asarray(
            IntStream.range(0, COUNT).mapToObj(i -> Complex.of(real[i], imag[i])).toList(), type);
  }
}
