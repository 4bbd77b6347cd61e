package org.ndcl.spark;

import java.io.Serializable;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.ndcl.NdArray;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/**
 * A local array that the functions of blocks may capture, which an {@link NdArray} cannot be. It
 * travels to each executor once.
 *
 * <pre>{@code
 * BroadcastArray edges = nd.broadcast(Nd.linspace(0, 1, 11));
 * BlockArray bins = x.mapBlocks(block -> Nd.searchsorted(edges.value(), block));
 * }</pre>
 */
public final class BroadcastArray implements Serializable {
  private static final long serialVersionUID = 1;

  /** The elements. */
  private final Broadcast<byte[]> bytes;

  /** Their type. */
  private final DType dtype;

  /** The shape. */
  private final long[] lengths;

  BroadcastArray(String function, SparkSession spark, NdArray x) {
    if (x.size() > Split.MAX_BYTES / x.dtype().itemSize()) {
      throw new IllegalArgumentException(
          "%s: %s %s reaches the limit of 2 GiB for an array that every task gets whole"
              .formatted(function, x.dtype(), x.shape()));
    }
    this.bytes = JavaSparkContext.fromSparkContext(spark.sparkContext()).broadcast(RawBytes.of(x));
    this.dtype = x.dtype();
    this.lengths = x.shape().toArray();
  }

  /** {@return a new copy of the array on the default device, which in a task is the task's own} */
  public NdArray value() {
    return RawBytes.read(bytes.value(), dtype, Shape.of(lengths));
  }
}
