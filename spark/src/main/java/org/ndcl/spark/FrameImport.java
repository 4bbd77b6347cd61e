package org.ndcl.spark;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.ndcl.Nd;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import scala.Tuple2;

/** Makes a matrix of a DataFrame's columns, by turning its rows into raw bytes. */
final class FrameImport {
  private static final String FUNCTION = "fromDataFrame";
  private static final int PIECE_BYTES = 1 << 20;

  private FrameImport() {}

  static Node of(
      SparkSession spark,
      Dataset<Row> frame,
      String[] wanted,
      BiFunction<DType, Shape, Long> blockRows) {
    Dataset<Row> chosen = wanted.length == 0 ? frame : select(frame, wanted);
    ColumnType type = commonType(chosen.schema());
    String[] names = chosen.columns();
    long mostRows = blockRows.apply(type.dtype, Shape.of(0, names.length));
    JavaPairRDD<Long, byte[]> pieces =
        chosen.javaRDD().mapPartitionsToPair(rows -> piecesOf(rows, type, names, mostRows));
    return StoredRows.of(FUNCTION, spark, pieces, type.dtype, names.length, mostRows);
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

  private static Iterator<Tuple2<Long, byte[]>> piecesOf(
      Iterator<Row> rows, ColumnType type, String[] names, long blockRows) {
    int rowBytes = names.length * type.dtype.itemSize();
    ByteBuffer piece =
        ByteBuffer.allocate(Math.max(rowBytes, PIECE_BYTES)).order(ByteOrder.nativeOrder());
    return new Iterator<>() {
      private long taken;

      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      public Tuple2<Long, byte[]> next() {
        long firstRow = taken;
        piece.clear();
        do {
          write(rows.next(), type, names, piece);
          taken++;
        } while (piece.remaining() >= rowBytes && taken % blockRows != 0 && rows.hasNext());
        return new Tuple2<>(firstRow, Arrays.copyOf(piece.array(), piece.position()));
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
}
