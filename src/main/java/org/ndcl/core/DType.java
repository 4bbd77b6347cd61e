package org.ndcl.core;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The type of an array's elements. */
public enum DType implements ArrayOption {
  /** True or false, stored in one byte. */
  BOOL(1, "b1", "?", "bool_"),
  /** A signed 8-bit integer, Java's {@code byte}. */
  INT8(1, "i1", "b", "byte"),
  /** A signed 16-bit integer, Java's {@code short}. */
  INT16(2, "i2", "h", "short"),
  /** A signed 32-bit integer, Java's {@code int}. */
  INT32(4, "i4", "i", "intc"),
  /** A signed 64-bit integer, Java's {@code long}. */
  INT64(8, "i8", "q", "l", "p", "n", "int", "int_", "intp", "long", "longlong"),
  /** An unsigned 8-bit integer. */
  UINT8(1, "u1", "B", "ubyte"),
  /** An unsigned 16-bit integer, Java's {@code char}. */
  UINT16(2, "u2", "H", "ushort"),
  /** An unsigned 32-bit integer. */
  UINT32(4, "u4", "I", "uintc"),
  /** An unsigned 64-bit integer. */
  UINT64(8, "u8", "Q", "L", "P", "N", "uint", "uintp", "ulong", "ulonglong"),
  /** An IEEE 754 half-precision number. */
  FLOAT16(2, "f2", "e", "half"),
  /** An IEEE 754 single-precision number, Java's {@code float}. */
  FLOAT32(4, "f4", "f", "single"),
  /** An IEEE 754 double-precision number, Java's {@code double}. */
  FLOAT64(8, "f8", "d", "double", "float"),
  /** A real and an imaginary {@link #FLOAT32}. */
  COMPLEX64(8, "c8", "F", "csingle"),
  /** A real and an imaginary {@link #FLOAT64}. */
  COMPLEX128(16, "c16", "D", "cdouble", "complex");

  private final int itemSize;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> aliases;

  DType(int itemSize, String... aliases) {
    this.itemSize = itemSize;
    this.aliases = List.of(aliases);
  }

  /**
   * Returns the type that NumPy spells this way on 64-bit Linux, such as {@code "float64"}, {@code
   * "f8"}, {@code "<f8"} or {@code "d"}. As in NumPy, {@code "float"} and {@code "int"} are 64 bits
   * wide. A constant's own name is accepted too.
   *
   * @param spelling a name or a type code
   * @return the type
   * @throws IllegalArgumentException if no type is spelled so, or the spelling is big-endian
   */
  public static DType of(String spelling) {
    boolean marked = !spelling.isEmpty() && "<=|".indexOf(spelling.charAt(0)) >= 0;
    String bare = marked ? spelling.substring(1) : spelling;
    for (DType type : values()) {
      if (type.aliases.contains(bare)
          || type.name().equals(bare)
          || type.name().toLowerCase(Locale.ROOT).equals(bare)) {
        return type;
      }
    }
    String hint =
        spelling.startsWith(">")
            ? "arrays have the machine's byte order; Nd.frombuffer reads big-endian bytes"
            : "the types are " + Arrays.toString(values());
    throw new IllegalArgumentException(
        "DType.of: no type is spelled \"" + spelling + "\"; " + hint);
  }

  /** {@return the size of one element in bytes} */
  public int itemSize() {
    return itemSize;
  }
}
