package org.ndcl.spark;

import java.io.IOException;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.ndcl.Generator;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.io.Npy;

/**
 * Makes {@link BlockArray}s in a Spark session. It is immutable, and stays on the driver.
 *
 * <pre>{@code
 * NdSpark nd = NdSpark.of(spark);
 * BlockArray x = nd.load("hdfs:///data/samples.npy");
 * BlockArray noise = nd.generate(42, x.shape(), Generator::standardNormal);
 * }</pre>
 */
public final class NdSpark {
  private final SparkSession spark;
  private final BiFunction<DType, Shape, Long> blockRows;

  private NdSpark(SparkSession spark, BiFunction<DType, Shape, Long> blockRows) {
    this.spark = spark;
    this.blockRows = blockRows;
  }

  /**
   * {@return a maker of arrays with blocks of up to 64 MiB and 2²⁴ elements}
   *
   * @param spark the session, which must not be a Spark Connect client
   */
  public static NdSpark of(SparkSession spark) {
    return new NdSpark(Objects.requireNonNull(spark, "spark"), Split::defaultBlockRows);
  }

  /**
   * {@return a maker of arrays with blocks of up to this many rows}
   *
   * @param rows at least 1; a block must stay under 2 GiB
   */
  public NdSpark withBlockRows(long rows) {
    Split.requirePositive("withBlockRows", rows);
    return new NdSpark(spark, (dtype, shape) -> rows);
  }

  /**
   * {@return a distributed copy of local data} The driver keeps the bytes, to serve the executors.
   *
   * @param data an {@link NdArray} with at least one axis, or Java data that {@link Nd#asarray}
   *     makes one of
   */
  public BlockArray asarray(Object data) {
    try (Scope scope = Nd.scope()) {
      NdArray x = Nd.asarray(data);
      return new BlockArray(LocalArrays.scatter(spark, x, split("asarray", x.dtype(), x.shape())));
    }
  }

  /**
   * Opens a {@code .npy} file, or a folder of such shards, through Hadoop's file system. Only
   * headers are read now. Each task reads the rows of its own block, and fails if their file has
   * changed.
   *
   * <p>Shards are joined along the first axis in the order of their names, with {@code part-2}
   * before {@code part-10}. Names that start with {@code _} or a dot, or do not end in {@code
   * .npy}, are skipped. No block spans two shards.
   *
   * @param path a path or URI that every executor can read
   * @return the array
   * @throws IOException if a file is missing or is one that {@link Npy#load} refuses, if its array
   *     is 0-d, or if shards differ in dtype or in the shape of a row
   */
  public BlockArray load(String path) throws IOException {
    return new BlockArray(NpyLoader.load(spark, path, blockRows));
  }

  /**
   * {@return random numbers, which the executors draw} They follow from the seed, the shape and the
   * function alone, so they are the same in any blocks and on every recomputation. They differ from
   * those of {@code Generator.of(seed)}.
   *
   * @param seed any number
   * @param shape the shape of the result
   * @param draw draws some of the rows, as {@code (rng, part) -> rng.normal(5, 2, part, FLOAT32)}
   *     does; the driver calls it once, to find the dtype
   */
  public BlockArray generate(long seed, Shape shape, Function2<Generator, Shape, NdArray> draw) {
    Split split = split("generate", RandomRows.trial(shape, draw), shape);
    return new BlockArray(RandomRows.of(spark, split, seed, draw));
  }

  /**
   * Makes a matrix of columns of booleans, integers, floats or doubles. Its dtype is the one to
   * which NumPy would promote them. No block spans two partitions. If a partition is longer than a
   * block, the rows move in a shuffle when they are first used.
   *
   * <p>This runs a job, which counts the rows and fixes their order by storing them on two
   * executors for as long as the array is reachable. If both copies of a block are lost and Spark
   * computes it differently, using the array fails. A null fails the job.
   *
   * @param frame the DataFrame
   * @param columns the exact names of the columns to take; with none, all are taken
   * @return the matrix
   * @throws IllegalArgumentException if a column is missing or of another type
   */
  public BlockArray fromDataFrame(Dataset<Row> frame, String... columns) {
    return new BlockArray(FrameImport.of(spark, frame, columns, blockRows));
  }

  /**
   * {@return a copy of a local array for the functions of blocks to capture}
   *
   * @param x an array under 2 GiB
   */
  public BroadcastArray broadcast(NdArray x) {
    return new BroadcastArray("broadcast", spark, x);
  }

  private Split split(String function, DType dtype, Shape shape) {
    return Split.even(
        function, dtype, shape, blockRows.apply(dtype, Split.requireRows(function, shape)));
  }
}
