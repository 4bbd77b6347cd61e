package org.ndcl;

import static java.util.Objects.requireNonNull;
import static org.ndcl.Adapter.parse;

import java.nio.ByteBuffer;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Complex;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ops.Creation;
import org.ndcl.internal.ops.JavaData;

/**
 * The functions of ndcl, named as in the Python Array API standard and NumPy, in camel case.
 *
 * <pre>{@code
 * NdArray x = Nd.asarray(new int[][] {{1, 2, 3}, {4, 5, 6}}, FLOAT32);
 * NdArray y = Nd.asarray(x.transpose(), "gpu,cpu,jvm", Order.C);
 * }</pre>
 *
 * <p>Keyword arguments are trailing {@link ArrayOption}s. {@link NdArray} gives the rules for axes,
 * errors and threads.
 */
public final class Nd {
  private Nd() {}

  /**
   * {@return the data as an array}
   *
   * <p>The data is an {@link NdArray}, a scalar, a Java array or {@code List} nested to any depth
   * (of scalars or of arrays), the remaining elements of an NIO buffer, or an {@link SvmArray}.
   *
   * <p>An {@code NdArray} comes back as the very same object, and an {@code SvmArray} shares its
   * memory, unless an option asks for a change or for {@link Copy#ALWAYS}. Both stay on their
   * device by default. Other data is always copied, by default to the {@linkplain
   * Device#defaultDevice() default device}.
   *
   * <p>Data keeps its Java type: {@code int} is {@code INT32}, {@code byte} is {@code INT8}, {@code
   * char} is {@code UINT16}; a mixture gets the type that NumPy would give it. With a dtype option,
   * arrays and buffers convert as {@link NdArray#astype} does, whereas a boxed integer or a {@code
   * Complex} that does not fit is an error.
   *
   * @param data the data
   * @param options a dtype, device, order, USM type or {@link Copy}
   * @throws IllegalArgumentException if the data is ragged or of another kind, or if {@link
   *     Copy#NEVER} cannot hold
   */
  public static NdArray asarray(Object data, ArrayOption... options) {
    return Adapter.asarray(data, null, parse("asarray", options));
  }

  /**
   * {@return the data as an array on the device that a filter selects}
   *
   * @param data as for {@link #asarray(Object, ArrayOption...)}
   * @param device a filter, as for {@link Device#of(String)}
   * @param options a dtype, order, USM type or {@link Copy}
   */
  public static NdArray asarray(Object data, String device, ArrayOption... options) {
    return Adapter.asarray(data, null, parse("asarray", options).add(Device.of(device).backend()));
  }

  /**
   * {@return the data's elements under a shape} They are read and placed in C order; an {@link
   * Order} option chooses only how the result lies in memory.
   *
   * @param flat as for {@link #asarray(Object, ArrayOption...)}
   * @param shape a shape with as many elements as the data
   * @param options a dtype, device, order, USM type or {@link Copy}
   */
  public static NdArray asarray(Object flat, Shape shape, ArrayOption... options) {
    return Adapter.asarray(flat, requireNonNull(shape, "shape"), parse("asarray", options));
  }

  /**
   * {@return a copy of a buffer's remaining bytes, read as elements in C order and in the buffer's
   * byte order} The buffer's position does not move.
   *
   * @param bytes exactly the bytes of the elements
   * @param dtype their type
   * @param shape their shape
   * @param options a device, a USM type, or an order for the result's memory
   */
  public static NdArray frombuffer(
      ByteBuffer bytes, DType dtype, Shape shape, ArrayOption... options) {
    return new NdArray(JavaData.frombuffer(bytes, dtype, shape, parse("frombuffer", options)));
  }

  /**
   * {@return an option that stands for an array's dtype and its device}
   *
   * @param x the array to follow
   */
  public static ArrayOption like(NdArray x) {
    return new Adapter.Like(x.dtype(), x.device());
  }

  /** {@return a new scope, which owns the arrays that this thread makes until it closes} */
  public static Scope scope() {
    return new Scope();
  }

