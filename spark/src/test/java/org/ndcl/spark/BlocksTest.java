package org.ndcl.spark;

import static org.ndcl.core.DType.BOOL;
import static org.ndcl.core.DType.FLOAT32;
import static org.ndcl.core.DType.FLOAT64;
import static org.ndcl.core.DType.INT16;
import static org.ndcl.core.DType.INT32;
import static org.ndcl.core.DType.INT64;
import static org.ndcl.core.DType.INT8;
import static org.ndcl.core.DType.UINT8;
import static org.ndcl.spark.Cluster.assertJobFails;
import static org.ndcl.spark.Cluster.assertRefused;
import static org.ndcl.spark.Cluster.assertSame;
import static org.ndcl.spark.Cluster.nd;
import static org.ndcl.spark.Cluster.sample;
import static org.ndcl.spark.Cluster.spark;
import static org.ndcl.testing.NdAssertions.assertThat;
import static org.ndcl.testing.NdAssertions.assertThatThrownBy;

import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.api.java.function.Function2;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.ndcl.Generator;
import org.ndcl.Linalg;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.PadMode;
import org.ndcl.core.Shape;

/** Making blocks, and functions of them. */
class BlocksTest {
  private final NdArray local = sample(FLOAT64, 7, 3);
  private final BlockArray x = nd(3).asarray(local);

  @ParameterizedTest
  @EnumSource
  void everyDTypeTravelsUnchanged(DType dtype) {
    NdArray view = sample(dtype, 2, 5, 3).transpose(1, 2, 0).flip(0);
    assertSame(nd(3).asarray(view), view);
  }

  @Test
  void theDriverKnowsTheBlocks() {
    assertThat(x.blockRows()).containsExactly(3, 3, 1);
    assertThat(x).hasToString("BlockArray(FLOAT64, (7, 3), blocks=3)");
    assertThat(List.of(x.ndim(), x.size(), x.shape(-1))).isEqualTo(List.of(2, 21L, 3L));
    BlockArray huge = NdSpark.of(spark()).generate(0, Shape.of(1L << 32, 8), Generator::random);
    assertThat(huge.blockRows()).hasSize(4096).containsOnly(1 << 20);
    BlockArray narrow =
        NdSpark.of(spark()).generate(0, Shape.of(1L << 26), (rng, part) -> Nd.ones(part, UINT8));
    assertThat(narrow.blockRows()).containsOnly(1 << 24);
    assertRefused(huge::toNdArray, "maxResultSize", "saveShards");
    assertRefused(() -> huge.sum(1), "sum: ", "maxResultSize", "mapBlocks");
    assertRefused(() -> huge.reblock(1L << 25), "reblock: ", "2 GiB");
    assertRefused(() -> huge.reblock(1), "reblock: ", "4294967296 blocks");
    assertRefused(() -> nd(0), "at least 1");
    assertRefused(() -> nd(1).asarray(5), "asarray: ", "0-d");
  }

  @Test
  void copiesALocalArrayAtTheCall() {
    NdArray before = local.copy();
    BlockArray sum = x.add(local.get(0));
    local.fill(9);
    assertSame(sum, before.add(before.get(0)));
  }

  @Test
  void emptyArraysWork() {
    for (Shape shape : List.of(Shape.of(0), Shape.of(0, 3), Shape.of(3, 0))) {
      NdArray empty = Nd.zeros(shape, INT8);
      BlockArray blocks = nd(2).asarray(empty).reblock(1).add(1.5);
      assertSame(blocks.mapWithHalo(1, PadMode.EDGE, b -> b.get("1:-1")), empty.add(1.5));
    }
  }

  @Test
  void aFunctionMayChangeTheRowsShapeAndDType() {
    BroadcastArray edges = nd(1).broadcast(Nd.asarray(new double[] {0.5, 2.5}));
    assertSame(
        x.mapBlocks(b -> Nd.searchsorted(edges.value(), b).reshape(b.shape(0), 1, -1)),
        Nd.searchsorted(edges.value(), local).expandDims(1));
    assertSame(x.mapBlocks(b -> b.sum(1)), local.sum(1));
  }

  @Test
  void aFunctionMayRefuseZeros() {
    NdArray matrices = Nd.eye(2).multiply(Nd.arange(1.0, 5.0).reshape(4, 1, 1));
    assertSame(nd(3).asarray(matrices).mapBlocks(Linalg::inv), Linalg.inv(matrices));
  }

