package org.ndcl.internal.format.safetensors;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/** The types of element that ndcl reads, by the names that a header gives them. */
enum StoredType {
  BOOL(DType.BOOL),
  U8(DType.UINT8),
  I8(DType.INT8),
  U16(DType.UINT16),
  I16(DType.INT16),
  U32(DType.UINT32),
  I32(DType.INT32),
  U64(DType.UINT64),
  I64(DType.INT64),
  F16(DType.FLOAT16),
  F32(DType.FLOAT32),
  F64(DType.FLOAT64),
  C64(DType.COMPLEX64),
  /** The upper half of a float. It comes after F32, which is what a save chooses. */
  BF16(DType.FLOAT32);

  /** The type of the loaded array. */
  final DType dtype;

  StoredType(DType dtype) {
    this.dtype = dtype;
  }

  static @Nullable StoredType named(String name) {
    return Stream.of(values()).filter(type -> type.name().equals(name)).findFirst().orElse(null);
  }

  static @Nullable StoredType of(DType dtype) {
    return Stream.of(values()).filter(type -> type.dtype == dtype).findFirst().orElse(null);
  }

  int itemSize() {
    return this == BF16 ? Short.BYTES : dtype.itemSize();
  }
}