  /**
   * {@return a new array with arbitrary contents}
   *
   * @param shape its shape
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray empty(Shape shape, ArrayOption... options) {
    return new NdArray(Creation.empty(shape, parse("empty", options)));
  }

  /**
   * {@return a new vector with arbitrary contents}
   *
   * @param n0 the length of axis 0
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray empty(long n0, ArrayOption... options) {
    return empty(Shape.of(n0), options);
  }

  /**
   * {@return a new matrix with arbitrary contents}
   *
   * @param n0 the length of axis 0
   * @param n1 the length of axis 1
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray empty(long n0, long n1, ArrayOption... options) {
    return empty(Shape.of(n0, n1), options);
  }

  /**
   * {@return a new 3-d array with arbitrary contents}
   *
   * @param n0 the length of axis 0
   * @param n1 the length of axis 1
   * @param n2 the length of axis 2
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray empty(long n0, long n1, long n2, ArrayOption... options) {
    return empty(Shape.of(n0, n1, n2), options);
  }

  /**
   * {@return a new 4-d array with arbitrary contents}
   *
   * @param n0 the length of axis 0
   * @param n1 the length of axis 1
   * @param n2 the length of axis 2
   * @param n3 the length of axis 3
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray empty(long n0, long n1, long n2, long n3, ArrayOption... options) {
    return empty(Shape.of(n0, n1, n2, n3), options);
  }

  /**
   * {@return a new array of zeros}
   *
   * @param shape its shape
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray zeros(Shape shape, ArrayOption... options) {
    return new NdArray(Creation.constant(shape, 0, parse("zeros", options)));
  }

  /**
   * {@return a new vector of zeros}
   *
   * @param n0 the length of axis 0
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray zeros(long n0, ArrayOption... options) {
    return zeros(Shape.of(n0), options);
  }

  /**
   * {@return a new matrix of zeros}
   *
   * @param n0 the length of axis 0
   * @param n1 the length of axis 1
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray zeros(long n0, long n1, ArrayOption... options) {
    return zeros(Shape.of(n0, n1), options);
  }

  /**
   * {@return a new 3-d array of zeros}
   *
   * @param n0 the length of axis 0
   * @param n1 the length of axis 1
   * @param n2 the length of axis 2
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray zeros(long n0, long n1, long n2, ArrayOption... options) {
    return zeros(Shape.of(n0, n1, n2), options);
  }

  /**
   * {@return a new 4-d array of zeros}
   *
   * @param n0 the length of axis 0
   * @param n1 the length of axis 1
   * @param n2 the length of axis 2
   * @param n3 the length of axis 3
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray zeros(long n0, long n1, long n2, long n3, ArrayOption... options) {
    return zeros(Shape.of(n0, n1, n2, n3), options);
  }

  /**
   * {@return a new array of ones}
   *
   * @param shape its shape
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray ones(Shape shape, ArrayOption... options) {
    return new NdArray(Creation.constant(shape, 1, parse("ones", options)));
  }

  /**
   * {@return a new vector of ones}
   *
   * @param n0 the length of axis 0
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray ones(long n0, ArrayOption... options) {
    return ones(Shape.of(n0), options);
  }

  /**
   * {@return a new matrix of ones}
   *
   * @param n0 the length of axis 0
   * @param n1 the length of axis 1
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray ones(long n0, long n1, ArrayOption... options) {
    return ones(Shape.of(n0, n1), options);
  }

  /**
   * {@return a new 3-d array of ones}
   *
   * @param n0 the length of axis 0
   * @param n1 the length of axis 1
   * @param n2 the length of axis 2
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray ones(long n0, long n1, long n2, ArrayOption... options) {
    return ones(Shape.of(n0, n1, n2), options);
  }

  /**
   * {@return a new 4-d array of ones}
   *
   * @param n0 the length of axis 0
   * @param n1 the length of axis 1
   * @param n2 the length of axis 2
   * @param n3 the length of axis 3
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray ones(long n0, long n1, long n2, long n3, ArrayOption... options) {
    return ones(Shape.of(n0, n1, n2, n3), options);
  }

  /**
   * {@return a new array filled with one value} Its default dtype is {@code INT64} for an integer,
   * otherwise the value's own type.
   *
   * @param shape its shape
   * @param value the value, which must fit the dtype
   * @param options a dtype, device, order or USM type
   */
  public static NdArray full(Shape shape, Number value, ArrayOption... options) {
    return new NdArray(Creation.full(shape, value, parse("full", options)));
  }

