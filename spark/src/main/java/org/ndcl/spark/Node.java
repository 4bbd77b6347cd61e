package org.ndcl.spark;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import org.ndcl.NdArray;

/**
 * How the blocks of one array are made. Nodes stay on the driver; a {@link Stage} ships their
 * steps. Block {@code i} needs block {@code i} of each input, and partition {@code i} of the
 * delivery.
 */
final class Node {
  /** Makes one block, in a task. */
  interface Step extends Serializable {
    NdArray compute(int block, List<NdArray> inputs, List<byte[]> delivered) throws Exception;
  }

  /** A step and what it needs. The delivery is the bytes that come from a shuffle or a cache. */
  record Plan(Step step, List<Node> inputs, @Nullable JavaRDD<byte[]> delivery) {}

  private final SparkSession spark;
  private final Split split;
  private final Plan plan;
  private @Nullable JavaRDD<byte[]> cache;

  Node(SparkSession spark, Split split, Plan plan) {
    this.spark = spark;
    this.split = split;
    this.plan = plan;
  }

  /** An array whose tasks fetch or make their blocks by themselves. */
  static Node source(SparkSession spark, Split split, Function<Integer, NdArray> blocks) {
    Step step = (block, inputs, delivered) -> blocks.call(block);
    return new Node(spark, split, new Plan(step, List.of(), null));
  }

  /** An array made from others, which have as many blocks. */
  static Node derived(List<Node> inputs, Split split, Step step) {
    return new Node(inputs.get(0).spark, split, new Plan(step, List.copyOf(inputs), null));
  }

  /** The step and delivery for blocks that arrive as bytes, in one or more pieces each. */
  static Plan reading(Split split, JavaRDD<byte[]> delivery) {
    Step step =
        (block, inputs, delivered) ->
            RawBytes.read(RawBytes.join(delivered), split.dtype(), split.shape(block));
    return new Plan(step, List.of(), delivery);
  }

  SparkSession spark() {
    return spark;
  }

  JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(spark.sparkContext());
  }

  Split split() {
    return split;
  }

  synchronized Plan plan() {
    return cache == null ? plan : reading(split, cache);
  }

  /** One element for each block. */
  JavaRDD<byte[]> bytes() {
    return Stage.map(this, (block, array) -> List.of(RawBytes.of(array)));
  }

  /** Spark itself refuses a second, different level. */
  synchronized void persist(StorageLevel level) {
    cache = (cache == null ? bytes() : cache).persist(level);
  }

  synchronized void unpersist() {
    if (cache != null) {
      cache.unpersist(false);
      cache = null;
    }
  }
}
