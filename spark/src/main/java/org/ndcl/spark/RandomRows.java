package org.ndcl.spark;

import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.SparkSession;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.Index;
import org.ndcl.core.Shape;

/**
 * Draws an array in stripes of rows, each from a generator of its own. The stripes follow from the
 * shape alone, so the values depend on neither the blocks nor the task that draws them.
 */
final class RandomRows {
  private static final String FUNCTION = "generate";

  /** Enough to fill a kernel, and little to draw in vain at the two ends of a block. */
  private static final long STRIPE_ELEMENTS = 1 << 20;

  private RandomRows() {}

  /** Finds the dtype, and shows the mistakes in the function's arguments. */
  static DType trial(Shape shape, Function2<Generator, Shape, NdArray> draw) {
    BlockFunction.requireSerializable(FUNCTION, draw);
    try (Scope scope = Nd.scope()) {
      Shape row = Split.requireRows(FUNCTION, shape).with(0, 1);
      NdArray drawn = BlockFunction.requireRows(FUNCTION, draw.call(Generator.of(0), row), 1);
      return BlockFunction.require(FUNCTION, "one row", drawn, drawn.dtype(), row).dtype();
    } catch (RuntimeException mistake) {
      throw mistake;
    } catch (Exception failure) {
      throw new IllegalArgumentException(FUNCTION + ": the function failed: " + failure, failure);
    }
  }

  static Node of(
      SparkSession spark, Split split, long seed, Function2<Generator, Shape, NdArray> draw) {
    // With the seed itself, the second stripe of one seed would be the first of the next.
    long firstSeed =
        Generator.of(seed).integers(Long.MIN_VALUE, Long.MAX_VALUE, Shape.of()).getLong();
    return Node.source(spark, split, block -> block(split, block, firstSeed, draw));
  }

  private static NdArray block(
      Split split, int block, long firstSeed, Function2<Generator, Shape, NdArray> draw)
      throws Exception {
    long stripeRows = Math.max(1, STRIPE_ELEMENTS / Math.max(1, Split.rowSize(split.shape())));
    NdArray result = Nd.empty(split.shape(block), split.dtype());
    long offset = split.start(block);
    for (long stripe = offset / stripeRows; stripe * stripeRows < split.stop(block); stripe++) {
      try (Scope scope = Nd.scope()) {
        long first = stripe * stripeRows;
        Shape shape = split.shape().with(0, Math.min(stripeRows, split.rows() - first));
        NdArray drawn = draw.call(Generator.of(firstSeed + stripe), shape);
        long start = Math.max(first, offset);
        long stop = Math.min(first + stripeRows, split.stop(block));
        result
            .at(Index.range(start - offset, stop - offset))
            .set(
                BlockFunction.require(FUNCTION, "block " + block, drawn, split.dtype(), shape)
                    .get(Index.range(start - first, stop - first)));
      }
    }
    return result;
  }
}
