package org.ndcl.internal.format.npy;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;

/**
 * The header of a {@code .npy} file, parsed from and written as a Python dictionary.
 *
 * @param type how each element is stored
 * @param order C or F
 * @param shape the array's shape
 */
public record NpyHeader(NpyType type, Order order, Shape shape) {
  private static final Set<String> KEYS = Set.of("descr", "fortran_order", "shape");

  /** NumPy leaves room for the slowest axis to grow to this many digits in place. */
  private static final int GROWING_AXIS_DIGITS = 21;

  static NpyHeader parse(String text) throws IOException {
    PythonLiteral header = PythonLiteralParser.parse(text);
    if (!(header.value() instanceof Map<?, ?> entries) || !entries.keySet().equals(KEYS)) {
      throw damaged("it must have just the keys descr, fortran_order and shape, but is " + header);
    }
    return new NpyHeader(
        NpyType.parse(entry(entries, "descr")),
        parseOrder(entry(entries, "fortran_order")),
        parseShape(entry(entries, "shape")));
  }

  static IOException damaged(String fault) {
    return new IOException("the header is damaged: " + fault + "; copy or save the file again");
  }

  /** Returns everything before the first element, as {@code numpy.save} writes it. */
  public ByteBuffer bytes() {
    return NpyPreamble.around(text());
  }

  /** Returns the dictionary, spelled and spaced as {@code numpy.save} writes it. */
  private String text() {
    String dictionary =
        "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }"
            .formatted(type.descr(), order == Order.F ? "True" : "False", shape);
    if (shape.ndim() == 0) {
      return dictionary;
    }
    long slowestAxis = shape.get(order == Order.F ? -1 : 0);
    return dictionary + " ".repeat(GROWING_AXIS_DIGITS - Long.toString(slowestAxis).length());
  }

  public long dataBytes() throws IOException {
    int itemSize = type.dtype().itemSize();
    if (shape.size() > Long.MAX_VALUE / itemSize) {
      throw damaged("the size in bytes of " + summary() + " overflows a long");
    }
    return shape.size() * itemSize;
  }

  String summary() {
    return type.dtype() + " " + shape;
  }

  private static PythonLiteral entry(Map<?, ?> entries, String key) {
    return (PythonLiteral) Objects.requireNonNull(entries.get(key));
  }

  private static Order parseOrder(PythonLiteral fortranOrder) throws IOException {
    if (fortranOrder.value() instanceof Boolean fortran) {
      return fortran ? Order.F : Order.C;
    }
    throw damaged("fortran_order is " + fortranOrder + ", not True or False");
  }

  private static Shape parseShape(PythonLiteral shape) throws IOException {
    if (!(shape.value() instanceof List<?> items)) {
      throw damaged("shape is " + shape + ", not a tuple");
    }
    long[] dimensions = new long[items.size()];
    for (int axis = 0; axis < dimensions.length; axis++) {
      if (!(items.get(axis) instanceof BigInteger length) || length.bitLength() >= Long.SIZE) {
        throw damaged("shape " + shape + " has a dimension that is no 64-bit integer");
      }
      dimensions[axis] = length.longValue();
    }
    try {
      return Shape.of(dimensions);
    } catch (IllegalArgumentException impossible) {
      throw damaged(String.valueOf(impossible.getMessage()));
    }
  }
}
