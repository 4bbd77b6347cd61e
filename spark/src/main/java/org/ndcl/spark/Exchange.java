package org.ndcl.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.Partitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.ndcl.NdArray;
import org.ndcl.core.Index;
import scala.Tuple2;

/** Moves rows between blocks, in one shuffle that carries those rows and no others. */
final class Exchange {
  /** The rows of the whole array from {@code start} up to {@code stop}. */
  record Run(long start, long stop) {}

  /** Which rows each new block wants, in order. */
  interface Wants extends Serializable {
    List<Run> of(int block);
  }

  private Exchange() {}

  /** The same array, cut in other places. */
  static Node recut(Node x, Split cut) {
    if (x.split().isCutLike(cut)) {
      return x;
    }
    Wants wants = block -> List.of(new Run(cut.start(block), cut.stop(block)));
    return new Node(x.spark(), cut, Node.reading(cut, deliver(x, cut.blocks(), wants)));
  }

  /** Cuts all arrays like the one with the widest rows, which then need not move. */
  static List<Node> align(String function, List<Node> arrays) {
    Split widest =
        arrays.stream()
            .map(Node::split)
            .max(Comparator.comparingLong(Split::rowBytes))
            .orElseThrow(() -> new IllegalArgumentException(function + ": there are no arrays"));
    Node first = arrays.get(0);
    for (Node x : arrays) {
      if (x.split().rows() != first.split().rows()) {
        throw new IllegalArgumentException(
            "%s: shapes %s and %s differ in their number of rows"
                .formatted(function, first.split().shape(), x.split().shape()));
      }
    }
    return arrays.stream()
        .map(x -> recut(x, widest.holding(function, x.split().dtype(), x.split().shape())))
        .toList();
  }

  /** An RDD with a partition for each new block, whose pieces join to the rows that it wants. */
  static JavaRDD<byte[]> deliver(Node x, int blocks, Wants wants) {
    Split source = x.split();
    return shuffle(
        Stage.map(x, (block, array) -> piecesOf(array, source.start(block), blocks, wants)),
        blocks);
  }

  /** Says where a piece goes: to a new block, and there to the row at which it starts. */
  static long key(long block, long row) {
    return (block << Integer.SIZE) + row;
  }

  /** An RDD with a partition for each new block, which has the pieces with its keys, in order. */
  static JavaRDD<byte[]> shuffle(JavaRDD<Tuple2<Long, byte[]>> pieces, int blocks) {
    return JavaPairRDD.fromJavaRDD(pieces)
        .repartitionAndSortWithinPartitions(new ByBlock(blocks))
        .values();
  }

  private static List<Tuple2<Long, byte[]>> piecesOf(
      NdArray array, long firstRow, int blocks, Wants wants) {
    List<Tuple2<Long, byte[]>> pieces = new ArrayList<>();
    for (int block = 0; block < blocks; block++) {
      long row = 0;
      for (Run run : wants.of(block)) {
        long start = Math.max(run.start(), firstRow);
        long stop = Math.min(run.stop(), firstRow + array.shape(0));
        if (start < stop) {
          NdArray rows = array.get(Index.range(start - firstRow, stop - firstRow));
          pieces.add(new Tuple2<>(key(block, row + start - run.start()), RawBytes.of(rows)));
        }
        row += run.stop() - run.start();
      }
    }
    return pieces;
  }

  private static final class ByBlock extends Partitioner {
    private static final long serialVersionUID = 1;

    private final int blocks;

    ByBlock(int blocks) {
      this.blocks = blocks;
    }

    @Override
    public int numPartitions() {
      return blocks;
    }

    @Override
    public int getPartition(Object key) {
      return (int) ((Long) key >>> Integer.SIZE);
    }
  }
}
