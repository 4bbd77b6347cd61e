package org.ndcl.internal.ops.elementwise;

import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.host.JavaData;

/**
 * The arguments of one element-wise call. Arrays and Java data have a dtype of their own; scalars
 * are weak. Closing it releases the tensors that were made of Java data.
 */
public final class Operands implements AutoCloseable {
  private final String function;
  private final Object[] values;
  private final Backend device;
  private @Nullable Temporaries uploaded;

  private Operands(String function, Object[] values, Backend device) {
    this.function = function;
    this.values = values;
    this.device = device;
  }

  /** Each argument is a tensor, a public array, a boxed scalar or Java data. */
  public static Operands of(String function, Object... arguments) {
    Object[] values = new Object[arguments.length];
    Tensor first = null;
    boolean hasJavaData = false;
    for (int i = 0; i < values.length; i++) {
      Object value = unwrap(function, arguments[i]);
      values[i] = value;
      if (value instanceof Tensor tensor) {
        first = first == null ? tensor : first;
      } else {
        hasJavaData |= JavaScalars.typeOf(value) == null;
      }
    }
    if (first == null) {
      throw new IllegalArgumentException(
          function + ": no operand is an NdArray; pass one of them through Nd.asarray");
    }
    Operands operands = new Operands(function, values, first.backend());
    if (hasJavaData) {
      operands.uploadJavaData(first.usmType());
    }
    return operands;
  }

  String function() {
    return function;
  }

  /** A tensor or a boxed scalar. */
  public Object get(int index) {
    return values[index];
  }

  DType commonType() {
    return commonType(0, DType.BOOL);
  }

  /** The promoted type of the operands from {@code first} on, and of the type {@code least}. */
  DType commonType(int first, DType least) {
    int strong = 0;
    for (int i = first; i < values.length; i++) {
      strong |= values[i] instanceof Tensor tensor ? Promotion.bit(tensor.dtype()) : 0;
    }
    if (strong == 0) {
      strong = floatingScalars(first);
    }
    DType ofArrays = Promotion.promoteSet(strong);
    DType common = ofArrays;
    for (int i = first; i < values.length; i++) {
      if (!(values[i] instanceof Tensor)) {
        common = Promotion.withScalar(common, JavaScalars.requireType(function, values[i]));
      }
    }
    if (common != ofArrays || least == DType.BOOL) {
      return Promotion.promote(common, least);
    }
    return Promotion.promoteSet(strong | Promotion.bit(least));
  }

  /**
   * The set of the floating-point types of the scalars from {@code first} on. With no array to take
   * a precision from, they keep their own, as they do in {@code full}.
   */
  private int floatingScalars(int first) {
    int types = 0;
    for (int i = first; i < values.length; i++) {
      DType type = JavaScalars.requireType(function, values[i]);
      types |= Kind.isFloating(type) ? Promotion.bit(type) : 0;
    }
    return types;
  }

  /**
   * The tensor as it is, or the scalar as a launch parameter of the type that the call works in.
   */
  public Object as(int index, DType type) {
    Tensor.requireSupport(device, type);
    Object value = values[index];
    return value instanceof Tensor ? value : JavaScalars.convert(function, value, type);
  }

  /** The tensor as it is, or the scalar as a 0-d one: of the common type, if that holds it. */
  public Tensor asTensor(int index) {
    Object value = values[index];
    if (value instanceof Tensor tensor) {
      return tensor;
    }
    DType common = commonType();
    DType type =
        JavaScalars.overflow(value, common) == 0
            ? common
            : JavaScalars.requireType(function, value);
    // HOST is the lowest USM type, so the other operands decide the result's.
    Options options = new Options(function).add(type).add(UsmType.HOST).preferring(device);
    return own(JavaData.load(value, null, options));
  }

  Object[] as(DType type) {
    Tensor.requireSupport(device, type);
    Object[] bound = new Object[values.length];
    for (int i = 0; i < bound.length; i++) {
      Object value = values[i];
      bound[i] = value instanceof Tensor ? value : JavaScalars.convert(function, value, type);
    }
    return bound;
  }

  /** Whether an integer among the scalars lies outside the range of the common type. */
  boolean hasOverflow() {
    DType common = commonType();
    for (Object value : values) {
      if (JavaScalars.overflow(value, common) != 0) {
        return true;
      }
    }
    return false;
  }

  /** The operands for an error message, such as "FLOAT32 and the scalar 2". */
  String describe() {
    StringJoiner text = new StringJoiner(" and ");
    for (Object value : values) {
      text.add(value instanceof Tensor tensor ? tensor.dtype().name() : "the scalar " + value);
    }
    return text.toString();
  }

  public IllegalArgumentException error(String problem) {
    return new IllegalArgumentException(function + ": " + problem);
  }

  @Override
  public void close() {
    if (uploaded != null) {
      uploaded.close();
    }
  }

  private Tensor own(Tensor tensor) {
    if (uploaded == null) {
      uploaded = new Temporaries();
    }
    return uploaded.own(tensor);
  }

  private static Object unwrap(String function, @Nullable Object argument) {
    if (argument instanceof Tensor || argument instanceof Number) {
      return argument;
    }
    if (argument == null) {
      throw new IllegalArgumentException(
          function + ": an operand is null; pass an array, a scalar or Java data");
    }
    ArrayAccess access = ArrayAccess.get();
    return access.isArray(argument) ? access.tensorOf(argument) : argument;
  }

  private void uploadJavaData(UsmType usmType) {
    try {
      for (int i = 0; i < values.length; i++) {
        if (!(values[i] instanceof Tensor) && JavaScalars.typeOf(values[i]) == null) {
          Options options = new Options(function).add(usmType).preferring(device);
          values[i] = own(JavaData.load(values[i], null, options));
        }
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }
}
