package org.ndcl.spark;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/** The types of column that an array's elements can be, and how one value lies in raw bytes. */
enum ColumnType {
  BOOLEAN(DataTypes.BooleanType, DType.BOOL),
  BYTE(DataTypes.ByteType, DType.INT8),
  SHORT(DataTypes.ShortType, DType.INT16),
  INTEGER(DataTypes.IntegerType, DType.INT32),
  LONG(DataTypes.LongType, DType.INT64),
  FLOAT(DataTypes.FloatType, DType.FLOAT32),
  DOUBLE(DataTypes.DoubleType, DType.FLOAT64),
  /** What Spark makes of Parquet's unsigned 64-bit integers. It is only ever written. */
  UNSIGNED_LONG(DataTypes.createDecimalType(20, 0), DType.UINT64);

  @SuppressWarnings("ImmutableEnumChecker") // Spark's types are immutable.
  final DataType sql;

  final DType dtype;

  ColumnType(DataType sql, DType dtype) {
    this.sql = sql;
    this.dtype = dtype;
  }

  static @Nullable ColumnType of(DataType sql) {
    return Arrays.stream(values())
        .filter(type -> type != UNSIGNED_LONG && type.sql.equals(sql))
        .findFirst()
        .orElse(null);
  }

  /** The narrowest type that holds every value of a dtype. */
  static ColumnType holding(DType dtype) {
    return switch (dtype) {
      case BOOL -> BOOLEAN;
      case INT8 -> BYTE;
      case INT16, UINT8 -> SHORT;
      case INT32, UINT16 -> INTEGER;
      case INT64, UINT32 -> LONG;
      case UINT64 -> UNSIGNED_LONG;
      case FLOAT16, FLOAT32 -> FLOAT;
      case FLOAT64 -> DOUBLE;
      case COMPLEX64, COMPLEX128 ->
          throw new IllegalArgumentException(
              "toDataFrame: Spark has no type for "
                  + dtype
                  + "; put real() and imag() in columns of their own with mapBlocks");
    };
  }

  Object read(ByteBuffer bytes) {
    return switch (this) {
      case BOOLEAN -> bytes.get() != 0;
      case BYTE -> bytes.get();
      case SHORT -> bytes.getShort();
      case INTEGER -> bytes.getInt();
      case LONG -> bytes.getLong();
      case FLOAT -> bytes.getFloat();
      case DOUBLE -> bytes.getDouble();
      case UNSIGNED_LONG -> new BigDecimal(Long.toUnsignedString(bytes.getLong()));
    };
  }

  /** Takes a value of this type or of a narrower one. */
  void write(Object value, ByteBuffer bytes) {
    Number number =
        value instanceof Boolean truth ? Integer.valueOf(truth ? 1 : 0) : (Number) value;
    switch (this) {
      case BOOLEAN, BYTE -> bytes.put(number.byteValue());
      case SHORT -> bytes.putShort(number.shortValue());
      case INTEGER -> bytes.putInt(number.intValue());
      case LONG, UNSIGNED_LONG -> bytes.putLong(number.longValue());
      case FLOAT -> bytes.putFloat(number.floatValue());
      case DOUBLE -> bytes.putDouble(number.doubleValue());
    }
  }
}