  @Test
  void aGivenResultSkipsTheTrial() {
    Function<NdArray, NdArray> inTasksOnly = b -> b.add(TaskContext.get().attemptNumber());
    assertRefused(() -> x.mapBlocks(inTasksOnly), "mapBlocks: ", "trial", "NullPointer");
    assertSame(x.mapBlocks(inTasksOnly, x.shape(), FLOAT64), local);
    assertSame(
        BlockArray.zipBlocks(List.of(x), b -> inTasksOnly.call(b.get(0)), x.shape(), FLOAT64),
        local);
    assertSame(
        x.mapWithHalo(1, PadMode.EDGE, b -> inTasksOnly.call(b.get("1:-1")), x.shape(), FLOAT64),
        local);
    assertRefused(() -> x.mapBlocks(inTasksOnly, Shape.of(6, 3), FLOAT64), "(6, 3)", "7 rows");
  }

  @Test
  void mistakesInAFunctionShowAtTheCall() {
    NdArray captured = local;
    assertRefused(() -> x.mapBlocks(b -> b.add(captured)), "NdArray", "NdSpark.broadcast");
    assertRefused(() -> x.mapBlocks(b -> b.get(":, 3")), "mapBlocks: ", "IndexOutOfBounds");
    assertRefused(() -> x.mapBlocks(b -> b.sum()), "FLOAT64 ()", "3 rows");
    assertRefused(() -> x.mapBlocks(b -> b.get("1:")), "FLOAT64 (2, 3)", "3 rows");
    assertRefused(() -> x.mapBlocks(b -> b.addInPlace(1)), "read-only");
    assertRefused(() -> x.mapBlocks(b -> null), "returned null");
    assertThatThrownBy(() -> x.mapBlocks(null, x.shape(), FLOAT64))
        .isInstanceOf(NullPointerException.class)
        .hasMessage("function");
  }

  @Test
  void aWrongResultFailsItsTask() {
    // The trial has as many rows as this array has columns, so it cannot tell.
    assertJobFails(
        x.mapBlocks(NdArray::transpose)::toNdArray,
        "mapBlocks: for block 2 the function returned FLOAT64 (3, 1) in place of FLOAT64 (1, 3)");
    assertJobFails(
        x.mapBlocks(b -> b.any().getBoolean() ? b.astype(INT64) : b)::toNdArray, "returned INT64");
  }

  @Test
  void zipsArraysThatAreCutDifferently() {
    NdArray labels = Nd.arange(7);
    BlockArray y = nd(2).asarray(labels);
    BlockArray product = y.zipBlocks(x, (a, b) -> a.expandDims(1).multiply(b));
    assertThat(product.blockRows()).isEqualTo(x.blockRows());
    assertSame(product, labels.expandDims(1).multiply(local));
    assertSame(
        BlockArray.zipBlocks(
            List.of(x.astype(BOOL), x.reblock(5), product),
            b -> Nd.where(b.get(0), b.get(2), b.get(1))),
        labels.expandDims(1).multiply(local));
    assertRefused(() -> x.zipBlocks(nd(3).asarray(new int[6]), Nd::add), "(7, 3) and (6,)");
    assertRefused(() -> BlockArray.zipBlocks(List.of(), b -> b.get(0)), "no arrays");
  }

  @Test
  void arithmeticBroadcastsAndPromotes() {
    NdArray column = Nd.arange(1, 8).reshape(7, 1);
    int[] row = {1, 2, 3};
    assertSame(
        x.add(row).multiply(column).subtract(nd(4).asarray(column)).divide(Nd.asarray(2)).pow(2),
        local.add(row).multiply(column).subtract(column).divide(2).pow(2));
    NdArray narrow = sample(FLOAT32, 4, 1);
    assertSame(
        nd(3).asarray(narrow).multiply(2.5).add(new Complex(0, 1)).add(Nd.ones(1, 2, INT8)),
        narrow.multiply(2.5).add(new Complex(0, 1)).add(Nd.ones(1, 2, INT8)));
    assertSame(nd(2).asarray(row).add(row), Nd.asarray(row).add(row));
  }

