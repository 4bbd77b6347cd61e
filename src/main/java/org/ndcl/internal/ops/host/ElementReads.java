package org.ndcl.internal.ops.host;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.Complex;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Slicing;
import org.ndcl.internal.lazy.Elements;
import org.ndcl.internal.lazy.Tensor;

/** Reads a tensor's elements as Java scalars and arrays. */
public final class ElementReads {
  public static final int MAX_JAVA_ARRAY_LENGTH = Integer.MAX_VALUE - 8;
  private static final int ARRAY_HEADER_BYTES = 16;

  private ElementReads() {}

  public static double getDouble(Tensor x, long... indices) {
    long element = realElement("getDouble", x, indices);
    return x.dtype() == DType.FLOAT64
        ? Double.longBitsToDouble(element)
        : new Scalar(x.dtype(), element, 0).realValue();
  }

  public static long getLong(Tensor x, long... indices) {
    long element = realElement("getLong", x, indices);
    return Kind.isFloating(x.dtype())
        ? new Scalar(x.dtype(), element, 0).as(DType.INT64).real()
        : element;
  }

  public static boolean getBoolean(Tensor x, long... indices) {
    return Elements.get(x, position("getBoolean", x, indices)).as(DType.BOOL).real() != 0;
  }

  public static Complex getComplex(Tensor x, long... indices) {
    Scalar element = Elements.get(x, position("getComplex", x, indices));
    return new Complex(element.realValue(), element.imagValue());
  }

  /** All elements in C order, in one array of the given class. */
  public static <T> T flat(String function, Tensor x, Class<T> arrayType) {
    return arrayType.cast(read(function, x, arrayType.getComponentType(), x.size()));
  }

  @SuppressWarnings("unchecked") // Class.cast refuses a box for a primitive class.
  public static <T> T nested(Tensor x, Class<T> type) {
    Class<?> element = type;
    int ndim = 0;
    for (; element.isArray(); ndim++) {
      element = element.getComponentType();
    }
    if (ndim != x.ndim()) {
      throw new IllegalArgumentException(
          "to: "
              + type.getSimpleName()
              + " has "
              + ndim
              + " dimensions, but the array has shape "
              + x.shape());
    }
    return (T)
        (ndim == 0
            ? Array.get(read("to", x, JavaElementType.unboxed(element), 1), 0)
            : read("to", x, element, x.shape().toArray()));
  }

  private static Object read(String function, Tensor x, Class<?> element, long... lengths) {
    JavaElementType primitive = JavaElementType.of(element);
    if (primitive == null) {
      throw new IllegalArgumentException(
          function + ": elements are read as primitives or Complex, not " + element.getName());
    }
    int[] dimensions = new int[lengths.length];
    double arrays = 1;
    double bytes = (double) x.size() * primitive.dtype.itemSize();
    for (int axis = 0; axis < lengths.length; axis++) {
      if (lengths[axis] > MAX_JAVA_ARRAY_LENGTH) {
        throw new IllegalArgumentException(
            function + ": " + lengths[axis] + " elements fit no Java array; read them in slices");
      }
      dimensions[axis] = (int) lengths[axis];
      bytes += arrays * ARRAY_HEADER_BYTES;
      arrays *= dimensions[axis];
    }
    HeapLimit.requireRoom(function, bytes, "read the array in slices");
    Object result = Array.newInstance(element, dimensions);
    List<Object> rows = new ArrayList<>();
    collectRows(result, lengths.length, rows);
    HostData.emit(x, primitive.dtype, Order.C, new RowCursor(primitive, rows, false));
    return result;
  }

  private static void collectRows(Object array, int ndim, List<Object> rows) {
    if (ndim == 1) {
      rows.add(array);
      return;
    }
    for (Object child : (Object[]) array) {
      collectRows(child, ndim - 1, rows);
    }
  }

  private static long realElement(String function, Tensor x, long[] indices) {
    if (Kind.isComplex(x.dtype())) {
      throw notReal(function, x);
    }
    return Elements.getReal(x, position(function, x, indices));
  }

  private static IllegalArgumentException notReal(String function, Tensor x) {
    return new IllegalArgumentException(
        function + ": the array is " + x.dtype() + "; use getComplex");
  }

  private static long position(String function, Tensor x, long[] indices) {
    boolean onlyElement = indices.length == 0 && x.size() == 1;
    return onlyElement ? x.layout().offset() : Slicing.position(function, x.layout(), indices);
  }
}
