package org.ndcl;

import static java.util.Objects.requireNonNull;
import static org.ndcl.Adapter.parse;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Axes;
import org.ndcl.core.Complex;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.DTypeKind;
import org.ndcl.core.FloatInfo;
import org.ndcl.core.IntegerInfo;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.ops.Agreement;
import org.ndcl.internal.ops.Arithmetic;
import org.ndcl.internal.ops.Choices;
import org.ndcl.internal.ops.Comparisons;
import org.ndcl.internal.ops.Creation;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.Exponentials;
import org.ndcl.internal.ops.Extremes;
import org.ndcl.internal.ops.FloatingPoint;
import org.ndcl.internal.ops.JavaData;
import org.ndcl.internal.ops.Logic;
import org.ndcl.internal.ops.Moments;
import org.ndcl.internal.ops.Powers;
import org.ndcl.internal.ops.Ranges;
import org.ndcl.internal.ops.Reducing;
import org.ndcl.internal.ops.Rounding;
import org.ndcl.internal.ops.Sums;
import org.ndcl.internal.ops.Trigonometry;

/**
 * The functions of ndcl, named as in the Python Array API standard and NumPy, in camel case.
 *
 * <pre>{@code
 * NdArray x = Nd.asarray(new int[][] {{1, 2, 3}, {4, 5, 6}}, FLOAT32);
 * NdArray y = Nd.asarray(x.transpose(), "gpu,cpu,jvm", Order.C);
 * }</pre>
 *
 * <p>Keyword arguments are trailing {@link ArrayOption}s. {@link NdArray} gives the rules for axes,
 * operands, errors and threads.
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
   * @param value the value; an integer must fit the dtype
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
   * @param value the value; an integer must fit the dtype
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

  /**
   * {@return the values 0, 1, 2 and so on that are below a limit}
   *
   * @param stop the end, which is left out
   * @param options a dtype ({@code INT64} by default), device or USM type
   */
  public static NdArray arange(long stop, ArrayOption... options) {
    return arange(0L, stop, options);
  }

  /**
   * {@return the values from a start to below a limit, in steps of 1}
   *
   * @param start the first value
   * @param stop the end, which is left out
   * @param options a dtype ({@code INT64} by default), device or USM type
   */
  public static NdArray arange(long start, long stop, ArrayOption... options) {
    return arange(start, stop, 1L, options);
  }

  /**
   * {@return the values from a start towards a limit, in equal steps}
   *
   * @param start the first value
   * @param stop the end, which is left out
   * @param step the difference between neighbours; not 0
   * @param options a dtype ({@code INT64} by default), device or USM type
   */
  public static NdArray arange(long start, long stop, long step, ArrayOption... options) {
    return new NdArray(Ranges.arange(start, stop, step, parse("arange", options)));
  }

  /**
   * {@return the values 0, 1, 2 and so on that are below a limit}
   *
   * @param stop the end, which is left out
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray arange(double stop, ArrayOption... options) {
    return arange(0.0, stop, options);
  }

  /**
   * {@return the values from a start to below a limit, in steps of 1}
   *
   * @param start the first value
   * @param stop the end, which is left out
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray arange(double start, double stop, ArrayOption... options) {
    return arange(start, stop, 1.0, options);
  }

  /**
   * {@return the values from a start towards a limit, in equal steps} Rounding can add an element
   * when the step is a fraction; {@code linspace} fixes their number.
   *
   * @param start the first value
   * @param stop the end, which is left out
   * @param step the difference between neighbours; not 0
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray arange(double start, double stop, double step, ArrayOption... options) {
    return new NdArray(Ranges.arange(start, stop, step, parse("arange", options)));
  }

  /**
   * {@return evenly spaced values, with both ends}
   *
   * @param start the first value
   * @param stop the last value
   * @param num the number of values
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray linspace(double start, double stop, long num, ArrayOption... options) {
    return linspace(start, stop, num, true, options);
  }

  /**
   * {@return evenly spaced values} An integer dtype rounds them down.
   *
   * @param start the first value
   * @param stop the end
   * @param num the number of values
   * @param endpoint whether the end is the last value, or is left out
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray linspace(
      double start, double stop, long num, boolean endpoint, ArrayOption... options) {
    return new NdArray(Ranges.linspace(start, stop, num, endpoint, parse("linspace", options)));
  }

  /**
   * {@return evenly spaced complex values, with both ends}
   *
   * @param start the first value
   * @param stop the last value
   * @param num the number of values
   * @param options a dtype ({@code COMPLEX128} by default), device or USM type
   */
  public static NdArray linspace(Complex start, Complex stop, long num, ArrayOption... options) {
    return linspace(start, stop, num, true, options);
  }

  /**
   * {@return evenly spaced complex values}
   *
   * @param start the first value
   * @param stop the end
   * @param num the number of values
   * @param endpoint whether the end is the last value, or is left out
   * @param options a dtype ({@code COMPLEX128} by default), device or USM type
   */
  public static NdArray linspace(
      Complex start, Complex stop, long num, boolean endpoint, ArrayOption... options) {
    return new NdArray(Ranges.linspace(start, stop, num, endpoint, parse("linspace", options)));
  }

  /**
   * {@return an identity matrix}
   *
   * @param n the number of rows and of columns
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray eye(long n, ArrayOption... options) {
    return eye(n, n, options);
  }

  /**
   * {@return a matrix with ones on the main diagonal, and zeros elsewhere}
   *
   * @param rows the number of rows
   * @param columns the number of columns
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray eye(long rows, long columns, ArrayOption... options) {
    return eye(rows, columns, 0, options);
  }

  /**
   * {@return a matrix with ones on one diagonal, and zeros elsewhere}
   *
   * @param rows the number of rows
   * @param columns the number of columns
   * @param k the diagonal: 0 is the main one, and those above it are positive
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray eye(long rows, long columns, long k, ArrayOption... options) {
    return new NdArray(Creation.eye(rows, columns, k, parse("eye", options)));
  }

  /**
   * {@return the dtype to which operands promote}
   *
   * @param operands arrays, dtypes and scalars; not scalars alone
   */
  public static DType resultType(Object... operands) {
    return DataTypes.resultType(operands);
  }

  /**
   * {@return whether one dtype promotes to another} As in NumPy, 64-bit integers promote to {@code
   * FLOAT64}, though it rounds the largest.
   *
   * @param from the dtype of the values
   * @param to the dtype that is to hold them
   */
  public static boolean canCast(DType from, DType to) {
    return DataTypes.canCast(from, to);
  }

  /**
   * {@return whether an array's dtype promotes to another}
   *
   * @param from the array
   * @param to the dtype that is to hold its values
   */
  public static boolean canCast(NdArray from, DType to) {
    return canCast(from.dtype(), to);
  }

  /**
   * {@return whether a dtype is of any of some kinds}
   *
   * @param dtype the dtype
   * @param kind a kind
   * @param others more kinds
   */
  public static boolean isdtype(DType dtype, DTypeKind kind, DTypeKind... others) {
    return DataTypes.isdtype(dtype, kind, others);
  }

  /**
   * {@return the limits of a floating-point dtype, or of a complex one's parts}
   *
   * @param dtype the dtype
   */
  public static FloatInfo finfo(DType dtype) {
    return DataTypes.finfo(dtype);
  }

  /**
   * {@return the limits of an array's dtype}
   *
   * @param x a floating-point or complex array
   */
  public static FloatInfo finfo(NdArray x) {
    return finfo(x.dtype());
  }

  /**
   * {@return the limits of an integer dtype}
   *
   * @param dtype the dtype
   */
  public static IntegerInfo iinfo(DType dtype) {
    return DataTypes.iinfo(dtype);
  }

  /**
   * {@return the limits of an array's dtype}
   *
   * @param x an integer array
   */
  public static IntegerInfo iinfo(NdArray x) {
    return iinfo(x.dtype());
  }

  /**
   * {@return the sums {@code x1 + x2}} For booleans it is the logical or.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray add(Object x1, Object x2) {
    return new NdArray(Arithmetic.ADD.apply(x1, x2));
  }

  /**
   * {@return the differences {@code x1 - x2}} Two booleans are an error.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray subtract(Object x1, Object x2) {
    return new NdArray(Arithmetic.SUBTRACT.apply(x1, x2));
  }

  /**
   * {@return the products {@code x1 * x2}} For booleans it is the logical and.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray multiply(Object x1, Object x2) {
    return new NdArray(Arithmetic.MULTIPLY.apply(x1, x2));
  }

  /**
   * {@return the quotients {@code x1 / x2}} Integers give {@code FLOAT64}.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray divide(Object x1, Object x2) {
    return new NdArray(Arithmetic.DIVIDE.apply(x1, x2));
  }

  /**
   * {@return the quotients {@code x1 / x2}, rounded down} An integer divided by 0 gives 0.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray floorDivide(Object x1, Object x2) {
    return new NdArray(Rounding.FLOOR_DIVIDE.apply(x1, x2));
  }

  /**
   * {@return what {@code floorDivide} leaves over} It has the sign of the divisor, unlike the
   * result of Java's {@code %}. An integer divisor of 0 gives 0.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray remainder(Object x1, Object x2) {
    return new NdArray(Rounding.REMAINDER.apply(x1, x2));
  }

  /**
   * {@return {@code x1} to the power {@code x2}} With integers, a negative scalar exponent is an
   * error, and a negative element of an array gives the truncated fraction.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray pow(Object x1, Object x2) {
    return new NdArray(Powers.POW.apply(x1, x2));
  }

  /**
   * {@return the elements negated} Booleans are an error.
   *
   * @param x the array
   */
  public static NdArray negative(NdArray x) {
    return x.negative();
  }

  /**
   * {@return a new array of the same numbers} Booleans are an error.
   *
   * @param x the array
   */
  public static NdArray positive(NdArray x) {
    return x.positive();
  }

  /**
   * {@return the absolute values} They are real for complex numbers. The most negative integer
   * wraps to itself.
   *
   * @param x the array
   */
  public static NdArray abs(NdArray x) {
    return x.abs();
  }

  /**
   * {@return -1, 0, 1 or NaN for each real number, and {@code z / abs(z)} for each complex one}
   *
   * @param x the array
   */
  public static NdArray sign(NdArray x) {
    return x.sign();
  }

  /**
   * {@return the squares}
   *
   * @param x the array
   */
  public static NdArray square(NdArray x) {
    return x.square();
  }

  /**
   * {@return the reciprocals} Integers stay integers, so all but 1 and -1 give 0.
   *
   * @param x the array
   */
  public static NdArray reciprocal(NdArray x) {
    return x.reciprocal();
  }

  /**
   * {@return the square roots} A negative real number gives NaN.
   *
   * @param x the array
   */
  public static NdArray sqrt(NdArray x) {
    return x.sqrt();
  }

  /**
   * {@return the cube roots of real numbers}
   *
   * @param x the array
   */
  public static NdArray cbrt(NdArray x) {
    return x.cbrt();
  }

  /**
   * {@return the square roots of {@code x1² + x2²}, without overflow on the way}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray hypot(Object x1, Object x2) {
    return new NdArray(Powers.HYPOT.apply(x1, x2));
  }

  /**
   * {@return the real parts} The result is a read-only copy, not a view.
   *
   * @param x the array
   */
  public static NdArray real(NdArray x) {
    return x.real();
  }

  /**
   * {@return the imaginary parts, which are 0 for a real array} The result is a read-only copy, not
   * a view.
   *
   * @param x the array
   */
  public static NdArray imag(NdArray x) {
    return x.imag();
  }

  /**
   * {@return the complex conjugates}
   *
   * @param x the array
   */
  public static NdArray conj(NdArray x) {
    return x.conj();
  }

  /**
   * {@return the elements rounded down, in the same dtype}
   *
   * @param x the array
   */
  public static NdArray floor(NdArray x) {
    return x.floor();
  }

  /**
   * {@return the elements rounded up, in the same dtype}
   *
   * @param x the array
   */
  public static NdArray ceil(NdArray x) {
    return x.ceil();
  }

  /**
   * {@return the elements rounded towards zero, in the same dtype}
   *
   * @param x the array
   */
  public static NdArray trunc(NdArray x) {
    return x.trunc();
  }

  /**
   * {@return the nearest whole numbers, in the same dtype} A tie goes to the even one.
   *
   * @param x the array
   */
  public static NdArray round(NdArray x) {
    return x.round();
  }

  /**
   * {@return <i>e</i> to the power of each element}
   *
   * @param x the array
   */
  public static NdArray exp(NdArray x) {
    return x.exp();
  }

  /**
   * {@return 2 to the power of each element}
   *
   * @param x the array
   */
  public static NdArray exp2(NdArray x) {
    return x.exp2();
  }

  /**
   * {@return the exponentials less 1, accurate near 0}
   *
   * @param x the array
   */
  public static NdArray expm1(NdArray x) {
    return x.expm1();
  }

  /**
   * {@return the natural logarithms}
   *
   * @param x the array
   */
  public static NdArray log(NdArray x) {
    return x.log();
  }

  /**
   * {@return the logarithms to base 2}
   *
   * @param x the array
   */
  public static NdArray log2(NdArray x) {
    return x.log2();
  }

  /**
   * {@return the logarithms to base 10}
   *
   * @param x the array
   */
  public static NdArray log10(NdArray x) {
    return x.log10();
  }

  /**
   * {@return the natural logarithms of 1 plus each element, accurate near 0}
   *
   * @param x the array
   */
  public static NdArray log1p(NdArray x) {
    return x.log1p();
  }

  /**
   * {@return {@code log(exp(x1) + exp(x2))}, without overflow on the way}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray logaddexp(Object x1, Object x2) {
    return new NdArray(Exponentials.LOGADDEXP.apply(x1, x2));
  }

  /**
   * {@return the error function of real numbers}
   *
   * @param x the array
   */
  public static NdArray erf(NdArray x) {
    return x.erf();
  }

  /**
   * {@return the sines of angles in radians}
   *
   * @param x the array
   */
  public static NdArray sin(NdArray x) {
    return x.sin();
  }

  /**
   * {@return the cosines of angles in radians}
   *
   * @param x the array
   */
  public static NdArray cos(NdArray x) {
    return x.cos();
  }

  /**
   * {@return the tangents of angles in radians}
   *
   * @param x the array
   */
  public static NdArray tan(NdArray x) {
    return x.tan();
  }

  /**
   * {@return the inverse sines, from -π/2 to π/2}
   *
   * @param x the array
   */
  public static NdArray asin(NdArray x) {
    return x.asin();
  }

  /**
   * {@return the inverse cosines, from 0 to π}
   *
   * @param x the array
   */
  public static NdArray acos(NdArray x) {
    return x.acos();
  }

  /**
   * {@return the inverse tangents, from -π/2 to π/2}
   *
   * @param x the array
   */
  public static NdArray atan(NdArray x) {
    return x.atan();
  }

  /**
   * {@return the angles, from -π to π, of the points with ordinate {@code x1} and abscissa {@code
   * x2}}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray atan2(Object x1, Object x2) {
    return new NdArray(Trigonometry.ATAN2.apply(x1, x2));
  }

  /**
   * {@return the hyperbolic sines}
   *
   * @param x the array
   */
  public static NdArray sinh(NdArray x) {
    return x.sinh();
  }

  /**
   * {@return the hyperbolic cosines}
   *
   * @param x the array
   */
  public static NdArray cosh(NdArray x) {
    return x.cosh();
  }

  /**
   * {@return the hyperbolic tangents}
   *
   * @param x the array
   */
  public static NdArray tanh(NdArray x) {
    return x.tanh();
  }

  /**
   * {@return the inverse hyperbolic sines}
   *
   * @param x the array
   */
  public static NdArray asinh(NdArray x) {
    return x.asinh();
  }

  /**
   * {@return the inverse hyperbolic cosines}
   *
   * @param x the array
   */
  public static NdArray acosh(NdArray x) {
    return x.acosh();
  }

  /**
   * {@return the inverse hyperbolic tangents}
   *
   * @param x the array
   */
  public static NdArray atanh(NdArray x) {
    return x.atanh();
  }

  /**
   * {@return angles in radians, converted to degrees}
   *
   * @param x the array
   */
  public static NdArray degrees(NdArray x) {
    return x.degrees();
  }

  /**
   * {@return angles in degrees, converted to radians}
   *
   * @param x the array
   */
  public static NdArray radians(NdArray x) {
    return x.radians();
  }

  /**
   * {@return where {@code x1} equals {@code x2}} NaN equals nothing.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray equal(Object x1, Object x2) {
    return new NdArray(Comparisons.EQUAL.apply(x1, x2));
  }

  /**
   * {@return where {@code x1} differs from {@code x2}} NaN differs from everything.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray notEqual(Object x1, Object x2) {
    return new NdArray(Comparisons.NOT_EQUAL.apply(x1, x2));
  }

  /**
   * {@return where {@code x1} is less than {@code x2}}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray less(Object x1, Object x2) {
    return new NdArray(Comparisons.LESS.apply(x1, x2));
  }

  /**
   * {@return where {@code x1} is at most {@code x2}}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray lessEqual(Object x1, Object x2) {
    return new NdArray(Comparisons.LESS_EQUAL.apply(x1, x2));
  }

  /**
   * {@return where {@code x1} is greater than {@code x2}}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray greater(Object x1, Object x2) {
    return new NdArray(Comparisons.GREATER.apply(x1, x2));
  }

  /**
   * {@return where {@code x1} is at least {@code x2}}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray greaterEqual(Object x1, Object x2) {
    return new NdArray(Comparisons.GREATER_EQUAL.apply(x1, x2));
  }

  /**
   * {@return the smaller of each pair, or NaN if either is NaN}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray minimum(Object x1, Object x2) {
    return new NdArray(Choices.MINIMUM.apply(x1, x2));
  }

  /**
   * {@return the larger of each pair, or NaN if either is NaN}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray maximum(Object x1, Object x2) {
    return new NdArray(Choices.MAXIMUM.apply(x1, x2));
  }

  /**
   * {@return where the elements are NaN, in either part if complex}
   *
   * @param x the array
   */
  public static NdArray isnan(NdArray x) {
    return x.isnan();
  }

  /**
   * {@return where the elements are infinite, in either part if complex}
   *
   * @param x the array
   */
  public static NdArray isinf(NdArray x) {
    return x.isinf();
  }

  /**
   * {@return where the elements are neither NaN nor infinite}
   *
   * @param x the array
   */
  public static NdArray isfinite(NdArray x) {
    return x.isfinite();
  }

  /**
   * {@return where the sign bit is set, as it is in -0.0}
   *
   * @param x the array
   */
  public static NdArray signbit(NdArray x) {
    return x.signbit();
  }

  /**
   * {@return the magnitudes of {@code x1} with the signs of {@code x2}}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray copysign(Object x1, Object x2) {
    return new NdArray(FloatingPoint.COPYSIGN.apply(x1, x2));
  }

  /**
   * {@return the floating-point numbers next to {@code x1}, towards {@code x2}}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray nextafter(Object x1, Object x2) {
    return new NdArray(FloatingPoint.NEXTAFTER.apply(x1, x2));
  }

  /**
   * {@return where both operands are other than zero}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray logicalAnd(Object x1, Object x2) {
    return new NdArray(Logic.AND.apply(x1, x2));
  }

  /**
   * {@return where either operand is other than zero}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray logicalOr(Object x1, Object x2) {
    return new NdArray(Logic.OR.apply(x1, x2));
  }

  /**
   * {@return where exactly one operand is other than zero}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray logicalXor(Object x1, Object x2) {
    return new NdArray(Logic.XOR.apply(x1, x2));
  }

  /**
   * {@return where the elements are zero or false}
   *
   * @param x the array
   */
  public static NdArray logicalNot(NdArray x) {
    return x.logicalNot();
  }

  /**
   * {@return the bitwise and of integers or booleans}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray bitwiseAnd(Object x1, Object x2) {
    return new NdArray(Logic.BITWISE_AND.apply(x1, x2));
  }

  /**
   * {@return the bitwise or of integers or booleans}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray bitwiseOr(Object x1, Object x2) {
    return new NdArray(Logic.BITWISE_OR.apply(x1, x2));
  }

  /**
   * {@return the bitwise exclusive or of integers or booleans}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray bitwiseXor(Object x1, Object x2) {
    return new NdArray(Logic.BITWISE_XOR.apply(x1, x2));
  }

  /**
   * {@return integers with every bit flipped, or booleans negated}
   *
   * @param x the array
   */
  public static NdArray bitwiseInvert(NdArray x) {
    return x.bitwiseInvert();
  }

  /**
   * {@return {@code x1} shifted left by {@code x2} bits} A count that is negative, or the width or
   * more, shifts every bit out.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray bitwiseLeftShift(Object x1, Object x2) {
    return new NdArray(Logic.LEFT_SHIFT.apply(x1, x2));
  }

  /**
   * {@return {@code x1} shifted right by {@code x2} bits, keeping the sign} A count that is
   * negative, or the width or more, shifts every bit out.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray bitwiseRightShift(Object x1, Object x2) {
    return new NdArray(Logic.RIGHT_SHIFT.apply(x1, x2));
  }

  /**
   * {@return the elements limited to a range} NaN stays NaN. Where the bounds cross, the result is
   * {@code max}.
   *
   * @param x the array
   * @param min an array, a scalar or Java data; or null for no lower bound
   * @param max an array, a scalar or Java data; or null for no upper bound
   */
  public static NdArray clip(NdArray x, @Nullable Object min, @Nullable Object max) {
    return x.clip(min, max);
  }

  /**
   * {@return the elements of {@code x1} where a condition holds, and of {@code x2} elsewhere} All
   * three broadcast together.
   *
   * @param condition an array, in which anything but zero is true
   * @param x1 an array, a scalar or Java data
   * @param x2 an array, a scalar or Java data
   */
  public static NdArray where(NdArray condition, Object x1, Object x2) {
    return new NdArray(Choices.WHERE.apply(condition, x1, x2));
  }

  /**
   * {@return the elements with NaN as 0, and each infinity as the nearest finite number}
   *
   * @param x the array
   */
  public static NdArray nanToNum(NdArray x) {
    return x.nanToNum();
  }

  /**
   * {@return the elements with NaN replaced, and each infinity as the nearest finite number}
   *
   * @param x the array
   * @param nan what replaces NaN
   */
  public static NdArray nanToNum(NdArray x, double nan) {
    return x.nanToNum(nan);
  }

  /**
   * {@return the elements with NaN and the infinities replaced} The parts of a complex number are
   * treated separately.
   *
   * @param x the array
   * @param nan what replaces NaN
   * @param posinf what replaces positive infinity
   * @param neginf what replaces negative infinity
   */
  public static NdArray nanToNum(NdArray x, double nan, double posinf, double neginf) {
    return x.nanToNum(nan, posinf, neginf);
  }

  /**
   * {@return where the operands are close, with {@code rtol} 1e-5 and {@code atol} 1e-8}
   *
   * @param a an array, a scalar or Java data
   * @param b the reference, of the same kinds; one of the two is an array
   */
  public static NdArray isclose(Object a, Object b) {
    return new NdArray(Comparisons.isclose(a, b));
  }

  /**
   * {@return where {@code abs(a - b) <= atol + rtol * abs(b)}} An infinity is close to itself
   * alone, and NaN to nothing.
   *
   * @param a an array, a scalar or Java data
   * @param b the reference, of the same kinds; one of the two is an array
   * @param rtol the relative tolerance
   * @param atol the absolute tolerance
   */
  public static NdArray isclose(Object a, Object b, double rtol, double atol) {
    return new NdArray(Comparisons.isclose(a, b, rtol, atol, false));
  }

  /**
   * {@return where {@code abs(a - b) <= atol + rtol * abs(b)}} An infinity is close to itself
   * alone.
   *
   * @param a an array, a scalar or Java data
   * @param b the reference, of the same kinds; one of the two is an array
   * @param rtol the relative tolerance
   * @param atol the absolute tolerance
   * @param equalNan whether NaN is close to NaN
   */
  public static NdArray isclose(Object a, Object b, double rtol, double atol, boolean equalNan) {
    return new NdArray(Comparisons.isclose(a, b, rtol, atol, equalNan));
  }

  /**
   * {@return the sum of the elements} Booleans and signed integers give {@code INT64}, and unsigned
   * ones {@code UINT64}.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray sum(NdArray x, int... axes) {
    return new NdArray(Sums.sum(x.tensor(), Reducing.axes(axes), null));
  }

  /**
   * {@return the sum of the elements} Booleans and signed integers give {@code INT64}, and unsigned
   * ones {@code UINT64}.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray sum(NdArray x, Axes axes) {
    return new NdArray(Sums.sum(x.tensor(), axes, null));
  }

  /**
   * {@return the sum of the elements}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @param dtype the type of the result, to which each element is converted first
   */
  public static NdArray sum(NdArray x, Axes axes, DType dtype) {
    return new NdArray(Sums.sum(x.tensor(), axes, dtype));
  }

  /**
   * {@return the product of the elements} Booleans and signed integers give {@code INT64}, and
   * unsigned ones {@code UINT64}.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray prod(NdArray x, int... axes) {
    return new NdArray(Sums.prod(x.tensor(), Reducing.axes(axes), null));
  }

  /**
   * {@return the product of the elements} Booleans and signed integers give {@code INT64}, and
   * unsigned ones {@code UINT64}.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray prod(NdArray x, Axes axes) {
    return new NdArray(Sums.prod(x.tensor(), axes, null));
  }

  /**
   * {@return the product of the elements}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @param dtype the type of the result, to which each element is converted first
   */
  public static NdArray prod(NdArray x, Axes axes, DType dtype) {
    return new NdArray(Sums.prod(x.tensor(), axes, dtype));
  }

  /**
   * {@return the mean of the elements, or NaN if there are none} Booleans and integers give {@code
   * FLOAT64}.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray mean(NdArray x, int... axes) {
    return new NdArray(Moments.mean(x.tensor(), Reducing.axes(axes)));
  }

  /**
   * {@return the mean of the elements, or NaN if there are none} Booleans and integers give {@code
   * FLOAT64}.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray mean(NdArray x, Axes axes) {
    return new NdArray(Moments.mean(x.tensor(), axes));
  }

  /**
   * {@return the variance of the elements, which is real} Booleans and integers give {@code
   * FLOAT64}.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray var(NdArray x, int... axes) {
    return new NdArray(Moments.var(x.tensor(), Reducing.axes(axes), 0));
  }

  /**
   * {@return the variance of the elements, which is real} Booleans and integers give {@code
   * FLOAT64}.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray var(NdArray x, Axes axes) {
    return new NdArray(Moments.var(x.tensor(), axes, 0));
  }

  /**
   * {@return the variance of the elements, which is real} Booleans and integers give {@code
   * FLOAT64}.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @param correction what to subtract from the count before dividing by it: NumPy's {@code ddof}.
   *     The result is NaN if nothing is left.
   */
  public static NdArray var(NdArray x, Axes axes, double correction) {
    return new NdArray(Moments.var(x.tensor(), axes, correction));
  }

  /**
   * {@return the standard deviation of the elements, which is real} Booleans and integers give
   * {@code FLOAT64}.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray std(NdArray x, int... axes) {
    return new NdArray(Moments.std(x.tensor(), Reducing.axes(axes), 0));
  }

  /**
   * {@return the standard deviation of the elements, which is real} Booleans and integers give
   * {@code FLOAT64}.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray std(NdArray x, Axes axes) {
    return new NdArray(Moments.std(x.tensor(), axes, 0));
  }

  /**
   * {@return the standard deviation of the elements, which is real} Booleans and integers give
   * {@code FLOAT64}.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @param correction what to subtract from the count before dividing by it: NumPy's {@code ddof}.
   *     The result is NaN if nothing is left.
   */
  public static NdArray std(NdArray x, Axes axes, double correction) {
    return new NdArray(Moments.std(x.tensor(), axes, correction));
  }

  /**
   * {@return the least element, or NaN if any is}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public static NdArray min(NdArray x, int... axes) {
    return new NdArray(Extremes.MIN.value(x.tensor(), Reducing.axes(axes)));
  }

  /**
   * {@return the least element, or NaN if any is}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public static NdArray min(NdArray x, Axes axes) {
    return new NdArray(Extremes.MIN.value(x.tensor(), axes));
  }

  /**
   * {@return the greatest element, or NaN if any is}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public static NdArray max(NdArray x, int... axes) {
    return new NdArray(Extremes.MAX.value(x.tensor(), Reducing.axes(axes)));
  }

  /**
   * {@return the greatest element, or NaN if any is}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public static NdArray max(NdArray x, Axes axes) {
    return new NdArray(Extremes.MAX.value(x.tensor(), axes));
  }

  /**
   * {@return the index of the first least element, or of the first NaN} Over several axes it counts
   * in C order.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public static NdArray argmin(NdArray x, int... axes) {
    return new NdArray(Extremes.MIN.index(x.tensor(), Reducing.axes(axes)));
  }

  /**
   * {@return the index of the first least element, or of the first NaN} Over several axes it counts
   * in C order.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public static NdArray argmin(NdArray x, Axes axes) {
    return new NdArray(Extremes.MIN.index(x.tensor(), axes));
  }

  /**
   * {@return the index of the first greatest element, or of the first NaN} Over several axes it
   * counts in C order.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public static NdArray argmax(NdArray x, int... axes) {
    return new NdArray(Extremes.MAX.index(x.tensor(), Reducing.axes(axes)));
  }

  /**
   * {@return the index of the first greatest element, or of the first NaN} Over several axes it
   * counts in C order.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public static NdArray argmax(NdArray x, Axes axes) {
    return new NdArray(Extremes.MAX.index(x.tensor(), axes));
  }

  /**
   * {@return whether no element is zero}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray all(NdArray x, int... axes) {
    return new NdArray(Sums.all(x.tensor(), Reducing.axes(axes)));
  }

  /**
   * {@return whether no element is zero}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray all(NdArray x, Axes axes) {
    return new NdArray(Sums.all(x.tensor(), axes));
  }

  /**
   * {@return whether some element is other than zero}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray any(NdArray x, int... axes) {
    return new NdArray(Sums.any(x.tensor(), Reducing.axes(axes)));
  }

  /**
   * {@return whether some element is other than zero}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray any(NdArray x, Axes axes) {
    return new NdArray(Sums.any(x.tensor(), axes));
  }

  /**
   * {@return how many elements are other than zero}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray countNonzero(NdArray x, int... axes) {
    return new NdArray(Sums.countNonzero(x.tensor(), Reducing.axes(axes)));
  }

  /**
   * {@return how many elements are other than zero}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray countNonzero(NdArray x, Axes axes) {
    return new NdArray(Sums.countNonzero(x.tensor(), axes));
  }

  /**
   * {@return the sum of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray nansum(NdArray x, int... axes) {
    return new NdArray(Sums.nansum(x.tensor(), Reducing.axes(axes), null));
  }

  /**
   * {@return the sum of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray nansum(NdArray x, Axes axes) {
    return new NdArray(Sums.nansum(x.tensor(), axes, null));
  }

  /**
   * {@return the sum of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @param dtype the type of the result, to which each element is converted first
   */
  public static NdArray nansum(NdArray x, Axes axes, DType dtype) {
    return new NdArray(Sums.nansum(x.tensor(), axes, dtype));
  }

  /**
   * {@return the mean of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray nanmean(NdArray x, int... axes) {
    return new NdArray(Moments.nanmean(x.tensor(), Reducing.axes(axes)));
  }

  /**
   * {@return the mean of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray nanmean(NdArray x, Axes axes) {
    return new NdArray(Moments.nanmean(x.tensor(), axes));
  }

  /**
   * {@return the variance of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray nanvar(NdArray x, int... axes) {
    return new NdArray(Moments.nanvar(x.tensor(), Reducing.axes(axes), 0));
  }

  /**
   * {@return the variance of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray nanvar(NdArray x, Axes axes) {
    return new NdArray(Moments.nanvar(x.tensor(), axes, 0));
  }

  /**
   * {@return the variance of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @param correction what to subtract from the count before dividing by it: NumPy's {@code ddof}.
   *     The result is NaN if nothing is left.
   */
  public static NdArray nanvar(NdArray x, Axes axes, double correction) {
    return new NdArray(Moments.nanvar(x.tensor(), axes, correction));
  }

  /**
   * {@return the standard deviation of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray nanstd(NdArray x, int... axes) {
    return new NdArray(Moments.nanstd(x.tensor(), Reducing.axes(axes), 0));
  }

  /**
   * {@return the standard deviation of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray nanstd(NdArray x, Axes axes) {
    return new NdArray(Moments.nanstd(x.tensor(), axes, 0));
  }

  /**
   * {@return the standard deviation of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @param correction what to subtract from the count before dividing by it: NumPy's {@code ddof}.
   *     The result is NaN if nothing is left.
   */
  public static NdArray nanstd(NdArray x, Axes axes, double correction) {
    return new NdArray(Moments.nanstd(x.tensor(), axes, correction));
  }

  /**
   * {@return the least element that is not NaN, or NaN if all are}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public static NdArray nanmin(NdArray x, int... axes) {
    return new NdArray(Extremes.MIN.valueSkippingNan(x.tensor(), Reducing.axes(axes)));
  }

  /**
   * {@return the least element that is not NaN, or NaN if all are}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public static NdArray nanmin(NdArray x, Axes axes) {
    return new NdArray(Extremes.MIN.valueSkippingNan(x.tensor(), axes));
  }

  /**
   * {@return the greatest element that is not NaN, or NaN if all are}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public static NdArray nanmax(NdArray x, int... axes) {
    return new NdArray(Extremes.MAX.valueSkippingNan(x.tensor(), Reducing.axes(axes)));
  }

  /**
   * {@return the greatest element that is not NaN, or NaN if all are}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public static NdArray nanmax(NdArray x, Axes axes) {
    return new NdArray(Extremes.MAX.valueSkippingNan(x.tensor(), axes));
  }

  /**
   * {@return whether {@link #isclose(Object, Object)} holds for every element}
   *
   * @param a an array, a scalar or Java data
   * @param b the reference, which broadcasts with {@code a}
   */
  public static boolean allclose(Object a, Object b) {
    return Agreement.allclose(a, b);
  }

  /**
   * {@return whether {@link #isclose(Object, Object, double, double)} holds for every element}
   *
   * @param a an array, a scalar or Java data
   * @param b the reference, which broadcasts with {@code a}
   * @param rtol the relative tolerance
   * @param atol the absolute tolerance
   */
  public static boolean allclose(Object a, Object b, double rtol, double atol) {
    return Agreement.allclose(a, b, rtol, atol, false);
  }

  /**
   * {@return whether {@link #isclose(Object, Object, double, double, boolean)} holds for every
   * element}
   *
   * @param a an array, a scalar or Java data
   * @param b the reference, which broadcasts with {@code a}
   * @param rtol the relative tolerance
   * @param atol the absolute tolerance
   * @param equalNan whether NaN equals NaN
   */
  public static boolean allclose(Object a, Object b, double rtol, double atol, boolean equalNan) {
    return Agreement.allclose(a, b, rtol, atol, equalNan);
  }

  /**
   * {@return whether two arrays have the same shape and equal elements} Their dtypes may differ.
   *
   * @param a an array
   * @param b an array on the same device
   */
  public static boolean arrayEqual(NdArray a, NdArray b) {
    return arrayEqual(a, b, false);
  }

  /**
   * {@return whether two arrays have the same shape and equal elements} Their dtypes may differ.
   *
   * @param a an array
   * @param b an array on the same device
   * @param equalNan whether NaN equals NaN
   */
  public static boolean arrayEqual(NdArray a, NdArray b, boolean equalNan) {
    return Agreement.arrayEqual(a.tensor(), b.tensor(), equalNan);
  }
}
