package org.ndcl.internal.ops.index;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.layout.Slicing;
import org.ndcl.internal.lazy.Elements;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.Elementwise;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.tracking.Tracking;

/**
 * Writes to a single element. A scalar, or an array of one element of the same dtype, is stored
 * directly. Any other value is written as to a 0-d view, which has the same rules.
 */
public final class ElementWrites {
  private ElementWrites() {}

  public static void setDouble(Tensor x, double value, long... indices) {
    long position = Slicing.position("setDouble", x.layout(), indices);
    Elementwise.beginWrite("setDouble", x);
    Elements.set(x, position, partOf(value, x.dtype()), 0);
  }

  public static void setLong(Tensor x, long value, long... indices) {
    long position = Slicing.position("setLong", x.layout(), indices);
    Elementwise.beginWrite("setLong", x);
    Elements.set(x, position, JavaScalars.convertInteger("setLong", value, x.dtype()).real(), 0);
  }

  public static void set(Tensor x, long position, Object value) {
    Elementwise.beginWrite("set", x);
    if (value instanceof Double || isInteger(value)) {
      Elements.set(x, position, partOf("set", value, x.dtype()), 0);
      return;
    }
    Scalar element;
    Tensor source = asOneElement(value, x);
    if (source != null) {
      element = Elements.get(source, source.layout().offset());
    } else if (JavaScalars.typeOf(value) != null) {
      element = JavaScalars.convert("set", value, x.dtype());
    } else {
      Indexing.set(x, Layout.SCALAR.movedTo(position), value);
      return;
    }
    Elements.set(x, position, element.real(), element.imag());
  }

  public static void update(Tensor x, long position, Update update, Object value) {
    DType dtype = x.dtype();
    Elementwise.beginWrite(update.functionName(), x);
    if (update.hasJavaForm(dtype) && !Tracking.sees(x) && Elements.isInJava(x)) {
      if ((value instanceof Double && Kind.isFloating(dtype)) || isInteger(value)) {
        Elements.update(x, position, update, partOf(update.functionName(), value, dtype));
        return;
      }
      Tensor source = asOneElement(value, x);
      if (source != null && source.ndim() == 0) {
        Elements.update(x, position, update, Elements.getReal(source, source.layout().offset()));
        return;
      }
    }
    WriteSelection.ofElement(position).update(x, update, value);
  }

  private static boolean isInteger(Object value) {
    return value instanceof Integer || value instanceof Long;
  }

  /** The real part of a {@code Double}, {@code Integer} or {@code Long} in the given dtype. */
  private static long partOf(String function, Object number, DType dtype) {
    return number instanceof Double real
        ? partOf(real, dtype)
        : JavaScalars.convertInteger(function, ((Number) number).longValue(), dtype).real();
  }

  private static long partOf(double value, DType dtype) {
    return dtype == DType.FLOAT64
        ? Double.doubleToRawLongBits(value)
        : Scalar.ofComplex(value, 0, dtype).real();
  }

  /** The value if it is an array of one element like the target's that Java reads, or else null. */
  private static @Nullable Tensor asOneElement(Object value, Tensor target) {
    if (!ArrayAccess.get().isArray(value)) {
      return null;
    }
    Tensor source = ArrayAccess.get().tensorOf(value);
    return source.size() == 1
            && source.dtype() == target.dtype()
            && source.backend() == target.backend()
            && !Tracking.sees(source)
            && Elements.isInJava(source)
        ? source
        : null;
  }
}
