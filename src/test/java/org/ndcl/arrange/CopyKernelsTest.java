package org.ndcl.arrange;

import static org.assertj.core.api.Assertions.assertThat;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.INT32;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.support.Fixtures;
import org.ndcl.support.KernelCounts;
import org.ndcl.support.ModelledArray;
import org.ndcl.support.NaiveArray;
import org.ndcl.support.NaiveElements;
import org.ndcl.support.Samples;
import org.ndcl.support.SweepSource;

/** Each way that a copy can walk memory, at sizes that span several tiles and end inside one. */
@Tag("schedules")
class CopyKernelsTest {
  private final Random random = new Random(7);

  @ParameterizedTest
  @CsvSource({
    "131 67, 1 0, FLOAT32, FLOAT32",
    "64 128, 1 0, FLOAT64, FLOAT32",
    "3 70 45, 0 2 1, UINT8, FLOAT32",
    "33 2 3 65, 3 1 2 0, INT16, INT16",
    "70 66, 1 0, COMPLEX128, COMPLEX128",
    "66 70, 1 0, COMPLEX64, FLOAT16",
    "65 40, 1 0, BOOL, COMPLEX64",
    "2 31 37 3, 0 3 1 2, UINT8, FLOAT32",
    "2 3 1100, 0 2 1, FLOAT32, UINT8",
    "3 700, 1 0, FLOAT32, COMPLEX128",
    "70 2 7, 1 0 2, FLOAT64, UINT8",
    "500 3 3, 0 2 1, INT64, INT64",
    "2 3 2 3 2 3 2, 6 5 4 3 2 1 0, INT32, INT32"
  })
  void transposesWithACast(String shape, String axes, DType from, DType to) {
    ModelledArray source = ModelledArray.random(random, from, Shape.of(Fixtures.longs(shape)));
    source.permute(Fixtures.ints(axes)).cast(to, Order.C).assertAgrees();
  }

  @Test
  void transposesReversedAndStridedViewsIntoAView() {
    ModelledArray source = ModelledArray.random(random, INT32, Shape.of(150, 140));
    ModelledArray target = ModelledArray.random(random, INT32, Shape.of(80, 160));
    target
        .slice(0, 75, 70, -1)
        .slice(1, 1, 75, 2)
        .assign(source.slice(0, 149, 75, -2).slice(1, 139, 70, -2).permute(1, 0));
    target.assertAgrees();
  }

  @ParameterizedTest
  @EnumSource(names = {"INT8", "FLOAT16", "FLOAT32", "COMPLEX64", "COMPLEX128"})
  void aFillTouchesOnlyItsView(DType dtype) {
    ModelledArray target = ModelledArray.random(random, dtype, Shape.of(9, 300));
    for (ModelledArray view : List.of(target.slice(1, 3, 290, 1), target.slice(1, 298, 99, -3))) {
      Object value = NaiveElements.random(random, dtype);
      view.actual().assign(NaiveElements.boxed(value, dtype));
      view.model().assign(NaiveArray.of(dtype, Shape.of(), List.of(value)));
      target.assertAgrees();
    }
  }

  @Test
  void copiesRunsOfEveryLengthAndAlignment() {
    ModelledArray source = ModelledArray.random(random, INT32, Shape.of(3, 40));
    for (int length = 0; length <= 35; length++) {
      source.slice(1, length % 5, length, 1).cast(INT32, Order.C).assertAgrees();
    }
  }

  @Test
  void broadcastsRowsAndColumns() {
    Shape shape = Shape.of(37, 52);
    ModelledArray.random(random, INT32, Shape.of(52))
        .broadcastTo(shape)
        .cast(INT32, Order.C)
        .assertAgrees();
    ModelledArray.random(random, INT32, Shape.of(37, 1))
        .broadcastTo(shape)
        .cast(INT32, Order.C)
        .assertAgrees();
  }

  @Test
  void anotherLengthOffsetOrValueBuildsNoKernel() {
    NdArray x = Samples.counting(400);
    long built = 0;
    for (int k = 1; k <= 20; k++) {
      x.at(Index.range(4 * k, 200 + k)).set(k);
      assertThat(x.get(Index.from(4 * k)).astype(FLOAT32).getDouble(0)).isEqualTo(k);
      built = k == 1 ? KernelCounts.built(x.device()) : built;
    }
    assertThat(KernelCounts.built(x.device())).isEqualTo(built);
  }

  @Test
  void aTranspositionWithACastIsOnePass() {
    NdArray x = Samples.counting(4, 50, 60).matrixTranspose();
    long before = x.device().stats().kernelsLaunched();
    x.astype(FLOAT32, Order.C).eval();
    assertThat(x.device().stats().kernelsLaunched() - before).isEqualTo(1);
  }

  /** These outputs are stored past the cache on a CPU, which needs aligned addresses. */
  @Tag("large")
  @ParameterizedTest
  @CsvSource({"2048, 1536, 0", "1999, 1601, 0", "2048, 1536, 3"})
  void largeCopiesAreExactAtAnyAlignment(int rows, int columns, int skipped) {
    NdArray source = Samples.counting(rows, columns);
    int size = rows * columns;
    NdArray target = Nd.zeros(size + skipped, INT32);
    NdArray window = target.get(Index.from(skipped));

    window.reshape(columns, rows).assign(source.transpose());
    int[] transposed = IntStream.range(0, size).map(i -> i % rows * columns + i / rows).toArray();
    assertThat(window.toIntArray()).isEqualTo(transposed);

    window.reshape(rows, columns).at(":, 1:").set(source.get(":, :-1"));
    int[] shifted =
        IntStream.range(0, size).map(i -> i % columns == 0 ? transposed[i] : i - 1).toArray();
    assertThat(window.toIntArray()).isEqualTo(shifted);
    assertThat(target.get(Index.to(skipped)).toIntArray()).isEqualTo(new int[skipped]);
  }

  /** Only large arrays get the kernels that know a step of 3 or 4. */
  @Tag("large")
  @ParameterizedTest
  @SweepSource({"22001, 3, UINT8", "16401, 4, FLOAT64", "33001, 2, COMPLEX64"})
  void splitsAndInterleavesManyPixels(int pixels, int colours, DType type) {
    ModelledArray interleaved = ModelledArray.random(random, type, Shape.of(pixels, colours));
    interleaved.permute(new int[] {1, 0}).cast(type, Order.C).assertAgrees();
    ModelledArray planes = ModelledArray.random(random, type, Shape.of(colours, pixels));
    planes.permute(new int[] {1, 0}).cast(type, Order.C).assertAgrees();
  }

  @Tag("large")
  @Test
  void reversesManyShortAxes() {
    int axes = 20;
    long[] twos = Collections.nCopies(axes, 2L).stream().mapToLong(Long::longValue).toArray();
    int[] reversed = Samples.counting(twos).transpose().toIntArray();
    assertThat(reversed)
        .isEqualTo(
            IntStream.range(0, 1 << axes)
                .map(i -> Integer.reverse(i) >>> (Integer.SIZE - axes))
                .toArray());
  }
}