  @Test
  void mistakesInArithmeticShowAtTheCall() {
    assertRefused(() -> x.add(Nd.ones(7)), "add: shapes (7, 3) and (7,) do not broadcast");
    assertRefused(() -> x.add(Nd.ones(2, 7, 3)), "(2, 7, 3), whose first axis");
    assertRefused(() -> nd(1).asarray(Nd.ones(1, 3)).add(x), "(7, 3), whose first axis");
    assertRefused(() -> x.add(nd(1).asarray(Nd.ones(3))), "toNdArray");
    assertRefused(() -> x.astype(INT8).add(300), "300");
    assertRefused(() -> x.astype(BOOL).subtract(true), "subtract: ");
    assertRefused(() -> x.matmul(Nd.ones(7, 3)), "matmul: shapes (7, 3) and (7, 3)");
    assertRefused(() -> nd(2).asarray(new int[3]).matmul(Nd.ones(3)), "two axes");
  }

  @Test
  void multipliesByALocalMatrixOrVector() {
    NdArray matrix = sample(INT32, 3, 2);
    assertSame(x.matmul(matrix), local.matmul(matrix));
    NdArray stack = sample(FLOAT32, 5, 2, 3);
    assertSame(nd(3).asarray(stack).matmul(matrix.get(":, 0")), stack.matmul(matrix.get(":, 0")));
  }

  @Test
  void takesAChainOfThousandsOfCalls() {
    BlockArray chain = x;
    for (int i = 0; i < 3000; i++) {
      chain = chain.add(1);
    }
    assertSame(chain, local.add(3000));
  }

  @ParameterizedTest
  @EnumSource
  void aHaloShowsThePaddedArray(PadMode mode) {
    // Rows, rows in a block, and width: also wider than a block, and than the whole array.
    for (int[] sizes : new int[][] {{7, 3, 1}, {3, 2, 7}, {1, 1, 2}}) {
      NdArray whole = Nd.arange(1, 2L * sizes[0] + 1, INT16).reshape(-1, 2);
      int width = sizes[2];
      NdArray padded = Nd.pad(whole, new long[][] {{width, width}, {0, 0}}, mode);
      assertSame(
          nd(sizes[1])
              .asarray(whole)
              .mapWithHalo(width, mode, b -> b.slidingWindowView(2 * width + 1, 0)),
          padded.slidingWindowView(2 * width + 1, 0));
    }
  }

  @Test
  void stencilsChain() {
    NdArray expected = Nd.arange(9.0).square();
    BlockArray actual = nd(5).asarray(expected).mapWithHalo(0, PadMode.WRAP, b -> b);
    for (int step = 0; step < 3; step++) {
      actual = actual.mapWithHalo(1, PadMode.WRAP, b -> Nd.diff(b, 2));
      expected = Nd.diff(Nd.pad(expected, 1, PadMode.WRAP), 2);
    }
    assertSame(actual, expected);
    assertRefused(() -> x.mapWithHalo(-1, PadMode.EDGE, b -> b), "width is -1");
    assertRefused(() -> x.mapWithHalo(1, PadMode.EDGE, b -> b), "(5, 3), where 3 rows");
  }

  @Test
  void aSeedGivesTheSameNumbersInAnyBlocks() {
    // Three stripes, of which the last is short.
    Shape shape = Shape.of(5, 400_000);
    Function2<Generator, Shape, NdArray> bytes = (rng, part) -> rng.integers(0, 256, part, UINT8);
    NdArray whole = nd(5).generate(3, shape, bytes).toNdArray();
    assertSame(nd(3).generate(3, shape, bytes), whole);
    NdArray starts = Nd.concat(whole, nd(5).generate(4, shape, bytes).toNdArray()).get(":, :4");
    assertThat(Nd.uniqueValues(starts.matmul(Nd.asarray(new long[] {1, 1 << 8, 1 << 16, 1 << 24}))))
        .hasShape(10);
    assertSame(nd(5).generate(3, Shape.of(0, 2), bytes), Nd.zeros(0, 2, UINT8));
    assertRefused(() -> nd(5).generate(3, shape, (rng, part) -> rng.normal(0, -1, part)), "scale");
    assertRefused(
        () -> nd(5).generate(3, shape, (rng, part) -> rng.random(Shape.of(1))), "(1,) in place of");
  }
}
