package org.ndcl.internal.ops.create;

import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.JavaScalars;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.arrange.Diagonals;
import org.ndcl.internal.ops.index.Indexing;

/** Arrays that are made on the device from a shape. */
public final class Creation {
  private Creation() {}

  public static Tensor empty(Shape shape, Options options) {
    return allocate(shape, options.dtype(DType.FLOAT64), options);
  }

  /** For {@code zeros} and {@code ones}. */
  public static Tensor constant(Shape shape, int value, Options options) {
    return filled(shape, value, options.dtype(DType.FLOAT64), options);
  }

  public static Tensor full(Shape shape, Object value, Options options) {
    DType own = JavaScalars.requireType(options.function(), value);
    boolean widens = Kind.isInteger(own) && own != DType.UINT64;
    return filled(shape, value, options.dtype(widens ? DType.INT64 : own), options);
  }

  public static Tensor eye(long rows, long columns, long k, Options options) {
    Tensor zeros = constant(Shape.of(rows, columns), 0, options);
    Layout diagonal = Diagonals.diagonalOf(zeros.layout(), k, 0, 1);
    return zeros.initialize(fresh -> Indexing.set(fresh, diagonal, 1));
  }

  public static Tensor emptyLike(Tensor prototype, Options options) {
    options.allow(Options.Key.DTYPE, Options.Key.DEVICE, Options.Key.ORDER, Options.Key.USM_TYPE);
    DType dtype = options.dtype(prototype.dtype());
    return Tensor.allocate(
        options.device(dtype, prototype.backend()),
        dtype,
        prototype.layout().forCopy(options.order(Order.K)),
        options.usmType(prototype.usmType()));
  }

  public static Tensor fullLike(Tensor prototype, Object value, Options options) {
    Scalar element =
        JavaScalars.convert(options.function(), value, options.dtype(prototype.dtype()));
    return Planner.filled(emptyLike(prototype, options), element);
  }

  private static Tensor filled(Shape shape, Object value, DType dtype, Options options) {
    Scalar element = JavaScalars.convert(options.function(), value, dtype);
    return Planner.filled(allocate(shape, dtype, options), element);
  }

  public static Tensor allocate(Shape shape, DType dtype, Options options) {
    options.allow(Options.Key.DTYPE, Options.Key.DEVICE, Options.Key.ORDER, Options.Key.USM_TYPE);
    Order order = options.order(Order.C);
    if (order != Order.C && order != Order.F) {
      throw options.error("Order." + order + " needs an array to follow; use Order.C or Order.F");
    }
    return Tensor.allocate(
        options.deviceOrDefault(dtype),
        dtype,
        Layout.contiguous(shape, order),
        options.usmType(UsmType.DEVICE));
  }
}
