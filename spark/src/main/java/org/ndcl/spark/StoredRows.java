package org.ndcl.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import scala.Function1;
import scala.Tuple2;

/**
 * Makes a matrix of partitions whose lengths are not known yet. No block spans two of them.
 *
 * <p>Spark may put other rows, or the same in another order, into a partition that it computes
 * again. So the bytes are stored on two executors while they are counted, and each block is checked
 * against the checksum that it had then, in case both copies were lost.
 */
final class StoredRows {
  /** Scala's function from a partition's number to a boolean. */
  private interface HasRows extends Function1<Object, Object>, Serializable {}

  private StoredRows() {}

  /**
   * A piece's key is the row of its partition at which it starts. Pieces come in order, and one
   * starts at every multiple of {@code blockRows}.
   */
  static Node of(
      String function,
      SparkSession spark,
      JavaPairRDD<Long, byte[]> pieces,
      DType dtype,
      int columns,
      long blockRows) {
    pieces.persist(StorageLevel.MEMORY_AND_DISK_2());
    try {
      List<List<Tuple2<Long, Long>>> partitions =
          pieces.mapPartitions(all -> List.of(fingerprints(all, blockRows)).iterator()).collect();
      List<Tuple2<Long, Long>> blocks = partitions.stream().flatMap(List::stream).toList();
      long[] lengths =
          blocks.stream().mapToLong(block -> block._1() / dtype.itemSize() / columns).toArray();
      Split split = Split.of(function, dtype, Shape.of(0, columns), lengths);
      if (blocks.isEmpty()) {
        return Node.source(spark, split, block -> split.zeros(0));
      }
      Node.Step step =
          (block, inputs, delivered) -> {
            byte[] bytes = RawBytes.join(delivered);
            requireUnchanged(function, bytes, blocks.get(block));
            return RawBytes.read(bytes, dtype, split.shape(block));
          };
      int[] counts = partitions.stream().mapToInt(List::size).toArray();
      return new Node(
          spark, split, new Node.Plan(step, List.of(), deliver(pieces, counts, blockRows)));
    } catch (Exception failure) {
      pieces.unpersist(false);
      throw failure;
    }
  }

  /** The length and the checksum of each block of a partition. */
  private static List<Tuple2<Long, Long>> fingerprints(
      Iterator<Tuple2<Long, byte[]>> pieces, long blockRows) {
    List<Tuple2<Long, Long>> blocks = new ArrayList<>();
    long length = 0;
    CRC32C checksum = new CRC32C();
    while (pieces.hasNext()) {
      Tuple2<Long, byte[]> piece = pieces.next();
      if (piece._1() % blockRows == 0 && length > 0) {
        blocks.add(new Tuple2<>(length, checksum.getValue()));
        length = 0;
        checksum.reset();
      }
      length += piece._2().length;
      checksum.update(piece._2());
    }
    if (length > 0) {
      blocks.add(new Tuple2<>(length, checksum.getValue()));
    }
    return blocks;
  }

  private static void requireUnchanged(
      String function, byte[] block, Tuple2<Long, Long> fingerprint) {
    CRC32C checksum = new CRC32C();
    checksum.update(block);
    if (block.length != fingerprint._1() || checksum.getValue() != fingerprint._2()) {
      throw new IllegalStateException(
          function
              + ": a partition was lost, and Spark computed it again with other rows or in"
              + " another order; sort the DataFrame by a unique key, or checkpoint it");
    }
  }

  /** Spark reads a partition only from its start, so it takes a shuffle to divide one. */
  private static JavaRDD<byte[]> deliver(
      JavaPairRDD<Long, byte[]> pieces, int[] blockCounts, long blockRows) {
    int[] firstBlocks = new int[blockCounts.length + 1];
    boolean isDivided = false;
    for (int partition = 0; partition < blockCounts.length; partition++) {
      firstBlocks[partition + 1] = firstBlocks[partition] + blockCounts[partition];
      isDivided |= blockCounts[partition] > 1;
    }
    if (!isDivided) {
      HasRows hasRows = partition -> blockCounts[(int) partition] > 0;
      return pieces.wrapRDD(PartitionPruningRDD.create(pieces.rdd(), hasRows)).values();
    }
    return Exchange.shuffle(
        pieces
            // A partition that was computed again may have grown.
            .filter(piece -> piece._1() / blockRows < blockCounts[TaskContext.getPartitionId()])
            .map(
                piece -> {
                  long block = firstBlocks[TaskContext.getPartitionId()] + piece._1() / blockRows;
                  return new Tuple2<>(Exchange.key(block, piece._1() % blockRows), piece._2());
                }),
        firstBlocks[blockCounts.length]);
  }
}
