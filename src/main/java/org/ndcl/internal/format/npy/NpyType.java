package org.ndcl.internal.format.npy;

import java.io.IOException;
import java.nio.ByteOrder;
import java.util.List;
import org.ndcl.core.DType;

/**
 * How a {@code .npy} file stores one element: the header's {@code descr}, such as {@code '<f8'}.
 *
 * @param dtype the element's type
 * @param byteOrder the order of the bytes of each number
 */
public record NpyType(DType dtype, ByteOrder byteOrder) {
  static NpyType parse(PythonLiteral descr) throws IOException {
    if (descr.value() instanceof List<?>) {
      throw unsupported("records", descr, "save each field as an array of its own");
    }
    if (!(descr.value() instanceof String spelling) || spelling.isEmpty()) {
      throw NpyHeader.damaged("descr is " + descr + ", not a type");
    }
    ByteOrder byteOrder =
        switch (spelling.charAt(0)) {
          case '<' -> ByteOrder.LITTLE_ENDIAN;
          case '>' -> ByteOrder.BIG_ENDIAN;
          default -> ByteOrder.nativeOrder();
        };
    String code = spelling.replaceFirst("^[<>=|]", "");
    try {
      return new NpyType(DType.of(code), byteOrder);
    } catch (IllegalArgumentException unknown) {
      throw unsupported(code, descr);
    }
  }

  String descr() {
    char mark = byteOrder.equals(ByteOrder.BIG_ENDIAN) ? '>' : '<';
    char kind =
        switch (dtype) {
          case BOOL -> 'b';
          case INT8, INT16, INT32, INT64 -> 'i';
          case UINT8, UINT16, UINT32, UINT64 -> 'u';
          case FLOAT16, FLOAT32, FLOAT64 -> 'f';
          case COMPLEX64, COMPLEX128 -> 'c';
        };
    return "" + (dtype.itemSize() == 1 ? '|' : mark) + kind + dtype.itemSize();
  }

  private static IOException unsupported(String code, PythonLiteral descr) {
    if (code.matches("f12|f16|g|c24|c32|G")) {
      return unsupported("long doubles", descr, convertTo("float64 or complex128"));
    }
    return switch (code.matches("\\w\\d*(\\[.*])?") ? code.substring(0, 1) : code) {
      case "O" -> unsupported("pickled Python objects", descr, convertTo("a numeric type"));
      case "S", "U", "a" -> unsupported("strings", descr, convertTo("a numeric type"));
      case "M" -> unsupported("datetime64 values", descr, convertTo("int64"));
      case "m" -> unsupported("timedelta64 values", descr, convertTo("int64"));
      case "V" -> unsupported("raw bytes", descr, "view them in NumPy as a numeric type");
      default -> unsupported("elements of an unknown type", descr, convertTo("a numeric type"));
    };
  }

  private static IOException unsupported(String kind, PythonLiteral descr, String wayOut) {
    return new UnsupportedContentException(
        "it holds " + kind + " (dtype " + descr + "), for which ndcl has no type; " + wayOut);
  }

  private static String convertTo(String type) {
    return "convert the array to " + type + " with NumPy's astype, and save it again";
  }
}
