package org.ndcl.spark;

import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.FLOAT16;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.spark.Cluster.assertClose;
import static org.ndcl.spark.Cluster.assertRefused;
import static org.ndcl.spark.Cluster.nd;
import static org.ndcl.spark.Cluster.sample;
import static org.ndcl.testing.NdAssertions.assertThat;
import static org.ndcl.testing.NdAssertions.assertThatThrownBy;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Axes;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.DTypeKind;
import org.ndcl.core.Shape;

@Tag("full")
class ReductionsTest {
  private record Pair(
      BiFunction<BlockArray, Axes, NdArray> distributed, BiFunction<NdArray, Axes, NdArray> local) {
    void check(BlockArray blocks, NdArray x, Axes axes) {
      NdArray expected = local.apply(x, axes);
      // A different order of addition may change the last bits.
      boolean isExact =
          !Nd.isdtype(expected.dtype(), DTypeKind.REAL_FLOATING, DTypeKind.COMPLEX_FLOATING);
      assertClose(
          distributed.apply(blocks, axes), expected, isExact ? 0 : 4 * Nd.finfo(expected).eps());
    }
  }

  private static final List<Pair> REDUCTIONS =
      List.of(
          new Pair(BlockArray::sum, Nd::sum),
          new Pair(BlockArray::prod, Nd::prod),
          new Pair(BlockArray::mean, Nd::mean),
          new Pair(BlockArray::var, Nd::var),
          new Pair((x, axes) -> x.std(axes, 1), (x, axes) -> x.std(axes, 1)),
          new Pair(BlockArray::min, Nd::min),
          new Pair(BlockArray::max, Nd::max),
          new Pair(BlockArray::argmin, Nd::argmin),
          new Pair(BlockArray::argmax, Nd::argmax),
          new Pair(BlockArray::all, Nd::all),
          new Pair(BlockArray::any, Nd::any));

  private static final List<Axes> AXES =
      List.of(Axes.of(0), Axes.ALL, Axes.of(-1, 0).keepdims(), Axes.of(1), Axes.of());

  @ParameterizedTest
  @EnumSource
  void matchOneProcess(DType dtype) {
    NdArray x = sample(dtype, 5, 2, 3);
    BlockArray blocks = nd(3).asarray(x);
    for (int i = 0; i < REDUCTIONS.size(); i++) {
      for (Axes axes : AXES) {
        REDUCTIONS.get(i).check(blocks, x, axes);
      }
    }
    NdArray matrix = x.reshape(10, 3);
    NdArray adjoint = (dtype == BOOL ? matrix : matrix.conj()).transpose();
    assertClose(nd(6).asarray(matrix).gram(), adjoint.matmul(matrix), 0);
  }

  @Test
  void takeAxesAsIntegers() {
    BlockArray x = nd(2).asarray(new int[] {4, 1, 7, 0});
    assertThat(
            Stream.of(
                    x.sum(),
                    x.prod(0),
                    x.mean(),
                    x.var(-1),
                    x.std(),
                    x.min(),
                    x.max(),
                    x.argmin(),
                    x.argmax(),
                    x.all(),
                    x.any())
                .map(NdArray::getDouble))
        .containsExactly(12.0, 0.0, 3.0, 7.5, Math.sqrt(7.5), 0.0, 7.0, 3.0, 2.0, 0.0, 1.0);
  }

  @Test
  void treatSpecialValuesAsOneProcessDoes() {
    double nan = Double.NaN;
    double inf = Double.POSITIVE_INFINITY;
    NdArray x =
        Nd.asarray(
            new double[][] {
              {1, inf, 1e200, 0.0},
              {2, 1, 3e200, 0.0},
              {nan, -inf, -2e200, -0.0},
              {nan, inf, 7e199, 0}
            });
    BlockArray blocks = nd(2).asarray(x);
    REDUCTIONS.forEach(pair -> pair.check(blocks, x, Axes.of(0)));
    assertClose(blocks.var(Axes.of(0), 4), x.var(Axes.of(0), 4), 0);
  }

  @Test
  void anInfinitePartLeavesTheMeanOfTheOther() {
    Complex[] x = {new Complex(Double.POSITIVE_INFINITY, 1), new Complex(1, 2), new Complex(1, 6)};
    NdArray mean = nd(2).asarray(x).mean();
    assertThat(mean.real().getDouble()).isInfinite();
    assertThat(mean.imag().getDouble()).isEqualTo(3);
  }

