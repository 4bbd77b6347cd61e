package org.ndcl.spark;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.ndcl.core.Copy;
import org.ndcl.core.Shape;

/** Makes a DataFrame of a vector or a matrix, with a partition for each block. */
final class FrameExport {
  private FrameExport() {}

  static Dataset<Row> of(Node x, String[] names) {
    Shape shape = x.split().shape();
    long width = Split.rowSize(shape);
    if (shape.ndim() > 2 || width == 0 || (names.length > 0 && names.length != width)) {
      throw new IllegalArgumentException(
          ("toDataFrame: shape %s does not suit the names %s; it takes a vector or a matrix with"
                  + " columns, and a name for each column or for none")
              .formatted(shape, Arrays.toString(names)));
    }
    int columns = Math.toIntExact(width);
    ColumnType type = ColumnType.holding(x.split().dtype());
    List<StructField> fields = new ArrayList<>();
    for (int i = 0; i < columns; i++) {
      fields.add(
          DataTypes.createStructField(names.length > 0 ? names[i] : "_c" + i, type.sql, false));
    }
    JavaRDD<Row> rows =
        Rowwise.map("toDataFrame", x, block -> block.astype(type.dtype, Copy.IF_NEEDED))
            .bytes()
            .flatMap(block -> rowsOf(block, type, columns));
    return x.spark().createDataFrame(rows, DataTypes.createStructType(fields));
  }

  private static Iterator<Row> rowsOf(byte[] block, ColumnType type, int columns) {
    ByteBuffer bytes = ByteBuffer.wrap(block).order(ByteOrder.nativeOrder());
    return IntStream.range(0, block.length / type.dtype.itemSize() / columns)
        .mapToObj(
            row -> {
              Object[] values = new Object[columns];
              Arrays.setAll(values, column -> type.read(bytes));
              return RowFactory.create(values);
            })
        .iterator();
  }
}
