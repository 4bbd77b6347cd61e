package org.ndcl.spark;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.zip.CRC32C;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.PartitionPruningRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import org.ndcl.Nd;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import scala.Function1;
import scala.Tuple2;

/**
 * Makes a matrix of a DataFrame's columns, with a block for each partition that has rows.
 *
 * <p>Spark may put other rows, or the same in another order, into a partition that it computes
 * again. So the bytes are stored on two executors while they are counted, and each block is checked
 * against the checksum that it had then, in case both copies were lost.
 */
final class FrameImport {
  private static final String FUNCTION = "fromDataFrame";
  private static final int PIECE_BYTES = 1 << 20;

  /** Scala's function from a partition's number to a boolean. */
  private interface HasRows extends Function1<Object, Object>, Serializable {}

  private FrameImport() {}

  static Node of(SparkSession spark, Dataset<Row> frame, String[] wanted) {
    Dataset<Row> chosen = wanted.length == 0 ? frame : select(frame, wanted);
    ColumnType type = commonType(chosen.schema());
    String[] names = chosen.columns();
    JavaRDD<byte[]> pieces =
        chosen
            .javaRDD()
            .mapPartitions(rows -> piecesOf(rows, type, names))
            .persist(StorageLevel.MEMORY_AND_DISK_2());
    try {
      List<Tuple2<Long, Long>> partitions =
          pieces.mapPartitions(all -> List.of(lengthAndChecksum(all)).iterator()).collect();
      return fromPartitions(spark, pieces, partitions, type.dtype, names.length);
    } catch (Exception failure) {
      pieces.unpersist(false);
      throw failure;
    }
  }

  private static Dataset<Row> select(Dataset<Row> frame, String[] wanted) {
    List<String> present = List.of(frame.columns());
    Column[] columns = new Column[wanted.length];
    for (int i = 0; i < wanted.length; i++) {
      if (Collections.frequency(present, wanted[i]) != 1) {
        throw new IllegalArgumentException(
            "%s: \"%s\" must name exactly one of the columns %s"
                .formatted(FUNCTION, wanted[i], present));
      }
      // Unquoted, a dot would lead into a struct.
      columns[i] = frame.col("`" + wanted[i].replace("`", "``") + "`");
    }
    return frame.select(columns);
  }

  private static ColumnType commonType(StructType schema) {
    if (schema.isEmpty()) {
      throw new IllegalArgumentException(FUNCTION + ": the DataFrame has no columns");
    }
    List<DType> dtypes = new ArrayList<>();
    for (StructField field : schema.fields()) {
      ColumnType type = ColumnType.of(field.dataType());
      if (type == null) {
        throw new IllegalArgumentException(
            "%s: the column \"%s\" is of type %s; cast it to double or long, or name only the others"
                .formatted(FUNCTION, field.name(), field.dataType().simpleString()));
      }
      dtypes.add(type.dtype);
    }
    return ColumnType.holding(Nd.resultType(dtypes.toArray()));
  }

  private static Iterator<byte[]> piecesOf(Iterator<Row> rows, ColumnType type, String[] names) {
    int rowBytes = names.length * type.dtype.itemSize();
    ByteBuffer piece =
        ByteBuffer.allocate(Math.max(rowBytes, PIECE_BYTES)).order(ByteOrder.nativeOrder());
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      public byte[] next() {
        piece.clear();
        do {
          write(rows.next(), type, names, piece);
        } while (piece.remaining() >= rowBytes && rows.hasNext());
        return Arrays.copyOf(piece.array(), piece.position());
      }
    };
  }

  private static void write(Row row, ColumnType type, String[] names, ByteBuffer piece) {
    for (int column = 0; column < names.length; column++) {
      if (row.isNullAt(column)) {
        throw new IllegalArgumentException(
            "%s: the column \"%s\" holds a null; use na().drop() or na().fill(…) first"
                .formatted(FUNCTION, names[column]));
      }
      type.write(row.get(column), piece);
    }
  }

  private static Tuple2<Long, Long> lengthAndChecksum(Iterator<byte[]> pieces) {
    long length = 0;
    CRC32C checksum = new CRC32C();
    while (pieces.hasNext()) {
      byte[] piece = pieces.next();
      length += piece.length;
      checksum.update(piece);
    }
    return new Tuple2<>(length, checksum.getValue());
  }

  private static Node fromPartitions(
      SparkSession spark,
      JavaRDD<byte[]> pieces,
      List<Tuple2<Long, Long>> partitions,
      DType dtype,
      int columns) {
    List<Tuple2<Long, Long>> blocks = partitions.stream().filter(part -> part._1() > 0).toList();
    long[] blockRows =
        blocks.stream().mapToLong(block -> block._1() / dtype.itemSize() / columns).toArray();
    Split split = Split.of(FUNCTION, dtype, Shape.of(0, columns), blockRows);
    if (blocks.isEmpty()) {
      return Node.source(spark, split, block -> split.zeros(0));
    }
    HasRows hasRows = partition -> partitions.get((int) partition)._1() > 0;
    JavaRDD<byte[]> filled = pieces.wrapRDD(PartitionPruningRDD.create(pieces.rdd(), hasRows));
    Node.Step step =
        (block, inputs, delivered) -> {
          if (!lengthAndChecksum(delivered.iterator()).equals(blocks.get(block))) {
            throw new IllegalStateException(
                FUNCTION
                    + ": a partition was lost, and Spark computed it again with other rows or in"
                    + " another order; sort the DataFrame by a unique key, or checkpoint it");
          }
          return RawBytes.read(RawBytes.join(delivered), dtype, split.shape(block));
        };
    return new Node(spark, split, new Node.Recipe(step, List.of(), filled));
  }
}
