package org.ndcl.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.ndcl.Nd;
import org.ndcl.NdArray;
import org.ndcl.Scope;
import org.ndcl.core.Index;

/** Moves whole arrays between the driver and the cluster. */
final class LocalArrays {
  private LocalArrays() {}

  /** Each block is a broadcast of its own, which only the executors that work on it fetch. */
  static Node scatter(SparkSession spark, NdArray x, Split split) {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    List<Broadcast<byte[]>> blocks = new ArrayList<>();
    for (int block = 0; block < split.blocks(); block++) {
      try (Scope scope = Nd.scope()) {
        NdArray rows = x.get(Index.range(split.start(block), split.stop(block)));
        blocks.add(context.broadcast(RawBytes.of(rows)));
      }
    }
    return Node.source(
        spark,
        split,
        block -> RawBytes.read(blocks.get(block).value(), split.dtype(), split.shape(block)));
  }

  /** Spark would refuse too large a result as well, but only after it had computed that much. */
  static NdArray gather(String function, Node x, String wayOut) {
    Split split = x.split();
    long limit = x.context().getConf().getSizeAsBytes("spark.driver.maxResultSize", "1g");
    if (limit > 0 && split.bytes() > limit) {
      throw new IllegalArgumentException(
          "%s: %s %s takes %d bytes, but spark.driver.maxResultSize is %d; raise that, or %s"
              .formatted(function, split.dtype(), split.shape(), split.bytes(), limit, wayOut));
    }
    List<byte[]> blocks = x.bytes().collect();
    try (Scope scope = Nd.scope()) {
      List<NdArray> arrays = new ArrayList<>();
      for (int block = 0; block < split.blocks(); block++) {
        arrays.add(RawBytes.read(blocks.get(block), split.dtype(), split.shape(block)));
      }
      return scope.keep(Nd.concat(arrays));
    }
  }
}