  /**
   * {@return a new array filled with one value} Its default dtype is {@code BOOL}.
   *
   * @param shape its shape
   * @param value the value
   * @param options a dtype, device, order or USM type
   */
  public static NdArray full(Shape shape, boolean value, ArrayOption... options) {
    return new NdArray(Creation.full(shape, value, parse("full", options)));
  }

  /**
   * {@return a new array filled with one value} Its default dtype is {@code COMPLEX128}.
   *
   * @param shape its shape
   * @param value the value, which must fit the dtype
   * @param options a dtype, device, order or USM type
   */
  public static NdArray full(Shape shape, Complex value, ArrayOption... options) {
    return new NdArray(Creation.full(shape, value, parse("full", options)));
  }

  /**
   * {@return a new array like another, with arbitrary contents}
   *
   * @param x the array whose shape, dtype, device, order and USM type to follow
   * @param options another dtype, device, order or USM type
   */
  public static NdArray emptyLike(NdArray x, ArrayOption... options) {
    return new NdArray(Creation.emptyLike(x.tensor(), parse("emptyLike", options)));
  }

  /**
   * {@return a new array of zeros, like another}
   *
   * @param x the array whose shape, dtype, device, order and USM type to follow
   * @param options another dtype, device, order or USM type
   */
  public static NdArray zerosLike(NdArray x, ArrayOption... options) {
    return new NdArray(Creation.fullLike(x.tensor(), 0, parse("zerosLike", options)));
  }

  /**
   * {@return a new array of ones, like another}
   *
   * @param x the array whose shape, dtype, device, order and USM type to follow
   * @param options another dtype, device, order or USM type
   */
  public static NdArray onesLike(NdArray x, ArrayOption... options) {
    return new NdArray(Creation.fullLike(x.tensor(), 1, parse("onesLike", options)));
  }

  /**
   * {@return a new array like another, filled with one value}
   *
   * @param x the array whose shape, dtype, device, order and USM type to follow
   * @param value the value, which must fit the dtype
   * @param options another dtype, device, order or USM type
   */
  public static NdArray fullLike(NdArray x, Number value, ArrayOption... options) {
    return new NdArray(Creation.fullLike(x.tensor(), value, parse("fullLike", options)));
  }

  /**
   * {@return a new array like another, filled with one value}
   *
   * @param x the array whose shape, dtype, device, order and USM type to follow
   * @param value the value
   * @param options another dtype, device, order or USM type
   */
  public static NdArray fullLike(NdArray x, boolean value, ArrayOption... options) {
    return new NdArray(Creation.fullLike(x.tensor(), value, parse("fullLike", options)));
  }

  /**
   * {@return a new array like another, filled with one value}
   *
   * @param x the array whose shape, dtype, device, order and USM type to follow
   * @param value the value, which must fit the dtype
   * @param options another dtype, device, order or USM type
   */
  public static NdArray fullLike(NdArray x, Complex value, ArrayOption... options) {
    return new NdArray(Creation.fullLike(x.tensor(), value, parse("fullLike", options)));
  }

  /**
   * {@return the elements converted to another type, in a new array} Integers wrap. Floating point
   * to integer truncates, saturates and maps NaN to 0. Complex to real drops the imaginary part.
   * Anything but zero is true.
   *
   * @param x the array
   * @param dtype the new type
   * @param options a device, order or USM type; or {@link Copy#IF_NEEDED}, to get the same array
   *     back if nothing changes
   */
  public static NdArray astype(NdArray x, DType dtype, ArrayOption... options) {
    return x.astype(dtype, options);
  }

