package org.ndcl.signal;

import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.ndcl.core.DType.COMPLEX128;
import static org.ndcl.core.DType.COMPLEX64;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.support.Samples.tensorOf;

import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.ndcl.Fft;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.support.Noise;
import org.ndcl.support.SameBits;
import org.ndcl.support.Sweep;

/** Fourier transforms give the same bits in Java and in a CPU's kernels. */
class FftBitsTest {
  static Stream<DType> dtypes() {
    return Sweep.IS_FULL_RUN ? Stream.of(COMPLEX64, COMPLEX128) : Stream.of(COMPLEX64);
  }

  @BeforeEach
  void needsTheScheduleOfCpus() {
    assumeTrue(tensorOf(Noise.of(FLOAT32, 1)).backend().usesCpuSchedule());
  }

  @Test
  @Tag("schedules")
  void transformsWithEachButterfly() {
    for (long length : new long[] {40, 42}) {
      transform(COMPLEX64, length, 1, 2, 40);
    }
  }

  @Test
  @Tag("schedules")
  void transformsOneLineAtATime() {
    transform(COMPLEX64, 144, 1, 1, 139);
    transform(COMPLEX64, 72, 0, 72);
  }

  /** The first tiles lie within the rows, and the last has spare lanes. */
  @Test
  @Tag("schedules")
  void transformsNeighbouringColumnsAsVectors() {
    transform(COMPLEX64, 6, 0, 6, 131);
  }

  /** Odd and even counts of butterflies, rows cut short or padded, and the longest single pass. */
  @ParameterizedTest
  @EnumSource(names = {"COMPLEX64", "COMPLEX128"})
  @Tag("large")
  void transformsFewAndLongLines(DType dtype) {
    for (long length : new long[] {64, 101, 1000, 1024}) {
      transform(dtype, length, 1, 3, 1001);
      transform(dtype, length, 1, 1, 37);
    }
    transform(dtype, 16384, 0, 16384);
    transform(dtype, 2064, 1, 9, 2064);
  }

  /** The lengths take every radix, folding, Bluestein's algorithm and two passes. */
  @ParameterizedTest
  @MethodSource("dtypes")
  @Tag("large")
  void transformsAcrossStagesTilesAndPasses(DType dtype) {
    for (long length : new long[] {1, 2, 7, 67, 134, 900, 61 * 11, 1031, 4096, 4125}) {
      transform(dtype, length, 1, 2, length);
    }
    transform(dtype, 512, 1, 35, 512);
    transform(dtype, 12, 0, 12, 300);
    transform(dtype, 2100, 1, 1, 1700, 2);
    transform(dtype, 1031, 0, 1031, 2);
    transform(dtype, 134, 1, 3, 50);
    transform(dtype, 64, 1, 3, 21);
    transform(dtype, 30, 0, 100, 3);
  }

  private static void transform(DType complex, long length, int axis, long... shape) {
    DType real = complex == COMPLEX64 ? FLOAT32 : FLOAT64;
    String name = " " + complex + " " + length + " of " + Shape.of(shape);
    check("fft" + name, () -> Fft.fft(Noise.of(complex, shape), length, axis));
    check("ifft" + name, () -> Fft.ifft(Noise.of(complex, shape), length, axis));
    check("real fft" + name, () -> Fft.fft(Noise.of(real, shape), length, axis));
    check("rfft" + name, () -> Fft.rfft(Noise.of(real, shape), length, axis));
    check("ihfft" + name, () -> Fft.ihfft(Noise.of(real, shape), length, axis));
    check("irfft" + name, () -> Fft.irfft(Noise.of(complex, shape), length, axis));
    check("hfft" + name, () -> Fft.hfft(Noise.of(complex, shape), length, axis));
    check("zeros" + name, () -> Fft.fft(Noise.of(complex, shape).multiply(0), length, axis));
  }

  private static void check(String name, Supplier<NdArray> program) {
    SameBits.check("fft", name, program);
  }
}