  @Test
  void aHugeConstantHasNoVariance() {
    assertThat(nd(2).asarray(Nd.full(Shape.of(7), 1.1e200)).var().getDouble()).isZero();
  }

  @Test
  void findAnExtremeThatEachJobRoundsDifferently() {
    // As a block does that moves to an executor with another kind of device.
    BlockArray x =
        nd(2)
            .asarray(new double[] {3, 5, 1, 2})
            .mapBlocks(b -> b.add(TaskContext.get().stageId() * 1e-15), Shape.of(4), FLOAT64);
    assertThat(x.argmax().getLong()).isEqualTo(1);
    assertThat(x.argmin().getLong()).isEqualTo(2);
  }

  @Test
  void takeABlockThatWouldBeTooLargeInTheResultsType() {
    // In 64 bits it would take 2 GiB.
    Shape shape = Shape.of(1, 1 << 28);
    BlockArray ones =
        nd(1)
            .asarray(new byte[][] {{1}})
            .mapBlocks(b -> b.broadcastTo(Shape.of(1, 1 << 28)), shape, INT8);
    assertThat(ones.sum().getLong()).isEqualTo(1 << 28);
  }

  @Test
  void treatNoElementsAsOneProcessDoes() {
    BlockArray none = nd(2).asarray(Nd.zeros(0, 3));
    assertClose(none.sum(0), Nd.zeros(3), 0);
    assertThat(none.var().getDouble()).isNaN();
    assertThat(none.max(1)).hasShape(0);
    assertClose(none.gram(), Nd.zeros(3, 3), 0);
    assertThat(nd(2).asarray(Nd.zeros(3, 0)).gram()).hasShape(0, 0);
    assertRefused(none::min, "min: ");
  }

  @Test
  void refuseBadAxes() {
    BlockArray x = nd(2).asarray(new int[3]);
    assertThatThrownBy(() -> x.mean(1))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessageStartingWith("mean: axis 1");
    assertRefused(() -> x.sum(0, -1), "twice");
    assertRefused(x::gram, "gram: shape (3,)");
  }

  @Test
  void halvesAccumulateInSinglePrecision() {
    BlockArray x = nd(2).asarray(Nd.asarray(new int[] {60_000, 60_000, -60_000, -59_008}, FLOAT16));
    assertThat(x.sum().getDouble()).isEqualTo(992);
    assertThat(x.mean().getDouble()).isEqualTo(248);
  }

  @Test
  void aLargeMeanCostsNoAccuracy() {
    NdArray noise = Generator.of(1).standardNormal(Shape.of(3000, 2));
    NdArray drift = Nd.linspace(0, 3, 3000).expandDims(1);
    for (DType dtype : List.of(FLOAT32, FLOAT64)) {
      double offset = dtype == FLOAT32 ? 1e6 : 1e15;
      NdArray x = noise.add(drift).add(offset).astype(dtype);
      // The subtraction is exact.
      NdArray centred = x.astype(FLOAT64).subtract(offset);
      BlockArray blocks = nd(700).asarray(x);
      double error = 4 * Nd.finfo(dtype).eps();
      assertClose(blocks.var(0), centred.var(0).astype(dtype), error);
      assertClose(blocks.mean(0), centred.mean(0).add(offset).astype(dtype), error);
    }
  }

  @Test
  void theOrderInWhichTasksEndChangesNoBit() {
    BlockArray x =
        nd(10).generate(1, Shape.of(60, 50), (rng, part) -> rng.normal(0, 1e3, part, FLOAT32));
    BlockArray firstIsLast =
        x.mapBlocks(
            block -> {
              Thread.sleep(TaskContext.getPartitionId() == 0 ? 400 : 0);
              return block;
            },
            x.shape(),
            x.dtype());
    assertClose(firstIsLast.sum(0), x.sum(0), 0);
  }

  @Test
  void largeStatesAreMergedOnTheExecutors() {
    // The five states take 80 MB, which is more than this cluster's driver accepts.
    NdArray x = sample(INT8, 5, 1).multiply(Nd.ones(2_000_000, INT8));
    assertClose(nd(1).asarray(x).sum(0), x.sum(0), 0);
  }
}