  /**
   * {@return a writable copy in memory of its own}
   *
   * @param x the array
   * @param options a dtype, device, USM type or order ({@link Order#K} by default)
   */
  public static NdArray copy(NdArray x, ArrayOption... options) {
    return x.copy(options);
  }

  /**
   * {@return the elements, in C order, under another shape} It is a view whenever NumPy's is,
   * otherwise a copy.
   *
   * @param x the array
   * @param dimensions the new lengths; one may be -1, and is then inferred
   */
  public static NdArray reshape(NdArray x, long... dimensions) {
    return x.reshape(dimensions);
  }

  /**
   * {@return the elements under another shape} It is a view whenever NumPy's is, otherwise a copy.
   *
   * @param x the array
   * @param shape a shape of the same size
   * @param options the {@link Order} in which to read and place elements (C by default), or a
   *     {@link Copy}
   */
  public static NdArray reshape(NdArray x, Shape shape, ArrayOption... options) {
    return x.reshape(shape, options);
  }

  /**
   * {@return the elements in C order as a contiguous vector} It is a view if they already lie that
   * way, otherwise a copy.
   *
   * @param x the array
   */
  public static NdArray ravel(NdArray x) {
    return x.ravel();
  }

  /**
   * {@return the elements as a contiguous vector} It is a view if they already lie in that order,
   * otherwise a copy.
   *
   * @param x the array
   * @param order the order in which to read them
   */
  public static NdArray ravel(NdArray x, Order order) {
    return x.ravel(order);
  }

  /**
   * {@return a view without some axes of length 1}
   *
   * @param x the array
   * @param axes the axes to remove; none stands for all of length 1
   */
  public static NdArray squeeze(NdArray x, int... axes) {
    return x.squeeze(axes);
  }

  /**
   * {@return a view with new axes of length 1}
   *
   * @param x the array
   * @param axes their positions in the result; at least one
   */
  public static NdArray expandDims(NdArray x, int... axes) {
    return x.expandDims(axes);
  }

  /**
   * {@return a view with the axes in another order}
   *
   * @param x the array
   * @param axes for each axis of the result, the axis that it shows
   */
  public static NdArray permuteDims(NdArray x, int... axes) {
    return x.permuteDims(axes);
  }

  /**
   * {@return a view with the axes reversed, or in a given order}
   *
   * @param x the array
   * @param axes none, or for each axis of the result the axis that it shows
   */
  public static NdArray transpose(NdArray x, int... axes) {
    return x.transpose(axes);
  }

  /**
   * {@return a view with the last two axes exchanged}
   *
   * @param x the array
   */
  public static NdArray matrixTranspose(NdArray x) {
    return x.matrixTranspose();
  }

  /**
   * {@return a view with one axis moved, and the others in their order}
   *
   * @param x the array
   * @param source the axis to move
   * @param destination its position in the result
   */
  public static NdArray moveaxis(NdArray x, int source, int destination) {
    return x.moveaxis(source, destination);
  }

  /**
   * {@return a view with several axes moved, and the others in their order}
   *
   * @param x the array
   * @param source the axes to move
   * @param destination their positions in the result
   */
  public static NdArray moveaxis(NdArray x, int[] source, int[] destination) {
    return x.moveaxis(source, destination);
  }

  /**
   * {@return a view with the elements along some axes reversed}
   *
   * @param x the array
   * @param axes the axes to reverse; none stands for all
   */
  public static NdArray flip(NdArray x, int... axes) {
    return x.flip(axes);
  }

  /**
   * {@return a read-only view, stretched to a shape}
   *
   * @param x the array
   * @param shape a shape to which the array broadcasts
   */
  public static NdArray broadcastTo(NdArray x, Shape shape) {
    return x.broadcastTo(shape);
  }
}
