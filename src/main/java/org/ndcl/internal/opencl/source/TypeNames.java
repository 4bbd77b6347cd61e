package org.ndcl.internal.opencl.source;

import org.ndcl.core.DType;

/** Maps a dtype to the OpenCL C type that stores an element, or one part of a complex one. */
public final class TypeNames {
  private TypeNames() {}

  public static String of(DType type) {
    return switch (type) {
      case BOOL, UINT8 -> "uchar";
      case INT8 -> "char";
      case INT16 -> "short";
      case UINT16, FLOAT16 -> "ushort";
      case INT32 -> "int";
      case UINT32 -> "uint";
      case INT64 -> "long";
      case UINT64 -> "ulong";
      case FLOAT32, COMPLEX64 -> "float";
      case FLOAT64, COMPLEX128 -> "double";
    };
  }
}
