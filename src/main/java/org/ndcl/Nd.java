package org.ndcl;

import static java.util.Objects.requireNonNull;
import static org.ndcl.Adapter.parse;
import static org.ndcl.Adapter.tensorOrNull;
import static org.ndcl.Adapter.tensors;
import static org.ndcl.Adapter.wrapAll;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Axes;
import org.ndcl.core.ClosedSide;
import org.ndcl.core.Complex;
import org.ndcl.core.ConvolveMode;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.DTypeKind;
import org.ndcl.core.FloatInfo;
import org.ndcl.core.GridIndexing;
import org.ndcl.core.Initial;
import org.ndcl.core.IntegerInfo;
import org.ndcl.core.Order;
import org.ndcl.core.PadMode;
import org.ndcl.core.QuantileMethod;
import org.ndcl.core.SearchSide;
import org.ndcl.core.Shape;
import org.ndcl.core.SortDirection;
import org.ndcl.core.Variables;
import org.ndcl.internal.dlpack.Envelope;
import org.ndcl.internal.dlpack.Imports;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.AxisArguments;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.arrange.AlongAxis;
import org.ndcl.internal.ops.arrange.Blocks;
import org.ndcl.internal.ops.arrange.Diagonals;
import org.ndcl.internal.ops.arrange.Differences;
import org.ndcl.internal.ops.arrange.Grids;
import org.ndcl.internal.ops.arrange.Joining;
import org.ndcl.internal.ops.arrange.Padding;
import org.ndcl.internal.ops.arrange.Repeating;
import org.ndcl.internal.ops.arrange.Rolling;
import org.ndcl.internal.ops.arrange.Splitting;
import org.ndcl.internal.ops.arrange.Windows;
import org.ndcl.internal.ops.create.Creation;
import org.ndcl.internal.ops.create.Geometric;
import org.ndcl.internal.ops.create.Ranges;
import org.ndcl.internal.ops.create.WindowFunctions;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.elementwise.Comparisons;
import org.ndcl.internal.ops.elementwise.Exponentials;
import org.ndcl.internal.ops.elementwise.FloatingPoint;
import org.ndcl.internal.ops.elementwise.IntegerMath;
import org.ndcl.internal.ops.elementwise.Logic;
import org.ndcl.internal.ops.elementwise.Powers;
import org.ndcl.internal.ops.elementwise.PowersOfTwo;
import org.ndcl.internal.ops.elementwise.Rounding;
import org.ndcl.internal.ops.elementwise.Trigonometry;
import org.ndcl.internal.ops.elementwise.WhereAndClip;
import org.ndcl.internal.ops.host.JavaData;
import org.ndcl.internal.ops.index.Coordinates;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.index.Nonzero;
import org.ndcl.internal.ops.index.Putting;
import org.ndcl.internal.ops.index.Splicing;
import org.ndcl.internal.ops.linalg.Contractions;
import org.ndcl.internal.ops.linalg.Covariance;
import org.ndcl.internal.ops.linalg.Einsum;
import org.ndcl.internal.ops.linalg.MatrixProducts;
import org.ndcl.internal.ops.linalg.Polynomials;
import org.ndcl.internal.ops.reduce.ArrayComparisons;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.ops.reduce.Moments;
import org.ndcl.internal.ops.reduce.NanReductions;
import org.ndcl.internal.ops.reduce.RunningExtremes;
import org.ndcl.internal.ops.reduce.Scans;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.ops.reduce.WeightedSums;
import org.ndcl.internal.ops.signal.Convolution;
import org.ndcl.internal.ops.signal.FiniteDifferences;
import org.ndcl.internal.ops.signal.Interpolation;
import org.ndcl.internal.ops.signal.Unwrapping;
import org.ndcl.internal.ops.sort.Bins;
import org.ndcl.internal.ops.sort.Histograms;
import org.ndcl.internal.ops.sort.Lexicographic;
import org.ndcl.internal.ops.sort.Partitions;
import org.ndcl.internal.ops.sort.Quantiles;
import org.ndcl.internal.ops.sort.Searching;
import org.ndcl.internal.ops.sort.Sets;
import org.ndcl.internal.ops.sort.Sorting;
import org.ndcl.internal.ops.sort.TopElements;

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
   * {@return the data as an array on the first device of a filter that can hold its dtype}
   *
   * @param data as for {@link #asarray(Object, ArrayOption...)}
   * @param device a filter, as for {@link Device#of(String)}
   * @param options a dtype, order, USM type or {@link Copy}
   */
  public static NdArray asarray(Object data, String device, ArrayOption... options) {
    return Adapter.asarray(data, null, parse("asarray", options).add(Device.of(device).choice()));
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
   * {@return an array of another library's tensor} It is the standard's name for {@link
   * org.ndcl.interop.DLPack#from}, which has the rules.
   *
   * @param address of a {@code DLManagedTensorVersioned}, which this call takes over even if it
   *     throws
   * @param options a device or {@link Copy}
   */
  public static NdArray fromDlpack(long address, ArrayOption... options) {
    return new NdArray(
        Imports.take(Envelope.VERSIONED, address, () -> parse("fromDlpack", options)));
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
   * Computes several arrays now, and then waits for all of them. Reductions of one large array
   * share their passes over it. No value depends on it.
   *
   * @param arrays the arrays, on any devices
   */
  public static void eval(NdArray... arrays) {
    Planner.awaitAll(tensors(List.of(arrays)));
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
   * {@return a new vector filled with one value} Its default dtype is {@code INT64} for an integer,
   * otherwise the value's own type.
   *
   * @param length its length
   * @param value the value, which must fit the dtype
   * @param options a dtype, device, order or USM type
   */
  public static NdArray full(long length, Number value, ArrayOption... options) {
    return full(Shape.of(length), value, options);
  }

  /**
   * {@return a new vector filled with one value} Its default dtype is {@code BOOL}.
   *
   * @param length its length
   * @param value the value, which must fit the dtype
   * @param options a dtype, device, order or USM type
   */
  public static NdArray full(long length, boolean value, ArrayOption... options) {
    return full(Shape.of(length), value, options);
  }

  /**
   * {@return a new vector filled with one value} Its default dtype is {@code COMPLEX128}.
   *
   * @param length its length
   * @param value the value, which must fit the dtype
   * @param options a dtype, device, order or USM type
   */
  public static NdArray full(long length, Complex value, ArrayOption... options) {
    return full(Shape.of(length), value, options);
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
   * {@return a copy of the elements in C order, as a vector}
   *
   * @param x the array
   */
  public static NdArray flatten(NdArray x) {
    return x.flatten();
  }

  /**
   * {@return a copy of the elements, as a vector}
   *
   * @param x the array
   * @param order the order in which to read them, as for {@link #ravel(NdArray, Order)}
   */
  public static NdArray flatten(NdArray x, Order order) {
    return x.flatten(order);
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
   * {@return a view without some axes of length 1}
   *
   * @param x the array
   * @param axes the axes to remove; {@link Axes#ALL} stands for all of length 1, and {@code
   *     Axes.of()} for none
   */
  public static NdArray squeeze(NdArray x, Axes axes) {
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
   * {@return a view with new axes of length 1}
   *
   * @param x the array
   * @param axes their positions in the result; {@code Axes.of()} adds none
   */
  public static NdArray expandDims(NdArray x, Axes axes) {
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
   * {@return a view with two axes exchanged}
   *
   * @param x the array
   * @param axis1 one axis
   * @param axis2 the other
   */
  public static NdArray swapaxes(NdArray x, int axis1, int axis2) {
    return x.swapaxes(axis1, axis2);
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
   * {@return a view with the elements along some axes reversed}
   *
   * @param x the array
   * @param axes the axes to reverse; {@code Axes.of()} reverses none
   */
  public static NdArray flip(NdArray x, Axes axes) {
    return x.flip(axes);
  }

  /**
   * {@return a view that is turned anticlockwise by a quarter, in the plane of the first two axes}
   *
   * @param x the array
   */
  public static NdArray rot90(NdArray x) {
    return x.rot90();
  }

  /**
   * {@return a view that is turned anticlockwise, in the plane of the first two axes}
   *
   * @param x the array
   * @param k the number of quarter turns, which may be negative
   */
  public static NdArray rot90(NdArray x, int k) {
    return x.rot90(k);
  }

  /**
   * {@return a view that is turned in the plane of two axes}
   *
   * @param x the array
   * @param k the number of quarter turns, which may be negative
   * @param axes two axes; a turn takes the first towards the second
   */
  public static NdArray rot90(NdArray x, int k, Axes axes) {
    return x.rot90(k, axes);
  }

  /**
   * {@return a view with at least one axis}
   *
   * @param x the array
   */
  public static NdArray atleast1d(NdArray x) {
    return x.atleast1d();
  }

  /**
   * {@return a view with at least two axes} A vector becomes a row.
   *
   * @param x the array
   */
  public static NdArray atleast2d(NdArray x) {
    return x.atleast2d();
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
   * {@return 50 powers of 10 with evenly spaced exponents}
   *
   * @param start the first exponent
   * @param stop the last exponent
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray logspace(double start, double stop, ArrayOption... options) {
    return logspace(start, stop, 50, options);
  }

  /**
   * {@return powers of 10 with evenly spaced exponents}
   *
   * @param start the first exponent
   * @param stop the last exponent
   * @param num how many elements
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray logspace(double start, double stop, long num, ArrayOption... options) {
    return logspace(start, stop, num, true, options);
  }

  /**
   * {@return powers of 10 with evenly spaced exponents}
   *
   * @param start the first exponent
   * @param stop the last exponent
   * @param num how many elements
   * @param endpoint false to stop one step short
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray logspace(
      double start, double stop, long num, boolean endpoint, ArrayOption... options) {
    return logspace(start, stop, num, endpoint, 10, options);
  }

  /**
   * {@return powers of a base with evenly spaced exponents}
   *
   * @param start the first exponent
   * @param stop the last exponent
   * @param num how many elements
   * @param endpoint false to stop one step short
   * @param base the base
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray logspace(
      double start, double stop, long num, boolean endpoint, double base, ArrayOption... options) {
    return new NdArray(
        Geometric.logspace(start, stop, num, endpoint, base, parse("logspace", options)));
  }

  /**
   * {@return 50 numbers with a constant ratio} The ends are exact.
   *
   * @param start the first element, which is not 0
   * @param stop the last element, of the same sign
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray geomspace(double start, double stop, ArrayOption... options) {
    return geomspace(start, stop, 50, options);
  }

  /**
   * {@return numbers with a constant ratio} The ends are exact.
   *
   * @param start the first element, which is not 0
   * @param stop the last element, of the same sign
   * @param num how many elements
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray geomspace(double start, double stop, long num, ArrayOption... options) {
    return geomspace(start, stop, num, true, options);
  }

  /**
   * {@return numbers with a constant ratio} The ends are exact.
   *
   * @param start the first element, which is not 0
   * @param stop the last element, of the same sign
   * @param num how many elements
   * @param endpoint false to stop one step short
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray geomspace(
      double start, double stop, long num, boolean endpoint, ArrayOption... options) {
    return new NdArray(
        Geometric.geomspace(start, stop, num, endpoint, parse("geomspace", options)));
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
   * {@return an identity matrix}
   *
   * @param n the number of rows and of columns
   * @param options a dtype ({@code FLOAT64} by default), device, order or USM type
   */
  public static NdArray identity(long n, ArrayOption... options) {
    return new NdArray(Creation.eye(n, n, 0, parse("identity", options)));
  }

  /**
   * {@return a square matrix with ones on and below the diagonal, and zeros above}
   *
   * @param n the number of rows and of columns
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray tri(long n, ArrayOption... options) {
    return tri(n, n, options);
  }

  /**
   * {@return a matrix with ones on and below the diagonal, and zeros above}
   *
   * @param rows the number of rows
   * @param columns the number of columns
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray tri(long rows, long columns, ArrayOption... options) {
    return tri(rows, columns, 0, options);
  }

  /**
   * {@return a matrix with ones on and below one diagonal, and zeros above}
   *
   * @param rows the number of rows
   * @param columns the number of columns
   * @param k the diagonal: 0 for the main one, positive above it
   * @param options a dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray tri(long rows, long columns, long k, ArrayOption... options) {
    return new NdArray(Diagonals.tri(rows, columns, k, parse("tri", options)));
  }

  /**
   * {@return the square Vandermonde matrix, whose rows hold the falling powers of each element}
   *
   * @param x a vector; it is promoted with {@code INT64}
   */
  public static NdArray vander(NdArray x) {
    return vander(x, x.size());
  }

  /**
   * {@return the Vandermonde matrix, whose rows hold the falling powers of each element}
   *
   * @param x a vector; it is promoted with {@code INT64}
   * @param columns the number of powers
   */
  public static NdArray vander(NdArray x, long columns) {
    return vander(x, columns, SortDirection.DESCENDING);
  }

  /**
   * {@return the Vandermonde matrix, whose rows hold the powers of each element}
   *
   * @param x a vector; it is promoted with {@code INT64}
   * @param columns the number of powers
   * @param powers {@code ASCENDING} to start each row with 1
   */
  public static NdArray vander(NdArray x, long columns, SortDirection powers) {
    return new NdArray(Geometric.vander(x.tensor(), columns, powers));
  }

  /**
   * {@return the symmetric Hann window, a raised cosine whose ends are 0}
   *
   * @param length how many elements; none for 0 or less
   * @param options a floating-point dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray hanning(long length, ArrayOption... options) {
    return new NdArray(WindowFunctions.hanning(length, parse("hanning", options)));
  }

  /**
   * {@return the symmetric Hamming window, a raised cosine whose ends are 0.08}
   *
   * @param length how many elements; none for 0 or less
   * @param options a floating-point dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray hamming(long length, ArrayOption... options) {
    return new NdArray(WindowFunctions.hamming(length, parse("hamming", options)));
  }

  /**
   * {@return the symmetric Blackman window, a sum of three cosines}
   *
   * @param length how many elements; none for 0 or less
   * @param options a floating-point dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray blackman(long length, ArrayOption... options) {
    return new NdArray(WindowFunctions.blackman(length, parse("blackman", options)));
  }

  /**
   * {@return the symmetric Kaiser window, a ratio of Bessel functions}
   *
   * @param length how many elements; none for 0 or less
   * @param beta 0 for a flat window, and more for a narrower one; up to 700, or 90 below double
   *     precision
   * @param options a floating-point dtype ({@code FLOAT64} by default), device or USM type
   */
  public static NdArray kaiser(long length, double beta, ArrayOption... options) {
    return new NdArray(WindowFunctions.kaiser(length, beta, parse("kaiser", options)));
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
   * {@return whether a dtype is one of some dtypes}
   *
   * @param dtype the dtype
   * @param kind a dtype, which is a kind with one member
   * @param others more dtypes
   */
  public static boolean isdtype(DType dtype, DType kind, DType... others) {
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
   * {@return the remainders with the sign of the dividend, as Java's {@code %} gives them} An
   * integer divisor of 0 gives 0.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the divisors, in any such form; one of the two is an array
   */
  public static NdArray fmod(Object x1, Object x2) {
    return new NdArray(Rounding.FMOD.apply(x1, x2));
  }

  /**
   * {@return the greatest common divisors of the integers' magnitudes}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray gcd(Object x1, Object x2) {
    return new NdArray(IntegerMath.GCD.apply(x1, x2));
  }

  /**
   * {@return the least common multiples of the integers' magnitudes} They wrap on overflow.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray lcm(Object x1, Object x2) {
    return new NdArray(IntegerMath.LCM.apply(x1, x2));
  }

  /**
   * {@return {@code x1} to the power {@code x2}} With integers, a negative exponent is an error. To
   * find one in an array of signed integers, the call waits for the device.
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
   * {@return a view of the real parts}
   *
   * @param x the array
   */
  public static NdArray real(NdArray x) {
    return x.real();
  }

  /**
   * {@return a view of the imaginary parts} For a real array it is read-only zeros.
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
   * {@return the phases of complex numbers, from -π to π} That of a negative real number is π.
   *
   * @param x the array
   */
  public static NdArray angle(NdArray x) {
    return x.angle();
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
   * {@return the elements rounded to some decimal places, in the same dtype} A tie goes to the even
   * digit. As in NumPy, a floating-point number is scaled first, which can round too.
   *
   * @param x the array
   * @param decimals how many places; -1 rounds to tens
   */
  public static NdArray round(NdArray x, int decimals) {
    return x.round(decimals);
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
   * {@return {@code sin(πx) / (πx)}, which is 1 at 0}
   *
   * @param x the array
   */
  public static NdArray sinc(NdArray x) {
    return x.sinc();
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
    return new NdArray(WhereAndClip.MINIMUM.apply(x1, x2));
  }

  /**
   * {@return the larger of each pair, or NaN if either is NaN}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray maximum(Object x1, Object x2) {
    return new NdArray(WhereAndClip.MAXIMUM.apply(x1, x2));
  }

  /**
   * {@return the smaller of each pair, or the other element where one is NaN}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray fmin(Object x1, Object x2) {
    return new NdArray(WhereAndClip.FMIN.apply(x1, x2));
  }

  /**
   * {@return the larger of each pair, or the other element where one is NaN}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the same; one of the two is an array
   */
  public static NdArray fmax(Object x1, Object x2) {
    return new NdArray(WhereAndClip.FMAX.apply(x1, x2));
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
   * {@return 0 for a negative number, 1 for a positive one, and a given value for zero}
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the values at zero, in any such form; one of the two is an array
   */
  public static NdArray heaviside(Object x1, Object x2) {
    return new NdArray(FloatingPoint.HEAVISIDE.apply(x1, x2));
  }

  /**
   * {@return the numbers times powers of 2, rounded once} The exponents' dtype does not affect the
   * result's.
   *
   * @param x1 an array, a scalar or Java data
   * @param x2 the integer exponents, in any such form; one of the two is an array
   */
  public static NdArray ldexp(Object x1, Object x2) {
    return new NdArray(PowersOfTwo.LDEXP.apply(x1, x2));
  }

  /**
   * {@return the mantissa and the exponent of each real number} {@code ldexp} is its inverse.
   *
   * @param x the array
   */
  public static Frexp frexp(NdArray x) {
    return x.frexp();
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
   * {@return how many bits are set in each integer's magnitude, as {@code UINT8}}
   *
   * @param x the array
   */
  public static NdArray bitwiseCount(NdArray x) {
    return x.bitwiseCount();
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
   * three broadcast together. If {@code x1} and {@code x2} are both scalars, a {@code Float} gives
   * {@code FLOAT32} unless the other is a {@code Double} or a {@code Complex}.
   *
   * @param condition an array, in which anything but zero is true
   * @param x1 an array, a scalar or Java data
   * @param x2 an array, a scalar or Java data
   */
  public static NdArray where(NdArray condition, Object x1, Object x2) {
    return new NdArray(WhereAndClip.WHERE.apply(condition, x1, x2));
  }

  /**
   * {@return for each element, the choice of the first condition that holds, or else 0}
   *
   * @param conditions {@code BOOL} arrays, which broadcast with the choices
   * @param choices an array, a scalar or Java data for each condition
   */
  public static NdArray select(List<NdArray> conditions, List<?> choices) {
    return select(conditions, choices, 0);
  }

  /**
   * {@return for each element, the choice of the first condition that holds}
   *
   * @param conditions {@code BOOL} arrays, which broadcast with the choices
   * @param choices an array, a scalar or Java data for each condition
   * @param otherwise the value where no condition holds
   */
  public static NdArray select(List<NdArray> conditions, List<?> choices, Object otherwise) {
    return new NdArray(WhereAndClip.firstChoice(tensors(conditions), choices, otherwise));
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
    return new NdArray(Sums.sum(x.tensor(), AxisArguments.orAll(axes), null));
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
    return new NdArray(Sums.prod(x.tensor(), AxisArguments.orAll(axes), null));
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
    return new NdArray(Moments.mean(x.tensor(), AxisArguments.orAll(axes)));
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
    return new NdArray(Moments.var(x.tensor(), AxisArguments.orAll(axes), 0));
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
    return new NdArray(Moments.std(x.tensor(), AxisArguments.orAll(axes), 0));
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
    return new NdArray(Extremes.MIN.value(x.tensor(), AxisArguments.orAll(axes)));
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
    return new NdArray(Extremes.MAX.value(x.tensor(), AxisArguments.orAll(axes)));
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
    return new NdArray(Extremes.MIN.index(x.tensor(), AxisArguments.orAll(axes)));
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
    return new NdArray(Extremes.MAX.index(x.tensor(), AxisArguments.orAll(axes)));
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
    return new NdArray(Sums.all(x.tensor(), AxisArguments.orAll(axes)));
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
    return new NdArray(Sums.any(x.tensor(), AxisArguments.orAll(axes)));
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
    return new NdArray(Sums.countNonzero(x.tensor(), AxisArguments.orAll(axes)));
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
    return new NdArray(Sums.nansum(x.tensor(), AxisArguments.orAll(axes), null));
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
    return new NdArray(Moments.nanmean(x.tensor(), AxisArguments.orAll(axes)));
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
    return new NdArray(Moments.nanvar(x.tensor(), AxisArguments.orAll(axes), 0));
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
    return new NdArray(Moments.nanstd(x.tensor(), AxisArguments.orAll(axes), 0));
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
    return new NdArray(Extremes.MIN.valueSkippingNan(x.tensor(), AxisArguments.orAll(axes)));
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
    return new NdArray(Extremes.MAX.valueSkippingNan(x.tensor(), AxisArguments.orAll(axes)));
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
    return ArrayComparisons.allclose(a, b);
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
    return ArrayComparisons.allclose(a, b, rtol, atol, false);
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
    return ArrayComparisons.allclose(a, b, rtol, atol, equalNan);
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
    return ArrayComparisons.arrayEqual(a.tensor(), b.tensor(), equalNan);
  }

  /**
   * {@return the elements of the flattened array at the indices, in the shape of the indices}
   *
   * @param x the array
   * @param indices an integer array, or Java integers; a negative index counts from the end
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static NdArray take(NdArray x, Object indices) {
    return new NdArray(Gathering.take(x.tensor(), indices, Axes.ALL));
  }

  /**
   * {@return the slices at the indices along one axis} The axes of the indices replace that axis.
   *
   * @param x the array
   * @param indices an integer array, or Java integers; a negative index counts from the end
   * @param axis the axis to pick from
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static NdArray take(NdArray x, Object indices, int axis) {
    return new NdArray(Gathering.take(x.tensor(), indices, Axes.of(axis)));
  }

  /**
   * {@return the elements that each row of indices picks from its own row, along the last axis}
   *
   * @param x the array
   * @param indices an integer array with as many axes as {@code x}, which broadcasts with it on all
   *     the others
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static NdArray takeAlongAxis(NdArray x, NdArray indices) {
    return takeAlongAxis(x, indices, -1);
  }

  /**
   * {@return the elements that each line of indices picks from its own line} It applies the result
   * of {@link #argsort}.
   *
   * @param x the array
   * @param indices an integer array with as many axes as {@code x}, which broadcasts with it on all
   *     the others
   * @param axis the axis to pick from
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static NdArray takeAlongAxis(NdArray x, NdArray indices, int axis) {
    return new NdArray(Gathering.takeAlongAxis(x.tensor(), indices.tensor(), axis));
  }

  /**
   * Assigns to the elements that each row of indices picks from its own row, along the last axis.
   *
   * @param x the array to change
   * @param indices an integer array with as many axes as {@code x}, which broadcasts with it on all
   *     the others
   * @param values an array, a scalar or Java data, which broadcasts to the indices
   * @return {@code x}
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static NdArray putAlongAxis(NdArray x, NdArray indices, Object values) {
    return putAlongAxis(x, indices, values, -1);
  }

  /**
   * Assigns to the elements that {@code takeAlongAxis} would read. Of repeated indices, the last
   * wins.
   *
   * @param x the array to change
   * @param indices an integer array with as many axes as {@code x}, which broadcasts with it on all
   *     the others
   * @param values an array, a scalar or Java data, which broadcasts to the indices
   * @param axis the axis that the indices count along
   * @return {@code x}
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static NdArray putAlongAxis(NdArray x, NdArray indices, Object values, int axis) {
    Putting.putAlongAxis(x.tensor(), indices.tensor(), values, axis);
    return x;
  }

  /**
   * Assigns to the elements whose indices are all equal.
   *
   * @param x a matrix, or an array with more axes of one length
   * @param value a scalar; or an array or Java data, which is flattened, and cut short or repeated
   * @return {@code x}
   */
  public static NdArray fillDiagonal(NdArray x, Object value) {
    Putting.fillDiagonal(x.tensor(), value);
    return x;
  }

  /**
   * {@return for each axis, the indices of the elements that are not zero, in C order}
   *
   * @param x an array with at least one axis
   */
  public static List<NdArray> nonzero(NdArray x) {
    return wrapAll(Nonzero.indices(x.tensor()));
  }

  /**
   * {@return the indices in the flattened array of the elements that are not zero}
   *
   * @param x the array
   */
  public static NdArray flatnonzero(NdArray x) {
    return new NdArray(Nonzero.flat(x.tensor()));
  }

  /**
   * {@return one row of indices for each element that is not zero, in C order}
   *
   * @param x the array
   */
  public static NdArray argwhere(NdArray x) {
    return new NdArray(Nonzero.rows(x.tensor()));
  }

  /**
   * {@return for each axis, the coordinates of flat indices in C order}
   *
   * @param indices flat indices that are not negative: an array, an integer or Java data
   * @param shape the shape that they count through
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static List<NdArray> unravelIndex(Object indices, Shape shape) {
    return unravelIndex(indices, shape, Order.C);
  }

  /**
   * {@return for each axis, the coordinates of flat indices}
   *
   * @param indices flat indices that are not negative: an array, an integer or Java data
   * @param shape the shape that they count through
   * @param order {@code C} or {@code F}
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static List<NdArray> unravelIndex(Object indices, Shape shape, Order order) {
    return wrapAll(Coordinates.unravelIndex(indices, shape, order));
  }

  /**
   * {@return the flat indices of coordinates, in C order}
   *
   * @param coordinates a {@code List} with an array, an integer or Java data for each axis; or one
   *     array whose first axis lists them
   * @param shape the shape that they lie in
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static NdArray ravelMultiIndex(Object coordinates, Shape shape) {
    return ravelMultiIndex(coordinates, shape, Order.C);
  }

  /**
   * {@return the flat indices of coordinates}
   *
   * @param coordinates a {@code List} with an array, an integer or Java data for each axis; or one
   *     array whose first axis lists them
   * @param shape the shape that they lie in
   * @param order {@code C} or {@code F}
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static NdArray ravelMultiIndex(Object coordinates, Shape shape, Order order) {
    return new NdArray(Coordinates.ravelMultiIndex(coordinates, shape, order));
  }

  /**
   * {@return an index that selects every combination of the vectors' indices} So {@code
   * x.get(Nd.ix(rows, columns))} is a submatrix.
   *
   * @param vectors integers or a mask for each axis, as arrays or Java data; with no array among
   *     them, the result is on the default device
   */
  public static List<NdArray> ix(Object... vectors) {
    return wrapAll(Coordinates.ix(Arrays.asList(vectors)));
  }

  /**
   * {@return the rows and the columns of the elements on and below the diagonal of a square matrix}
   *
   * @param n the number of rows and of columns
   * @param options a device or USM type
   */
  public static List<NdArray> trilIndices(long n, ArrayOption... options) {
    return trilIndices(n, 0, options);
  }

  /**
   * {@return the rows and the columns of the elements on and below one diagonal of a square matrix}
   *
   * @param n the number of rows and of columns
   * @param k the diagonal: 0 for the main one, positive above it
   * @param options a device or USM type
   */
  public static List<NdArray> trilIndices(long n, long k, ArrayOption... options) {
    return trilIndices(n, k, n, options);
  }

  /**
   * {@return the rows and the columns of the elements on and below one diagonal of a matrix}
   *
   * @param rows the number of rows
   * @param k the diagonal: 0 for the main one, positive above it
   * @param columns the number of columns
   * @param options a device or USM type
   */
  public static List<NdArray> trilIndices(long rows, long k, long columns, ArrayOption... options) {
    return wrapAll(Diagonals.trilIndices(rows, k, columns, parse("trilIndices", options)));
  }

  /**
   * {@return the rows and the columns of the elements on and above the diagonal of a square matrix}
   *
   * @param n the number of rows and of columns
   * @param options a device or USM type
   */
  public static List<NdArray> triuIndices(long n, ArrayOption... options) {
    return triuIndices(n, 0, options);
  }

  /**
   * {@return the rows and the columns of the elements on and above one diagonal of a square matrix}
   *
   * @param n the number of rows and of columns
   * @param k the diagonal: 0 for the main one, positive above it
   * @param options a device or USM type
   */
  public static List<NdArray> triuIndices(long n, long k, ArrayOption... options) {
    return triuIndices(n, k, n, options);
  }

  /**
   * {@return the rows and the columns of the elements on and above one diagonal of a matrix}
   *
   * @param rows the number of rows
   * @param k the diagonal: 0 for the main one, positive above it
   * @param columns the number of columns
   * @param options a device or USM type
   */
  public static List<NdArray> triuIndices(long rows, long k, long columns, ArrayOption... options) {
    return wrapAll(Diagonals.triuIndices(rows, k, columns, parse("triuIndices", options)));
  }

  /**
   * {@return the arrays joined along the first axis}
   *
   * @param arrays at least one array, all of one shape but for that axis; their dtypes are promoted
   */
  public static NdArray concat(NdArray... arrays) {
    return concat(List.of(arrays), 0);
  }

  /**
   * {@return the arrays joined along the first axis}
   *
   * @param arrays at least one array, all of one shape but for that axis; their dtypes are promoted
   */
  public static NdArray concat(List<NdArray> arrays) {
    return concat(arrays, 0);
  }

  /**
   * {@return the arrays joined along an axis that they have}
   *
   * @param arrays at least one array, all of one shape but for that axis; their dtypes are promoted
   * @param axis the axis
   */
  public static NdArray concat(List<NdArray> arrays, int axis) {
    return concat(arrays, Axes.of(axis));
  }

  /**
   * {@return the arrays joined along an axis that they have, or end to end}
   *
   * @param arrays at least one array, all of one shape but for that axis; their dtypes are promoted
   * @param axis one axis, or {@link Axes#ALL} to flatten arrays of any shapes first
   */
  public static NdArray concat(List<NdArray> arrays, Axes axis) {
    return new NdArray(Joining.concat(tensors(arrays), axis));
  }

  /**
   * {@return the arrays joined along the first axis} It is NumPy's name for {@code concat}.
   *
   * @param arrays at least one array; their dtypes are promoted
   */
  public static NdArray concatenate(NdArray... arrays) {
    return concatenate(List.of(arrays));
  }

  /**
   * {@return the arrays joined along the first axis} It is NumPy's name for {@code concat}.
   *
   * @param arrays at least one array; their dtypes are promoted
   */
  public static NdArray concatenate(List<NdArray> arrays) {
    return concatenate(arrays, 0);
  }

  /**
   * {@return the arrays joined along an axis} It is NumPy's name for {@code concat}.
   *
   * @param arrays at least one array; their dtypes are promoted
   * @param axis the axis
   */
  public static NdArray concatenate(List<NdArray> arrays, int axis) {
    return concatenate(arrays, Axes.of(axis));
  }

  /**
   * {@return the arrays joined along an axis} It is NumPy's name for {@code concat}.
   *
   * @param arrays at least one array; their dtypes are promoted
   * @param axis one axis, or {@link Axes#ALL} to flatten arrays of any shapes first
   */
  public static NdArray concatenate(List<NdArray> arrays, Axes axis) {
    return new NdArray(Joining.concat("concatenate", tensors(arrays), axis));
  }

  /**
   * {@return the arrays joined along a new first axis}
   *
   * @param arrays at least one array, all of one shape; their dtypes are promoted
   */
  public static NdArray stack(NdArray... arrays) {
    return stack(List.of(arrays), 0);
  }

  /**
   * {@return the arrays joined along a new first axis}
   *
   * @param arrays at least one array, all of one shape; their dtypes are promoted
   */
  public static NdArray stack(List<NdArray> arrays) {
    return stack(arrays, 0);
  }

  /**
   * {@return the arrays joined along a new axis}
   *
   * @param arrays at least one array, all of one shape; their dtypes are promoted
   * @param axis the place of the new axis in the result
   */
  public static NdArray stack(List<NdArray> arrays, int axis) {
    return new NdArray(Joining.stack(tensors(arrays), axis));
  }

  /**
   * {@return the arrays side by side: joined along axis 1, or end to end if they are vectors}
   *
   * @param arrays at least one array; their dtypes are promoted
   */
  public static NdArray hstack(NdArray... arrays) {
    return hstack(List.of(arrays));
  }

  /**
   * {@return the arrays side by side: joined along axis 1, or end to end if they are vectors}
   *
   * @param arrays at least one array; their dtypes are promoted
   */
  public static NdArray hstack(List<NdArray> arrays) {
    return new NdArray(Joining.hstack(tensors(arrays)));
  }

  /**
   * {@return the arrays one below another: joined along axis 0, with a vector as one row}
   *
   * @param arrays at least one array; their dtypes are promoted
   */
  public static NdArray vstack(NdArray... arrays) {
    return vstack(List.of(arrays));
  }

  /**
   * {@return the arrays one below another: joined along axis 0, with a vector as one row}
   *
   * @param arrays at least one array; their dtypes are promoted
   */
  public static NdArray vstack(List<NdArray> arrays) {
    return new NdArray(Joining.vstack(tensors(arrays)));
  }

  /**
   * {@return the arrays side by side, with each vector as a column}
   *
   * @param arrays at least one array; their dtypes are promoted
   */
  public static NdArray columnStack(NdArray... arrays) {
    return columnStack(List.of(arrays));
  }

  /**
   * {@return the arrays side by side, with each vector as a column}
   *
   * @param arrays at least one array; their dtypes are promoted
   */
  public static NdArray columnStack(List<NdArray> arrays) {
    return new NdArray(Joining.columnStack(tensors(arrays)));
  }

  /**
   * {@return the arrays joined along axis 2} A vector or a matrix becomes one layer.
   *
   * @param arrays at least one array; their dtypes are promoted
   */
  public static NdArray dstack(NdArray... arrays) {
    return dstack(List.of(arrays));
  }

  /**
   * {@return the arrays joined along axis 2} A vector or a matrix becomes one layer.
   *
   * @param arrays at least one array; their dtypes are promoted
   */
  public static NdArray dstack(List<NdArray> arrays) {
    return new NdArray(Joining.dstack(tensors(arrays)));
  }

  /**
   * {@return an array that is assembled from nested lists of blocks} The innermost lists are joined
   * along the last axis, those around them along the one before, and so on.
   *
   * @param blocks {@code List}s or Java arrays, nested equally deep, of arrays and scalars
   */
  public static NdArray block(Object blocks) {
    return new NdArray(Blocks.join(blocks));
  }

  /**
   * {@return a vector of the array's elements, followed by more}
   *
   * @param x the array
   * @param values an array, a scalar or Java data; its dtype is promoted with the array's
   */
  public static NdArray append(NdArray x, Object values) {
    return new NdArray(Joining.append(x.tensor(), values, Axes.ALL));
  }

  /**
   * {@return a copy with more slices at the end of an axis}
   *
   * @param x the array
   * @param values an array, a scalar or Java data; its dtype is promoted with the array's
   * @param axis the axis
   */
  public static NdArray append(NdArray x, Object values, int axis) {
    return new NdArray(Joining.append(x.tensor(), values, Axes.of(axis)));
  }

  /**
   * {@return a flattened copy with values put before some elements}
   *
   * @param x the array
   * @param indices where to insert: an integer, a slice, or a vector of integers or booleans
   * @param values an array, a scalar or Java data, which is converted to the array's dtype; one
   *     index takes any number of them
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static NdArray insert(NdArray x, Object indices, Object values) {
    return new NdArray(Splicing.insert(x.tensor(), indices, values, Axes.ALL));
  }

  /**
   * {@return a copy with slices put before some slices of an axis}
   *
   * @param x the array
   * @param indices where to insert: an integer, a slice, or a vector of integers or booleans
   * @param values an array, a scalar or Java data, which is converted to the array's dtype; one
   *     index takes any number of them
   * @param axis the axis
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static NdArray insert(NdArray x, Object indices, Object values, int axis) {
    return new NdArray(Splicing.insert(x.tensor(), indices, values, Axes.of(axis)));
  }

  /**
   * {@return a flattened copy without some elements}
   *
   * @param x the array
   * @param indices what to leave out: an integer, a slice, or a vector of integers or booleans
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static NdArray delete(NdArray x, Object indices) {
    return new NdArray(Splicing.delete(x.tensor(), indices, Axes.ALL));
  }

  /**
   * {@return a copy without some slices of an axis}
   *
   * @param x the array
   * @param indices what to leave out: an integer, a slice, or a vector of integers or booleans
   * @param axis the axis
   * @throws IndexOutOfBoundsException if an index is out of range
   */
  public static NdArray delete(NdArray x, Object indices, int axis) {
    return new NdArray(Splicing.delete(x.tensor(), indices, Axes.of(axis)));
  }

  /**
   * {@return a view for each index of the first axis}
   *
   * @param x the array
   */
  public static List<NdArray> unstack(NdArray x) {
    return unstack(x, 0);
  }

  /**
   * {@return a view for each index of an axis}
   *
   * @param x the array
   * @param axis the axis
   */
  public static List<NdArray> unstack(NdArray x, int axis) {
    return wrapAll(Splitting.unstack(x.tensor(), axis));
  }

  /**
   * {@return views of equal parts of the first axis}
   *
   * @param x the array
   * @param sections how many parts; it must divide the length
   */
  public static List<NdArray> split(NdArray x, int sections) {
    return split(x, sections, 0);
  }

  /**
   * {@return views of equal parts of an axis}
   *
   * @param x the array
   * @param sections how many parts; it must divide the length
   * @param axis the axis
   */
  public static List<NdArray> split(NdArray x, int sections, int axis) {
    return wrapAll(Splitting.evenly(x.tensor(), sections, axis));
  }

  /**
   * {@return views of the parts between cuts of the first axis}
   *
   * @param x the array
   * @param cuts where each part but the first starts, read as the bounds of slices are
   */
  public static List<NdArray> split(NdArray x, long[] cuts) {
    return split(x, cuts, 0);
  }

  /**
   * {@return views of the parts between cuts of an axis}
   *
   * @param x the array
   * @param cuts where each part but the first starts, read as the bounds of slices are
   * @param axis the axis
   */
  public static List<NdArray> split(NdArray x, long[] cuts, int axis) {
    return wrapAll(Splitting.at("split", x.tensor(), cuts, axis));
  }

  /**
   * {@return views of nearly equal parts of the first axis}
   *
   * @param x the array
   * @param sections how many parts; the first ones are longer by 1 if it does not divide the length
   */
  public static List<NdArray> arraySplit(NdArray x, int sections) {
    return arraySplit(x, sections, 0);
  }

  /**
   * {@return views of nearly equal parts of an axis}
   *
   * @param x the array
   * @param sections how many parts; the first ones are longer by 1 if it does not divide the length
   * @param axis the axis
   */
  public static List<NdArray> arraySplit(NdArray x, int sections, int axis) {
    return wrapAll(Splitting.nearlyEvenly("arraySplit", x.tensor(), sections, axis));
  }

  /**
   * {@return views of the parts between cuts of the first axis}
   *
   * @param x the array
   * @param cuts where each part but the first starts, read as the bounds of slices are
   */
  public static List<NdArray> arraySplit(NdArray x, long[] cuts) {
    return arraySplit(x, cuts, 0);
  }

  /**
   * {@return views of the parts between cuts of an axis}
   *
   * @param x the array
   * @param cuts where each part but the first starts, read as the bounds of slices are
   * @param axis the axis
   */
  public static List<NdArray> arraySplit(NdArray x, long[] cuts, int axis) {
    return wrapAll(Splitting.at("arraySplit", x.tensor(), cuts, axis));
  }

  /**
   * {@return a function's results for each line along an axis} Their axes take that axis's place,
   * and their dtypes are promoted. It is a Java loop, so a function with an axis argument is far
   * quicker.
   *
   * @param function gets a view of a line, and gives an array, a scalar or Java data, always of one
   *     shape. Each call runs in a {@link Scope} of its own, which releases the arrays that it
   *     makes.
   * @param axis the axis that the lines lie along
   * @param x the array
   */
  public static NdArray applyAlongAxis(Function<NdArray, ?> function, int axis, NdArray x) {
    return new NdArray(
        AlongAxis.apply(line -> function.apply(new NdArray(line)), axis, x.tensor()));
  }

  /**
   * {@return copies of the whole array, side by side}
   *
   * @param x the array
   * @param repetitions how many copies along each of the last axes; more of them than axes add axes
   *     in front
   */
  public static NdArray tile(NdArray x, long... repetitions) {
    return new NdArray(Repeating.tile(x.tensor(), repetitions));
  }

  /**
   * {@return a vector in which each element is repeated}
   *
   * @param x the array
   * @param repeats how often each one appears
   */
  public static NdArray repeat(NdArray x, long repeats) {
    return new NdArray(Repeating.repeat(x.tensor(), repeats, Axes.ALL));
  }

  /**
   * {@return the array with each slice along an axis repeated}
   *
   * @param x the array
   * @param repeats how often each one appears
   * @param axis the axis
   */
  public static NdArray repeat(NdArray x, long repeats, int axis) {
    return new NdArray(Repeating.repeat(x.tensor(), repeats, Axes.of(axis)));
  }

  /**
   * {@return a vector in which each element is repeated as often as its own count says}
   *
   * @param x the array
   * @param repeats an integer vector with a count for each, or one count for all
   */
  public static NdArray repeat(NdArray x, NdArray repeats) {
    return new NdArray(Repeating.repeat(x.tensor(), repeats.tensor(), Axes.ALL));
  }

  /**
   * {@return the array with each slice along an axis repeated as often as its own count says}
   *
   * @param x the array
   * @param repeats an integer vector with a count for each, or one count for all
   * @param axis the axis
   */
  public static NdArray repeat(NdArray x, NdArray repeats, int axis) {
    return new NdArray(Repeating.repeat(x.tensor(), repeats.tensor(), Axes.of(axis)));
  }

  /**
   * {@return the elements rolled in C order, in the same shape}
   *
   * @param x the array
   * @param shift how many places towards the end; what passes it returns at the start
   */
  public static NdArray roll(NdArray x, long shift) {
    return roll(x, shift, Axes.ALL);
  }

  /**
   * {@return the elements rolled along an axis}
   *
   * @param x the array
   * @param shift how many places towards the end; what passes it returns at the start
   * @param axis the axis
   */
  public static NdArray roll(NdArray x, long shift, int axis) {
    return roll(x, shift, Axes.of(axis));
  }

  /**
   * {@return the elements rolled equally along several axes}
   *
   * @param x the array
   * @param shift how many places towards the end; what passes it returns at the start
   * @param axes the axes; {@link Axes#ALL} rolls the flattened array, as {@code axis=None} does
   */
  public static NdArray roll(NdArray x, long shift, Axes axes) {
    return roll(x, new long[] {shift}, axes);
  }

  /**
   * {@return the elements rolled along several axes}
   *
   * @param x the array
   * @param shifts one shift for each axis, or one for all
   * @param axes the axes; {@link Axes#ALL} rolls the flattened array, as {@code axis=None} does
   */
  public static NdArray roll(NdArray x, long[] shifts, Axes axes) {
    return new NdArray(Rolling.roll(x.tensor(), shifts, axes));
  }

  /**
   * {@return the array in a border of zeros}
   *
   * @param x the array
   * @param width how many elements to add at both ends of every axis
   */
  public static NdArray pad(NdArray x, long width) {
    return pad(x, width, PadMode.CONSTANT);
  }

  /**
   * {@return the array in a border}
   *
   * @param x the array
   * @param width how many elements to add at both ends of every axis
   * @param mode what fills the padding
   */
  public static NdArray pad(NdArray x, long width, PadMode mode) {
    return new NdArray(Padding.pad(x.tensor(), new long[][] {{width, width}}, mode, null));
  }

  /**
   * {@return the array in a border of one value}
   *
   * @param x the array
   * @param width how many elements to add at both ends of every axis
   * @param mode {@link PadMode#CONSTANT}
   * @param constant the scalar that fills it
   */
  public static NdArray pad(NdArray x, long width, PadMode mode, Object constant) {
    return new NdArray(
        Padding.pad(
            x.tensor(), new long[][] {{width, width}}, mode, requireNonNull(constant, "constant")));
  }

  /**
   * {@return the array in a border of zeros}
   *
   * @param x the array
   * @param widths how many elements to add before and after: one pair for each axis, or one for all
   */
  public static NdArray pad(NdArray x, long[][] widths) {
    return pad(x, widths, PadMode.CONSTANT);
  }

  /**
   * {@return the array in a border}
   *
   * @param x the array
   * @param widths how many elements to add before and after: one pair for each axis, or one for all
   * @param mode what fills the padding
   */
  public static NdArray pad(NdArray x, long[][] widths, PadMode mode) {
    return new NdArray(Padding.pad(x.tensor(), widths, mode, null));
  }

  /**
   * {@return the array in a border of one value}
   *
   * @param x the array
   * @param widths how many elements to add before and after: one pair for each axis, or one for all
   * @param mode {@link PadMode#CONSTANT}
   * @param constant the scalar that fills it
   */
  public static NdArray pad(NdArray x, long[][] widths, PadMode mode, Object constant) {
    return new NdArray(Padding.pad(x.tensor(), widths, mode, requireNonNull(constant, "constant")));
  }

  /**
   * {@return for each vector, its coordinate at every point of the Cartesian grid that they span}
   *
   * @param vectors the coordinates along each axis
   */
  public static List<NdArray> meshgrid(NdArray... vectors) {
    return meshgrid(GridIndexing.XY, vectors);
  }

  /**
   * {@return for each vector, its coordinate at every point of the grid that they span}
   *
   * @param indexing the order of the first two axes
   * @param vectors the coordinates along each axis
   */
  public static List<NdArray> meshgrid(GridIndexing indexing, NdArray... vectors) {
    return wrapAll(Grids.meshgrid(tensors(List.of(vectors)), indexing));
  }

  /**
   * {@return the indices of every point of a grid} Element {@code [k, i, j]} is {@code i} if {@code
   * k} is 0, and {@code j} if it is 1.
   *
   * @param shape the shape of the grid
   * @param options a dtype, device or USM type
   */
  public static NdArray indices(Shape shape, ArrayOption... options) {
    return new NdArray(Grids.indices(shape, parse("indices", options)));
  }

  /**
   * {@return read-only views of the arrays, all in the shape that they broadcast to}
   *
   * @param arrays arrays whose shapes broadcast
   */
  public static List<NdArray> broadcastArrays(NdArray... arrays) {
    return wrapAll(Grids.broadcastArrays(tensors(List.of(arrays))));
  }

  /**
   * {@return the shape that all the shapes broadcast to}
   *
   * @param shapes shapes that broadcast
   */
  public static Shape broadcastShapes(Shape... shapes) {
    return Grids.broadcastShapes(shapes);
  }

  /**
   * {@return a copy with zeros above the main diagonal}
   *
   * @param x a matrix, or a stack of them
   */
  public static NdArray tril(NdArray x) {
    return tril(x, 0);
  }

  /**
   * {@return a copy with zeros above a diagonal}
   *
   * @param x a matrix, or a stack of them
   * @param k the diagonal: 0 is the main one, and positive ones lie above it
   */
  public static NdArray tril(NdArray x, long k) {
    return new NdArray(Diagonals.tril(x.tensor(), k));
  }

  /**
   * {@return a copy with zeros below the main diagonal}
   *
   * @param x a matrix, or a stack of them
   */
  public static NdArray triu(NdArray x) {
    return triu(x, 0);
  }

  /**
   * {@return a copy with zeros below a diagonal}
   *
   * @param x a matrix, or a stack of them
   * @param k the diagonal: 0 is the main one, and positive ones lie above it
   */
  public static NdArray triu(NdArray x, long k) {
    return new NdArray(Diagonals.triu(x.tensor(), k));
  }

  /**
   * {@return the matrix that has a vector on its diagonal, or a read-only view of a matrix's
   * diagonal}
   *
   * @param x a vector or a matrix
   */
  public static NdArray diag(NdArray x) {
    return diag(x, 0);
  }

  /**
   * {@return the matrix that has a vector on a diagonal, or a read-only view of a matrix's
   * diagonal}
   *
   * @param x a vector or a matrix
   * @param k the diagonal: 0 is the main one, and positive ones lie above it
   */
  public static NdArray diag(NdArray x, long k) {
    return new NdArray(Diagonals.diag(x.tensor(), k));
  }

  /**
   * {@return a read-only view of the diagonal of the first two axes, which comes last}
   *
   * @param x the array
   */
  public static NdArray diagonal(NdArray x) {
    return diagonal(x, 0);
  }

  /**
   * {@return a read-only view of a diagonal of the first two axes, which comes last}
   *
   * @param x the array
   * @param offset the diagonal: 0 is the main one, and positive ones lie above it
   */
  public static NdArray diagonal(NdArray x, long offset) {
    return diagonal(x, offset, 0, 1);
  }

  /**
   * {@return a read-only view of a diagonal of two axes, which comes last}
   *
   * @param x the array
   * @param offset the diagonal: 0 is the main one, and positive ones lie above it
   * @param axis1 the axis of the rows
   * @param axis2 the axis of the columns
   */
  public static NdArray diagonal(NdArray x, long offset, int axis1, int axis2) {
    return new NdArray(Diagonals.diagonal("diagonal", x.tensor(), offset, axis1, axis2));
  }

  /**
   * {@return the sum of the diagonal of the first two axes}
   *
   * @param x the array
   */
  public static NdArray trace(NdArray x) {
    return trace(x, 0);
  }

  /**
   * {@return the sum of a diagonal of the first two axes}
   *
   * @param x the array
   * @param offset the diagonal: 0 is the main one, and positive ones lie above it
   */
  public static NdArray trace(NdArray x, long offset) {
    return trace(x, offset, 0, 1);
  }

  /**
   * {@return the sum of a diagonal of two axes}
   *
   * @param x the array
   * @param offset the diagonal: 0 is the main one, and positive ones lie above it
   * @param axis1 the axis of the rows
   * @param axis2 the axis of the columns
   */
  public static NdArray trace(NdArray x, long offset, int axis1, int axis2) {
    return new NdArray(Diagonals.trace(x.tensor(), offset, axis1, axis2, null));
  }

  /**
   * {@return a read-only view of a vector with one window in each row}
   *
   * @param x a vector
   * @param length the length of a window
   */
  public static NdArray slidingWindowView(NdArray x, long length) {
    return slidingWindowView(x, Shape.of(length));
  }

  /**
   * {@return a read-only view of every window along an axis} A new last axis runs within a window.
   *
   * @param x the array
   * @param length the length of a window
   * @param axis the axis that the window slides along
   */
  public static NdArray slidingWindowView(NdArray x, long length, int axis) {
    return slidingWindowView(x, Shape.of(length), Axes.of(axis));
  }

  /**
   * {@return a read-only view of every window} New last axes run within a window.
   *
   * @param x the array
   * @param window the length of a window on each axis
   */
  public static NdArray slidingWindowView(NdArray x, Shape window) {
    return slidingWindowView(x, window, Axes.ALL);
  }

  /**
   * {@return a read-only view of every window along some axes} New last axes run within a window.
   *
   * @param x the array
   * @param window the length of a window on each of those axes
   * @param axes the axes that the window slides along
   */
  public static NdArray slidingWindowView(NdArray x, Shape window, Axes axes) {
    return new NdArray(Windows.sliding(x.tensor(), window, axes));
  }

  /**
   * {@return the running sums of all elements, as a vector}
   *
   * @param x the array
   */
  public static NdArray cumsum(NdArray x) {
    return new NdArray(Scans.sums("cumsum", x.tensor(), Axes.ALL, null));
  }

  /**
   * {@return the running sums along an axis}
   *
   * @param x the array
   * @param axis the axis
   */
  public static NdArray cumsum(NdArray x, int axis) {
    return new NdArray(Scans.sums("cumsum", x.tensor(), Axes.of(axis), null));
  }

  /**
   * {@return the running sums in a given dtype}
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   * @param dtype the type of the result, to which each element is converted first
   */
  public static NdArray cumsum(NdArray x, Axes axis, DType dtype) {
    return new NdArray(Scans.sums("cumsum", x.tensor(), axis, dtype));
  }

  /**
   * {@return the running products of all elements, as a vector}
   *
   * @param x the array
   */
  public static NdArray cumprod(NdArray x) {
    return new NdArray(Scans.products("cumprod", x.tensor(), Axes.ALL, null));
  }

  /**
   * {@return the running products along an axis}
   *
   * @param x the array
   * @param axis the axis
   */
  public static NdArray cumprod(NdArray x, int axis) {
    return new NdArray(Scans.products("cumprod", x.tensor(), Axes.of(axis), null));
  }

  /**
   * {@return the running products in a given dtype}
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   * @param dtype the type of the result, to which each element is converted first
   */
  public static NdArray cumprod(NdArray x, Axes axis, DType dtype) {
    return new NdArray(Scans.products("cumprod", x.tensor(), axis, dtype));
  }

  /**
   * {@return the running sums of all elements, as a vector} NaN counts as 0.
   *
   * @param x the array
   */
  public static NdArray nancumsum(NdArray x) {
    return new NdArray(NanReductions.cumsum(x.tensor(), Axes.ALL));
  }

  /**
   * {@return the running sums along an axis} NaN counts as 0.
   *
   * @param x the array
   * @param axis the axis
   */
  public static NdArray nancumsum(NdArray x, int axis) {
    return new NdArray(NanReductions.cumsum(x.tensor(), Axes.of(axis)));
  }

  /**
   * {@return the running maxima of a vector} All from a NaN on are NaN.
   *
   * @param x a real vector
   */
  public static NdArray cumulativeMax(NdArray x) {
    return new NdArray(RunningExtremes.max(x.tensor(), null));
  }

  /**
   * {@return the running maxima along an axis} All from a NaN on are NaN.
   *
   * @param x a real array
   * @param axis the axis
   */
  public static NdArray cumulativeMax(NdArray x, int axis) {
    return cumulativeMax(x, Axes.of(axis));
  }

  /**
   * {@return the running maxima along an axis, or over all elements} All from a NaN on are NaN.
   *
   * @param x a real array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   */
  public static NdArray cumulativeMax(NdArray x, Axes axis) {
    return new NdArray(RunningExtremes.max(x.tensor(), axis));
  }

  /**
   * {@return the running minima of a vector} All from a NaN on are NaN.
   *
   * @param x a real vector
   */
  public static NdArray cumulativeMin(NdArray x) {
    return new NdArray(RunningExtremes.min(x.tensor(), null));
  }

  /**
   * {@return the running minima along an axis} All from a NaN on are NaN.
   *
   * @param x a real array
   * @param axis the axis
   */
  public static NdArray cumulativeMin(NdArray x, int axis) {
    return cumulativeMin(x, Axes.of(axis));
  }

  /**
   * {@return the running minima along an axis, or over all elements} All from a NaN on are NaN.
   *
   * @param x a real array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   */
  public static NdArray cumulativeMin(NdArray x, Axes axis) {
    return new NdArray(RunningExtremes.min(x.tensor(), axis));
  }

  /**
   * {@return the running sums of a vector} The dtype is that of {@code sum}.
   *
   * @param x a vector
   */
  public static NdArray cumulativeSum(NdArray x) {
    return new NdArray(Scans.cumulativeSum(x.tensor(), null, null, Initial.EXCLUDED));
  }

  /**
   * {@return the running sums along an axis} The dtype is that of {@code sum}.
   *
   * @param x the array
   * @param axis the axis
   */
  public static NdArray cumulativeSum(NdArray x, int axis) {
    return cumulativeSum(x, Axes.of(axis));
  }

  /**
   * {@return the running sums along an axis, or over all elements} The dtype is that of {@code
   * sum}.
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   */
  public static NdArray cumulativeSum(NdArray x, Axes axis) {
    return cumulativeSum(x, axis, Initial.EXCLUDED);
  }

  /**
   * {@return the running sums in a given dtype}
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   * @param dtype the type of the result, to which each element is converted first
   */
  public static NdArray cumulativeSum(NdArray x, Axes axis, DType dtype) {
    return cumulativeSum(x, axis, dtype, Initial.EXCLUDED);
  }

  /**
   * {@return the running sums, from before the first element if asked} The dtype is that of {@code
   * sum}.
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   * @param initial whether the result for no elements comes first
   */
  public static NdArray cumulativeSum(NdArray x, Axes axis, Initial initial) {
    return new NdArray(Scans.cumulativeSum(x.tensor(), axis, null, initial));
  }

  /**
   * {@return the running sums in a given dtype, from before the first element if asked}
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   * @param dtype the type of the result, to which each element is converted first
   * @param initial whether the result for no elements comes first
   */
  public static NdArray cumulativeSum(NdArray x, Axes axis, DType dtype, Initial initial) {
    return new NdArray(Scans.cumulativeSum(x.tensor(), axis, dtype, initial));
  }

  /**
   * {@return the running products of a vector} The dtype is that of {@code prod}.
   *
   * @param x a vector
   */
  public static NdArray cumulativeProd(NdArray x) {
    return new NdArray(Scans.cumulativeProd(x.tensor(), null, null, Initial.EXCLUDED));
  }

  /**
   * {@return the running products along an axis} The dtype is that of {@code prod}.
   *
   * @param x the array
   * @param axis the axis
   */
  public static NdArray cumulativeProd(NdArray x, int axis) {
    return cumulativeProd(x, Axes.of(axis));
  }

  /**
   * {@return the running products along an axis, or over all elements} The dtype is that of {@code
   * prod}.
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   */
  public static NdArray cumulativeProd(NdArray x, Axes axis) {
    return cumulativeProd(x, axis, Initial.EXCLUDED);
  }

  /**
   * {@return the running products in a given dtype}
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   * @param dtype the type of the result, to which each element is converted first
   */
  public static NdArray cumulativeProd(NdArray x, Axes axis, DType dtype) {
    return cumulativeProd(x, axis, dtype, Initial.EXCLUDED);
  }

  /**
   * {@return the running products, from before the first element if asked} The dtype is that of
   * {@code prod}.
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   * @param initial whether the result for no elements comes first
   */
  public static NdArray cumulativeProd(NdArray x, Axes axis, Initial initial) {
    return new NdArray(Scans.cumulativeProd(x.tensor(), axis, null, initial));
  }

  /**
   * {@return the running products in a given dtype, from before the first element if asked}
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   * @param dtype the type of the result, to which each element is converted first
   * @param initial whether the result for no elements comes first
   */
  public static NdArray cumulativeProd(NdArray x, Axes axis, DType dtype, Initial initial) {
    return new NdArray(Scans.cumulativeProd(x.tensor(), axis, dtype, initial));
  }

  /**
   * {@return the differences of neighbours along the last axis} For booleans, whether they differ.
   *
   * @param x the array
   */
  public static NdArray diff(NdArray x) {
    return diff(x, 1);
  }

  /**
   * {@return the repeated differences of neighbours along the last axis}
   *
   * @param x the array
   * @param n how many times to take differences
   */
  public static NdArray diff(NdArray x, int n) {
    return diff(x, n, -1);
  }

  /**
   * {@return the differences of neighbours along an axis}
   *
   * @param x the array
   * @param axis one axis
   */
  public static NdArray diff(NdArray x, Axes axis) {
    return new NdArray(Differences.diff(x.tensor(), 1, axis, null, null));
  }

  /**
   * {@return the repeated differences of neighbours along an axis}
   *
   * @param x the array
   * @param n how many times to take differences
   * @param axis the axis
   */
  public static NdArray diff(NdArray x, int n, int axis) {
    return diff(x, n, axis, null, null);
  }

  /**
   * {@return the repeated differences of neighbours along an axis that is first extended}
   *
   * @param x the array
   * @param n how many times to take differences
   * @param axis the axis
   * @param prepend an array or a scalar to put before the first element, or null
   * @param append an array or a scalar to put after the last element, or null
   */
  public static NdArray diff(
      NdArray x, int n, int axis, @Nullable Object prepend, @Nullable Object append) {
    return new NdArray(Differences.diff(x.tensor(), n, Axes.of(axis), prepend, append));
  }

  /**
   * {@return the phases with their jumps of 2π removed, along the last axis}
   *
   * @param phases real numbers; integers become {@code FLOAT64}
   */
  public static NdArray unwrap(NdArray phases) {
    return unwrap(phases, 0);
  }

  /**
   * {@return the phases with their jumps of 2π removed, along the last axis}
   *
   * @param phases real numbers; integers become {@code FLOAT64}
   * @param discont the least step that counts as a jump; half a period if it is smaller
   */
  public static NdArray unwrap(NdArray phases, double discont) {
    return unwrap(phases, discont, -1);
  }

  /**
   * {@return the phases with their jumps of 2π removed, along an axis}
   *
   * @param phases real numbers; integers become {@code FLOAT64}
   * @param axis the axis
   */
  public static NdArray unwrap(NdArray phases, Axes axis) {
    return new NdArray(Unwrapping.unwrap(phases.tensor(), 0, axis, 2 * Math.PI));
  }

  /**
   * {@return the phases with their jumps of 2π removed, along an axis}
   *
   * @param phases real numbers; integers become {@code FLOAT64}
   * @param discont the least step that counts as a jump; half a period if it is smaller
   * @param axis the axis
   */
  public static NdArray unwrap(NdArray phases, double discont, int axis) {
    return unwrap(phases, discont, axis, 2 * Math.PI);
  }

  /**
   * {@return the phases with their jumps of whole periods removed, along an axis}
   *
   * @param phases real numbers; integers become {@code FLOAT64}
   * @param discont the least step that counts as a jump; half a period if it is smaller
   * @param axis the axis
   * @param period the period, such as 360
   */
  public static NdArray unwrap(NdArray phases, double discont, int axis, double period) {
    return new NdArray(Unwrapping.unwrap(phases.tensor(), discont, Axes.of(axis), period));
  }

  /**
   * {@return the derivative along each axis, by central differences inside and one-sided ones at
   * the ends}
   *
   * @param x the array
   * @param spacing nothing for a distance of 1; one distance for all axes; or for each axis, a
   *     distance or a vector of coordinates
   */
  public static List<NdArray> gradient(NdArray x, Object... spacing) {
    return gradient(x, Axes.ALL, spacing);
  }

  /**
   * {@return the derivative along some axes, by central differences inside and one-sided ones at
   * the ends}
   *
   * @param x the array
   * @param axes the axes
   * @param spacing nothing for a distance of 1; one distance for all axes; or for each axis, a
   *     distance or a vector of coordinates
   */
  public static List<NdArray> gradient(NdArray x, Axes axes, Object... spacing) {
    return wrapAll(FiniteDifferences.of(x.tensor(), axes, spacing));
  }

  /**
   * {@return the full discrete convolution of two vectors}
   *
   * @param a a vector that is not empty
   * @param v another
   */
  public static NdArray convolve(NdArray a, NdArray v) {
    return convolve(a, v, ConvolveMode.FULL);
  }

  /**
   * {@return the discrete convolution of two vectors}
   *
   * @param a a vector that is not empty
   * @param v another
   * @param mode which part is wanted
   */
  public static NdArray convolve(NdArray a, NdArray v, ConvolveMode mode) {
    return new NdArray(Convolution.of(a.tensor(), v.tensor(), mode));
  }

  /**
   * {@return the values of the function that joins known points by straight lines} Outside them it
   * is constant.
   *
   * @param x where to evaluate it: an array, a scalar or Java data
   * @param xp the increasing coordinates of the known points; the order is not checked
   * @param fp their values, real or complex
   */
  public static NdArray interp(Object x, NdArray xp, NdArray fp) {
    return interp(x, xp, fp, null, null);
  }

  /**
   * {@return the values of the function that joins known points by straight lines}
   *
   * @param x where to evaluate it: an array, a scalar or Java data
   * @param xp the increasing coordinates of the known points; the order is not checked
   * @param fp their values, real or complex
   * @param left the scalar to give before the first point, or null for its value
   * @param right the scalar to give after the last point, or null for its value
   */
  public static NdArray interp(
      Object x, NdArray xp, NdArray fp, @Nullable Object left, @Nullable Object right) {
    return new NdArray(Interpolation.linear(x, xp.tensor(), fp.tensor(), left, right));
  }

  /**
   * {@return a sorted copy, along the last axis} Equal elements keep their order, NaN comes last,
   * and complex numbers go by their real part first.
   *
   * @param x the array
   */
  public static NdArray sort(NdArray x) {
    return sort(x, -1);
  }

  /**
   * {@return a sorted copy, along an axis}
   *
   * @param x the array
   * @param axis the axis
   */
  public static NdArray sort(NdArray x, int axis) {
    return sort(x, Axes.of(axis));
  }

  /**
   * {@return a sorted copy, along an axis or over all elements}
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   */
  public static NdArray sort(NdArray x, Axes axis) {
    return sort(x, axis, SortDirection.ASCENDING);
  }

  /**
   * {@return a sorted copy, along the last axis in either direction}
   *
   * @param x the array
   * @param direction which end comes first
   */
  public static NdArray sort(NdArray x, SortDirection direction) {
    return sort(x, -1, direction);
  }

  /**
   * {@return a sorted copy, along an axis in either direction}
   *
   * @param x the array
   * @param axis the axis
   * @param direction which end comes first
   */
  public static NdArray sort(NdArray x, int axis, SortDirection direction) {
    return sort(x, Axes.of(axis), direction);
  }

  /**
   * {@return a sorted copy, along an axis or over all elements, in either direction}
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   * @param direction which end comes first
   */
  public static NdArray sort(NdArray x, Axes axis, SortDirection direction) {
    return new NdArray(Sorting.sort(x.tensor(), axis, direction));
  }

  /**
   * {@return the indices that would sort the array, along the last axis} Equal elements keep their
   * order, NaN comes last, and complex numbers go by their real part first.
   *
   * @param x the array
   */
  public static NdArray argsort(NdArray x) {
    return argsort(x, -1);
  }

  /**
   * {@return the indices that would sort the array, along an axis}
   *
   * @param x the array
   * @param axis the axis
   */
  public static NdArray argsort(NdArray x, int axis) {
    return argsort(x, Axes.of(axis));
  }

  /**
   * {@return the indices that would sort the array, along an axis or over all elements}
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   */
  public static NdArray argsort(NdArray x, Axes axis) {
    return argsort(x, axis, SortDirection.ASCENDING);
  }

  /**
   * {@return the indices that would sort the array, along the last axis in either direction}
   *
   * @param x the array
   * @param direction which end comes first
   */
  public static NdArray argsort(NdArray x, SortDirection direction) {
    return argsort(x, -1, direction);
  }

  /**
   * {@return the indices that would sort the array, along an axis in either direction}
   *
   * @param x the array
   * @param axis the axis
   * @param direction which end comes first
   */
  public static NdArray argsort(NdArray x, int axis, SortDirection direction) {
    return argsort(x, Axes.of(axis), direction);
  }

  /**
   * {@return the indices that would sort the array, along an axis or over all elements, in either
   * direction}
   *
   * @param x the array
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   * @param direction which end comes first
   */
  public static NdArray argsort(NdArray x, Axes axis, SortDirection direction) {
    return new NdArray(Sorting.argsort(x.tensor(), axis, direction));
  }

  /**
   * {@return a copy with no larger element before place {@code kth} of the last axis, and no
   * smaller one after it} NaN counts as largest.
   *
   * @param x the array
   * @param kth the place that gets its element of the sorted order; a negative one counts from the
   *     end
   */
  public static NdArray partition(NdArray x, long kth) {
    return partition(x, kth, -1);
  }

  /**
   * {@return a copy with no larger element before place {@code kth} of an axis, and no smaller one
   * after it} NaN counts as largest.
   *
   * @param x the array
   * @param kth the place that gets its element of the sorted order; a negative one counts from the
   *     end
   * @param axis the axis
   */
  public static NdArray partition(NdArray x, long kth, int axis) {
    return partition(x, kth, Axes.of(axis));
  }

  /**
   * {@return a copy with no larger element before place {@code kth} of an axis, and no smaller one
   * after it} NaN counts as largest.
   *
   * @param x the array
   * @param kth the place that gets its element of the sorted order; a negative one counts from the
   *     end
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   */
  public static NdArray partition(NdArray x, long kth, Axes axis) {
    return new NdArray(Partitions.partition(x.tensor(), kth, axis));
  }

  /**
   * {@return the indices that would partition the array along the last axis}
   *
   * @param x the array
   * @param kth the place that gets its element of the sorted order; a negative one counts from the
   *     end
   */
  public static NdArray argpartition(NdArray x, long kth) {
    return argpartition(x, kth, -1);
  }

  /**
   * {@return the indices that would partition the array along an axis}
   *
   * @param x the array
   * @param kth the place that gets its element of the sorted order; a negative one counts from the
   *     end
   * @param axis the axis
   */
  public static NdArray argpartition(NdArray x, long kth, int axis) {
    return argpartition(x, kth, Axes.of(axis));
  }

  /**
   * {@return the indices that would partition the array along an axis}
   *
   * @param x the array
   * @param kth the place that gets its element of the sorted order; a negative one counts from the
   *     end
   * @param axis one axis, or {@link Axes#ALL} to flatten the array first
   */
  public static NdArray argpartition(NdArray x, long kth, Axes axis) {
    return new NdArray(Partitions.argpartition(x.tensor(), kth, axis));
  }

  /**
   * {@return the largest elements along the last axis, largest first} Ties go to the lower index,
   * and NaN comes last.
   *
   * @param x the array
   * @param k how many, from 0 to the length of the axis
   */
  public static TopK topK(NdArray x, long k) {
    return topK(x, k, -1);
  }

  /**
   * {@return the largest elements along an axis, largest first} Ties go to the lower index, and NaN
   * comes last.
   *
   * @param x the array
   * @param k how many, from 0 to the length of the axis
   * @param axis the axis
   */
  public static TopK topK(NdArray x, long k, int axis) {
    return topK(x, k, axis, SortDirection.DESCENDING);
  }

  /**
   * {@return the elements that a sort along an axis would put first} Ties go to the lower index,
   * and NaN comes last.
   *
   * @param x the array
   * @param k how many, from 0 to the length of the axis
   * @param axis the axis
   * @param direction {@code DESCENDING} for the largest, or {@code ASCENDING} for the smallest
   */
  public static TopK topK(NdArray x, long k, int axis, SortDirection direction) {
    List<NdArray> parts = wrapAll(TopElements.of(x.tensor(), k, axis, direction));
    return new TopK(parts.get(0), parts.get(1));
  }

  /**
   * {@return the indices that sort by the last key, then by the one before it, and so on}
   *
   * @param keys arrays of one shape
   */
  public static NdArray lexsort(List<NdArray> keys) {
    return lexsort(keys, -1);
  }

  /**
   * {@return the indices that sort by the last key, then by the one before it, and so on}
   *
   * @param keys arrays of one shape
   * @param axis the axis of a key to sort along
   */
  public static NdArray lexsort(List<NdArray> keys, int axis) {
    return new NdArray(Lexicographic.order(tensors(keys), axis));
  }

  /**
   * {@return the indices that sort by the last key, then by the one before it, and so on}
   *
   * @param keys the keys, stacked along the first axis
   */
  public static NdArray lexsort(NdArray keys) {
    return lexsort(keys, -1);
  }

  /**
   * {@return the indices that sort by the last key, then by the one before it, and so on}
   *
   * @param keys the keys, stacked along the first axis
   * @param axis the axis of a key to sort along
   */
  public static NdArray lexsort(NdArray keys, int axis) {
    return new NdArray(Lexicographic.order(keys.tensor(), axis));
  }

  /**
   * {@return the number of each element's bin} It is 0 before the first edge. A bin includes its
   * lower edge.
   *
   * @param x a real array
   * @param bins a vector of edges that never fall or never rise: an array or Java data
   */
  public static NdArray digitize(NdArray x, Object bins) {
    return digitize(x, bins, ClosedSide.LEFT);
  }

  /**
   * {@return the number of each element's bin} It is 0 before the first edge.
   *
   * @param x a real array
   * @param bins a vector of edges that never fall or never rise: an array or Java data
   * @param closed the edge that a bin includes
   */
  public static NdArray digitize(NdArray x, Object bins, ClosedSide closed) {
    return new NdArray(Searching.digitize(x.tensor(), bins, closed));
  }

  /**
   * {@return for each value, the first index at which inserting it keeps the order}
   *
   * @param sorted a vector in ascending order; the order is not checked
   * @param values an array, a scalar or Java data
   */
  public static NdArray searchsorted(NdArray sorted, Object values) {
    return searchsorted(sorted, values, SearchSide.LEFT);
  }

  /**
   * {@return for each value, the first or last index at which inserting it keeps the order}
   *
   * @param sorted a vector in ascending order; the order is not checked
   * @param values an array, a scalar or Java data
   * @param side the place among equal elements
   */
  public static NdArray searchsorted(NdArray sorted, Object values, SearchSide side) {
    return new NdArray(Searching.searchsorted(sorted.tensor(), values, side));
  }

  /**
   * {@return for each value, its place in a vector once that is sorted}
   *
   * @param x a vector
   * @param values an array, a scalar or Java data
   * @param side the place among equal elements
   * @param sorter the indices that sort it, as from {@link #argsort}
   */
  public static NdArray searchsorted(NdArray x, Object values, SearchSide side, NdArray sorter) {
    return new NdArray(Searching.searchsorted(x.tensor(), values, side, sorter.tensor()));
  }

  /**
   * {@return the distinct elements} They are sorted, with at most one NaN.
   *
   * @param x the array
   */
  public static NdArray unique(NdArray x) {
    return new NdArray(Sets.unique(x.tensor()));
  }

  /**
   * {@return the distinct slices along an axis, such as rows for axis 0} They are sorted.
   *
   * @param x the array
   * @param axis the axis
   */
  public static NdArray unique(NdArray x, int axis) {
    return new NdArray(Sets.unique(x.tensor(), axis));
  }

  /**
   * {@return the distinct elements} They are sorted, and each NaN is distinct.
   *
   * @param x the array
   */
  public static NdArray uniqueValues(NdArray x) {
    return new NdArray(Sets.uniqueValues(x.tensor()));
  }

  /**
   * {@return the distinct elements, and how often each occurs} They are sorted, and each NaN is
   * distinct.
   *
   * @param x the array
   */
  public static UniqueCounts uniqueCounts(NdArray x) {
    List<NdArray> parts = wrapAll(Sets.uniqueCounts(x.tensor()));
    return new UniqueCounts(parts.get(0), parts.get(1));
  }

  /**
   * {@return the distinct elements, and the indices that rebuild the array from them} They are
   * sorted, and each NaN is distinct.
   *
   * @param x the array
   */
  public static UniqueInverse uniqueInverse(NdArray x) {
    List<NdArray> parts = wrapAll(Sets.uniqueInverse(x.tensor()));
    return new UniqueInverse(parts.get(0), parts.get(1));
  }

  /**
   * {@return the distinct elements, with their first places, their inverse and their counts} They
   * are sorted, and each NaN is distinct.
   *
   * @param x the array
   */
  public static UniqueAll uniqueAll(NdArray x) {
    List<NdArray> parts = wrapAll(Sets.uniqueAll(x.tensor()));
    return new UniqueAll(parts.get(0), parts.get(1), parts.get(2), parts.get(3));
  }

  /**
   * {@return the distinct slices along an axis, with their first places, their inverse and their
   * counts} The last three are vectors. A slice with a NaN equals no other.
   *
   * @param x the array
   * @param axis the axis
   */
  public static UniqueAll uniqueAll(NdArray x, int axis) {
    List<NdArray> parts = wrapAll(Sets.uniqueAll(x.tensor(), axis));
    return new UniqueAll(parts.get(0), parts.get(1), parts.get(2), parts.get(3));
  }

  /**
   * {@return the distinct elements that both arrays have, sorted}
   *
   * @param a an array of any shape
   * @param b another
   */
  public static NdArray intersect1d(NdArray a, NdArray b) {
    return new NdArray(Sets.intersection(a.tensor(), b.tensor()));
  }

  /**
   * {@return the distinct elements that either array has, sorted}
   *
   * @param a an array of any shape
   * @param b another
   */
  public static NdArray union1d(NdArray a, NdArray b) {
    return new NdArray(Sets.union(a.tensor(), b.tensor()));
  }

  /**
   * {@return the distinct elements that the first array has and the second lacks, sorted}
   *
   * @param a an array of any shape
   * @param b another
   */
  public static NdArray setdiff1d(NdArray a, NdArray b) {
    return new NdArray(Sets.difference(a.tensor(), b.tensor()));
  }

  /**
   * {@return for each element, whether it equals any element of the set} NaN equals nothing.
   *
   * @param elements an array, a scalar or Java data
   * @param set the same, of any shape
   */
  public static NdArray isin(Object elements, Object set) {
    return new NdArray(Sets.isin(elements, set));
  }

  /**
   * {@return the middle element, or the mean of the middle two} Any NaN makes it NaN.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray median(NdArray x, int... axes) {
    return median(x, AxisArguments.orAll(axes));
  }

  /**
   * {@return the middle element, or the mean of the middle two} Any NaN makes it NaN.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray median(NdArray x, Axes axes) {
    return new NdArray(Quantiles.median(x.tensor(), axes));
  }

  /**
   * {@return the value below which a fraction of the elements lie} Any NaN makes it NaN.
   *
   * @param x the array
   * @param q a fraction from 0 to 1, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray quantile(NdArray x, Object q, int... axes) {
    return quantile(x, q, AxisArguments.orAll(axes));
  }

  /**
   * {@return the value below which a fraction of the elements lie} Any NaN makes it NaN.
   *
   * @param x the array
   * @param q a fraction from 0 to 1, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray quantile(NdArray x, Object q, Axes axes) {
    return quantile(x, q, axes, QuantileMethod.LINEAR);
  }

  /**
   * {@return the value below which a fraction of the elements lie} Any NaN makes it NaN.
   *
   * @param x the array
   * @param q a fraction from 0 to 1, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce, and whether to keep them
   * @param method what a quantile between two elements is
   */
  public static NdArray quantile(NdArray x, Object q, Axes axes, QuantileMethod method) {
    return new NdArray(Quantiles.Form.QUANTILE.of(x.tensor(), q, axes, method));
  }

  /**
   * {@return the largest element less the smallest} Integers wrap.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray ptp(NdArray x, int... axes) {
    return ptp(x, AxisArguments.orAll(axes));
  }

  /**
   * {@return the largest element less the smallest} Integers wrap.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray ptp(NdArray x, Axes axes) {
    return new NdArray(Extremes.range(x.tensor(), axes));
  }

  /**
   * {@return the product of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray nanprod(NdArray x, int... axes) {
    return nanprod(x, AxisArguments.orAll(axes));
  }

  /**
   * {@return the product of the elements that are not NaN}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray nanprod(NdArray x, Axes axes) {
    return new NdArray(NanReductions.prod(x.tensor(), axes));
  }

  /**
   * {@return the index of the first smallest element that is not NaN} It is an error if all are
   * NaN.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray nanargmin(NdArray x, int... axes) {
    return nanargmin(x, AxisArguments.orAll(axes));
  }

  /**
   * {@return the index of the first smallest element that is not NaN} It is an error if all are
   * NaN.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray nanargmin(NdArray x, Axes axes) {
    return new NdArray(NanReductions.index("nanargmin", Extremes.MIN, x.tensor(), axes));
  }

  /**
   * {@return the index of the first largest element that is not NaN} It is an error if all are NaN.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray nanargmax(NdArray x, int... axes) {
    return nanargmax(x, AxisArguments.orAll(axes));
  }

  /**
   * {@return the index of the first largest element that is not NaN} It is an error if all are NaN.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray nanargmax(NdArray x, Axes axes) {
    return new NdArray(NanReductions.index("nanargmax", Extremes.MAX, x.tensor(), axes));
  }

  /**
   * {@return the median of the elements that are not NaN} It is NaN if there are none.
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray nanmedian(NdArray x, int... axes) {
    return nanmedian(x, AxisArguments.orAll(axes));
  }

  /**
   * {@return the median of the elements that are not NaN} It is NaN if there are none.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray nanmedian(NdArray x, Axes axes) {
    return new NdArray(Quantiles.nanmedian(x.tensor(), axes));
  }

  /**
   * {@return the value below which a percentage of the elements lie} Any NaN makes it NaN.
   *
   * @param x the array
   * @param q a number from 0 to 100, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray percentile(NdArray x, Object q, int... axes) {
    return percentile(x, q, AxisArguments.orAll(axes));
  }

  /**
   * {@return the value below which a percentage of the elements lie} Any NaN makes it NaN.
   *
   * @param x the array
   * @param q a number from 0 to 100, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray percentile(NdArray x, Object q, Axes axes) {
    return percentile(x, q, axes, QuantileMethod.LINEAR);
  }

  /**
   * {@return the value below which a percentage of the elements lie} Any NaN makes it NaN.
   *
   * @param x the array
   * @param q a number from 0 to 100, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce, and whether to keep them
   * @param method what a quantile between two elements is
   */
  public static NdArray percentile(NdArray x, Object q, Axes axes, QuantileMethod method) {
    return new NdArray(Quantiles.Form.PERCENTILE.of(x.tensor(), q, axes, method));
  }

  /**
   * {@return the quantile of the elements that are not NaN} It is NaN if there are none.
   *
   * @param x the array
   * @param q a fraction from 0 to 1, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray nanquantile(NdArray x, Object q, int... axes) {
    return nanquantile(x, q, AxisArguments.orAll(axes));
  }

  /**
   * {@return the quantile of the elements that are not NaN} It is NaN if there are none.
   *
   * @param x the array
   * @param q a fraction from 0 to 1, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray nanquantile(NdArray x, Object q, Axes axes) {
    return nanquantile(x, q, axes, QuantileMethod.LINEAR);
  }

  /**
   * {@return the quantile of the elements that are not NaN} It is NaN if there are none.
   *
   * @param x the array
   * @param q a fraction from 0 to 1, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce, and whether to keep them
   * @param method what a quantile between two elements is
   */
  public static NdArray nanquantile(NdArray x, Object q, Axes axes, QuantileMethod method) {
    return new NdArray(Quantiles.Form.NAN_QUANTILE.of(x.tensor(), q, axes, method));
  }

  /**
   * {@return the percentile of the elements that are not NaN} It is NaN if there are none.
   *
   * @param x the array
   * @param q a number from 0 to 100, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray nanpercentile(NdArray x, Object q, int... axes) {
    return nanpercentile(x, q, AxisArguments.orAll(axes));
  }

  /**
   * {@return the percentile of the elements that are not NaN} It is NaN if there are none.
   *
   * @param x the array
   * @param q a number from 0 to 100, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray nanpercentile(NdArray x, Object q, Axes axes) {
    return nanpercentile(x, q, axes, QuantileMethod.LINEAR);
  }

  /**
   * {@return the percentile of the elements that are not NaN} It is NaN if there are none.
   *
   * @param x the array
   * @param q a number from 0 to 100, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce, and whether to keep them
   * @param method what a quantile between two elements is
   */
  public static NdArray nanpercentile(NdArray x, Object q, Axes axes, QuantileMethod method) {
    return new NdArray(Quantiles.Form.NAN_PERCENTILE.of(x.tensor(), q, axes, method));
  }

  /**
   * {@return the mean}
   *
   * @param x the array
   * @param axes the axes to reduce; none stands for all
   */
  public static NdArray average(NdArray x, int... axes) {
    return average(x, AxisArguments.orAll(axes));
  }

  /**
   * {@return the mean}
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   */
  public static NdArray average(NdArray x, Axes axes) {
    return new NdArray(Moments.mean(x.tensor(), axes));
  }

  /**
   * {@return the weighted mean} It is an error if the weights add up to 0.
   *
   * @param x the array
   * @param weights in the array's shape
   */
  public static NdArray average(NdArray x, NdArray weights) {
    return average(x, Axes.ALL, weights);
  }

  /**
   * {@return the weighted mean} It is an error if the weights add up to 0.
   *
   * @param x the array
   * @param axis the axis
   * @param weights in the array's shape, or in that of the reduced axes
   */
  public static NdArray average(NdArray x, int axis, NdArray weights) {
    return average(x, Axes.of(axis), weights);
  }

  /**
   * {@return the weighted mean} It is an error if the weights add up to 0.
   *
   * @param x the array
   * @param axes the axes to reduce, and whether to keep them
   * @param weights in the array's shape, or in that of the reduced axes
   */
  public static NdArray average(NdArray x, Axes axes, NdArray weights) {
    return new NdArray(WeightedSums.average(x.tensor(), axes, weights.tensor()));
  }

  /**
   * {@return the integral along the last axis with a spacing of 1, by the trapezoidal rule}
   *
   * @param y the heights
   */
  public static NdArray trapezoid(NdArray y) {
    return trapezoid(y, 1, Axes.of(-1));
  }

  /**
   * {@return the integral along the last axis, by the trapezoidal rule}
   *
   * @param y the heights
   * @param x the coordinates: a vector along the axis, or one for each height
   */
  public static NdArray trapezoid(NdArray y, NdArray x) {
    return trapezoid(y, x, Axes.of(-1));
  }

  /**
   * {@return the integral along an axis, by the trapezoidal rule}
   *
   * @param y the heights
   * @param x the coordinates: a vector along the axis, or one for each height
   * @param axis one axis
   */
  public static NdArray trapezoid(NdArray y, NdArray x, Axes axis) {
    return new NdArray(WeightedSums.trapezoid(y.tensor(), x.tensor(), 1, axis));
  }

  /**
   * {@return the integral along an axis with an even spacing, by the trapezoidal rule}
   *
   * @param y the heights
   * @param dx the distance between neighbours
   * @param axis one axis
   */
  public static NdArray trapezoid(NdArray y, double dx, Axes axis) {
    return new NdArray(WeightedSums.trapezoid(y.tensor(), null, dx, axis));
  }

  /**
   * {@return how often each integer from 0 to the largest occurs}
   *
   * @param x a vector of integers that are not negative
   */
  public static NdArray bincount(NdArray x) {
    return bincount(x, null);
  }

  /**
   * {@return the total weight of each integer from 0 to the largest}
   *
   * @param x a vector of integers that are not negative
   * @param weights what each element adds to its bin, or null for 1
   */
  public static NdArray bincount(NdArray x, @Nullable NdArray weights) {
    return bincount(x, weights, 0);
  }

  /**
   * {@return the total weight of each integer from 0 to the largest, in at least so many bins}
   *
   * @param x a vector of integers that are not negative
   * @param weights what each element adds to its bin, or null for 1
   * @param minlength the least length of the result
   */
  public static NdArray bincount(NdArray x, @Nullable NdArray weights, long minlength) {
    return new NdArray(Bins.count(x.tensor(), tensorOrNull(weights), minlength));
  }

  /**
   * {@return how often each integer from 0 to the largest occurs, in at least so many bins}
   *
   * @param x a vector of integers that are not negative
   * @param minlength the least length of the result
   */
  public static NdArray bincount(NdArray x, long minlength) {
    return bincount(x, null, minlength);
  }

  /**
   * {@return the counts in 10 equal bins from the smallest element to the largest} A bin holds its
   * lower edge, and the last one its upper edge too.
   *
   * @param x a real array of any shape
   */
  public static Histogram histogram(NdArray x) {
    return histogram(x, 10);
  }

  /**
   * {@return the counts in equal bins from the smallest element to the largest} A bin holds its
   * lower edge, and the last one its upper edge too.
   *
   * @param x a real array of any shape
   * @param bins how many bins
   */
  public static Histogram histogram(NdArray x, int bins) {
    return histogram(x, bins, null);
  }

  /**
   * {@return the total weights in equal bins from the smallest element to the largest}
   *
   * @param x a real array of any shape
   * @param bins how many bins
   * @param weights what each element adds to its bin, in the shape of {@code x}, or null for 1
   */
  public static Histogram histogram(NdArray x, int bins, @Nullable NdArray weights) {
    return histogramOf(Histograms.even(x.tensor(), bins, tensorOrNull(weights)));
  }

  /**
   * {@return the counts in equal bins over a range} Elements outside it are left out.
   *
   * @param x a real array of any shape
   * @param bins how many bins
   * @param low the first edge
   * @param high the last edge
   */
  public static Histogram histogram(NdArray x, int bins, double low, double high) {
    return histogram(x, bins, low, high, null);
  }

  /**
   * {@return the total weights in equal bins over a range} Elements outside it are left out.
   *
   * @param x a real array of any shape
   * @param bins how many bins
   * @param low the first edge
   * @param high the last edge
   * @param weights what each element adds to its bin, in the shape of {@code x}, or null for 1
   */
  public static Histogram histogram(
      NdArray x, int bins, double low, double high, @Nullable NdArray weights) {
    return histogramOf(Histograms.even(x.tensor(), bins, low, high, tensorOrNull(weights)));
  }

  /**
   * {@return the counts between given edges} A bin holds its lower edge, and the last one its upper
   * edge too.
   *
   * @param x a real array of any shape
   * @param edges a vector of edges that never decrease
   */
  public static Histogram histogram(NdArray x, NdArray edges) {
    return histogram(x, edges, null);
  }

  /**
   * {@return the total weights between given edges} A bin holds its lower edge, and the last one
   * its upper edge too.
   *
   * @param x a real array of any shape
   * @param edges a vector of edges that never decrease
   * @param weights what each element adds to its bin, in the shape of {@code x}, or null for 1
   */
  public static Histogram histogram(NdArray x, NdArray edges, @Nullable NdArray weights) {
    return histogramOf(Histograms.between(x.tensor(), edges.tensor(), tensorOrNull(weights)));
  }

  /**
   * {@return the counts of points in 10 by 10 equal bins} Rows go by {@code x}.
   *
   * @param x the first coordinate of each point
   * @param y the second
   */
  public static Histogram2d histogram2d(NdArray x, NdArray y) {
    return histogram2d(x, y, 10);
  }

  /**
   * {@return the counts of points in equal bins} Rows go by {@code x}.
   *
   * @param x the first coordinate of each point
   * @param y the second
   * @param bins how many bins along each axis
   */
  public static Histogram2d histogram2d(NdArray x, NdArray y, int bins) {
    return histogram2dOf(
        Histograms.even(x.tensor(), y.tensor(), new long[] {bins, bins}, null, null));
  }

  /**
   * {@return the counts of points in a grid of equal bins} Rows go by {@code x}.
   *
   * @param x the first coordinate of each point
   * @param y the second
   * @param bins how many bins along each axis
   */
  public static Histogram2d histogram2d(NdArray x, NdArray y, Shape bins) {
    return histogram2d(x, y, bins, null, null);
  }

  /**
   * {@return the total weights of points in a grid of equal bins} Rows go by {@code x}.
   *
   * @param x the first coordinate of each point
   * @param y the second
   * @param bins how many bins along each axis
   * @param range {@code {{xLow, xHigh}, {yLow, yHigh}}}, or null for that of the points
   * @param weights what each point adds to its bin, or null for 1
   */
  public static Histogram2d histogram2d(
      NdArray x, NdArray y, Shape bins, double @Nullable [][] range, @Nullable NdArray weights) {
    return histogram2dOf(
        Histograms.even(x.tensor(), y.tensor(), bins.toArray(), range, tensorOrNull(weights)));
  }

  /**
   * {@return the counts of points between given edges} Rows go by {@code x}.
   *
   * @param x the first coordinate of each point
   * @param y the second
   * @param xEdges edges along x that never decrease
   * @param yEdges the same along y
   */
  public static Histogram2d histogram2d(NdArray x, NdArray y, NdArray xEdges, NdArray yEdges) {
    return histogram2d(x, y, xEdges, yEdges, null);
  }

  /**
   * {@return the total weights of points between given edges} Rows go by {@code x}.
   *
   * @param x the first coordinate of each point
   * @param y the second
   * @param xEdges edges along x that never decrease
   * @param yEdges the same along y
   * @param weights what each point adds to its bin, or null for 1
   */
  public static Histogram2d histogram2d(
      NdArray x, NdArray y, NdArray xEdges, NdArray yEdges, @Nullable NdArray weights) {
    return histogram2dOf(
        Histograms.between(
            x.tensor(), y.tensor(), xEdges.tensor(), yEdges.tensor(), tensorOrNull(weights)));
  }

  /**
   * {@return the cross-correlation of two vectors, where they overlap wholly}
   *
   * @param a a vector
   * @param v the vector that slides along it, conjugated
   */
  public static NdArray correlate(NdArray a, NdArray v) {
    return correlate(a, v, ConvolveMode.VALID);
  }

  /**
   * {@return the cross-correlation of two vectors}
   *
   * @param a a vector
   * @param v the vector that slides along it, conjugated
   * @param mode which overlaps count
   */
  public static NdArray correlate(NdArray a, NdArray v, ConvolveMode mode) {
    return new NdArray(Convolution.correlate(a.tensor(), v.tensor(), mode));
  }

  /**
   * {@return the coefficients of the polynomial of least squared error} The highest power comes
   * first.
   *
   * @param x a vector of points
   * @param y the value at each point, or a matrix with a column of them for each fit
   * @param degree the highest power
   * @throws org.ndcl.core.LinalgException if a point is not finite
   */
  public static NdArray polyfit(NdArray x, NdArray y, int degree) {
    return polyfit(x, y, degree, null);
  }

  /**
   * {@return the coefficients of the polynomial of least squared error} The highest power comes
   * first.
   *
   * @param x a vector of points
   * @param y the value at each point, or a matrix with a column of them for each fit
   * @param degree the highest power
   * @param weights what multiplies each residual before it is squared, or null for 1
   * @throws org.ndcl.core.LinalgException if a point is not finite
   */
  public static NdArray polyfit(NdArray x, NdArray y, int degree, @Nullable NdArray weights) {
    return new NdArray(
        Polynomials.fit(x.tensor(), y.tensor(), degree, tensorOrNull(weights), null));
  }

  /**
   * {@return the coefficients of the polynomial of least squared error, rounded to a dtype} This is
   * the form for a device without double precision.
   *
   * @param x a vector of points
   * @param y the value at each point, or a matrix with a column of them for each fit
   * @param degree the highest power
   * @param weights what multiplies each residual before it is squared, or null for 1
   * @param dtype a floating type
   * @throws org.ndcl.core.LinalgException if a point is not finite
   */
  public static NdArray polyfit(
      NdArray x, NdArray y, int degree, @Nullable NdArray weights, DType dtype) {
    return new NdArray(
        Polynomials.fit(x.tensor(), y.tensor(), degree, tensorOrNull(weights), dtype));
  }

  /**
   * {@return the values of a polynomial} At least one argument is an array.
   *
   * @param p the coefficients, with the highest power first: an array or Java data
   * @param x an array, a scalar or Java data
   */
  public static NdArray polyval(Object p, Object x) {
    return new NdArray(Polynomials.evaluate(p, x));
  }

  /**
   * {@return the coefficients of a polynomial's derivative}
   *
   * @param p the coefficients, with the highest power first
   */
  public static NdArray polyder(NdArray p) {
    return polyder(p, 1);
  }

  /**
   * {@return the coefficients of a polynomial's derivative of any order}
   *
   * @param p the coefficients, with the highest power first
   * @param order how often to differentiate
   */
  public static NdArray polyder(NdArray p, int order) {
    return new NdArray(Polynomials.derivative(p.tensor(), order));
  }

  /**
   * {@return the roots of a polynomial, in no set order} The dtype is real if the coefficients and
   * all roots are.
   *
   * @param p the coefficients, with the highest power first
   * @throws org.ndcl.core.LinalgException if a coefficient is not finite
   */
  public static NdArray roots(NdArray p) {
    return new NdArray(Polynomials.roots(p.tensor()));
  }

  /**
   * {@return the sample covariance of each pair of rows}
   *
   * @param x a vector of observations, or a matrix with several variables
   */
  public static NdArray cov(NdArray x) {
    return cov(x, Variables.ROWS);
  }

  /**
   * {@return the sample covariance of each pair among the rows of two arrays}
   *
   * @param x a vector of observations, or a matrix with several variables
   * @param y more variables, with as many observations
   */
  public static NdArray cov(NdArray x, NdArray y) {
    return new NdArray(Covariance.cov(x.tensor(), y.tensor(), Variables.ROWS, 1));
  }

  /**
   * {@return the sample covariance of each pair of variables}
   *
   * @param x a vector of observations, or a matrix with several variables
   * @param variables whether the variables are rows or columns
   */
  public static NdArray cov(NdArray x, Variables variables) {
    return cov(x, variables, 1);
  }

  /**
   * {@return the covariance of each pair of variables}
   *
   * @param x a vector of observations, or a matrix with several variables
   * @param variables whether the variables are rows or columns
   * @param ddof what to subtract from the number of observations, to get the divisor
   */
  public static NdArray cov(NdArray x, Variables variables, int ddof) {
    return new NdArray(Covariance.cov(x.tensor(), null, variables, ddof));
  }

  /**
   * {@return Pearson's correlation of each pair of rows}
   *
   * @param x a vector of observations, or a matrix with several variables
   */
  public static NdArray corrcoef(NdArray x) {
    return corrcoef(x, Variables.ROWS);
  }

  /**
   * {@return Pearson's correlation of each pair among the rows of two arrays}
   *
   * @param x a vector of observations, or a matrix with several variables
   * @param y more variables, with as many observations
   */
  public static NdArray corrcoef(NdArray x, NdArray y) {
    return new NdArray(Covariance.corrcoef(x.tensor(), y.tensor(), Variables.ROWS));
  }

  /**
   * {@return Pearson's correlation of each pair of variables}
   *
   * @param x a vector of observations, or a matrix with several variables
   * @param variables whether the variables are rows or columns
   */
  public static NdArray corrcoef(NdArray x, Variables variables) {
    return new NdArray(Covariance.corrcoef(x.tensor(), null, variables));
  }

  /**
   * {@return the matrix product, Python's {@code a @ b}} The last two axes are the matrices, and
   * the others broadcast. A vector is a row on the left and a column on the right.
   *
   * @param a an array
   * @param b an array on the same device
   */
  public static NdArray matmul(NdArray a, NdArray b) {
    return new NdArray(MatrixProducts.matmul(a.tensor(), b.tensor()));
  }

  /**
   * {@return the dot products along the last axis, with {@code a} conjugated} The other axes
   * broadcast.
   *
   * @param a an array
   * @param b an array on the same device
   */
  public static NdArray vecdot(NdArray a, NdArray b) {
    return vecdot(a, b, -1);
  }

  /**
   * {@return the dot products along an axis, with {@code a} conjugated} The other axes broadcast.
   *
   * @param a an array
   * @param b an array on the same device
   * @param axis the axis of the vectors, in each array
   */
  public static NdArray vecdot(NdArray a, NdArray b, int axis) {
    return new NdArray(Contractions.vecdot(a.tensor(), b.tensor(), axis));
  }

  /**
   * {@return the sums of products over the last two axes of {@code a} and the first two of {@code
   * b}}
   *
   * @param a an array
   * @param b an array on the same device
   */
  public static NdArray tensordot(NdArray a, NdArray b) {
    return tensordot(a, b, 2);
  }

  /**
   * {@return the sums of products over the last axes of {@code a} and the first of {@code b}}
   *
   * @param a an array
   * @param b an array on the same device
   * @param count how many axes
   */
  public static NdArray tensordot(NdArray a, NdArray b, int count) {
    return new NdArray(Contractions.tensordot(a.tensor(), b.tensor(), count));
  }

  /**
   * {@return the sums of products over pairs of axes}
   *
   * @param a an array
   * @param b an array on the same device
   * @param axesOfA the axes of {@code a} to sum over
   * @param axesOfB the axis of {@code b} that goes with each
   */
  public static NdArray tensordot(NdArray a, NdArray b, Axes axesOfA, Axes axesOfB) {
    return new NdArray(Contractions.tensordot(a.tensor(), b.tensor(), axesOfA, axesOfB));
  }

  /**
   * {@return the sums of products over the last axis of {@code a} and the last but one of {@code
   * b}} For vectors and matrices it is {@link #matmul}, and with a 0-d array {@link #multiply}.
   *
   * @param a an array
   * @param b an array on the same device
   */
  public static NdArray dot(NdArray a, NdArray b) {
    return new NdArray(Contractions.dot(a.tensor(), b.tensor()));
  }

  /**
   * {@return the product of every pair of elements, with a row for each of {@code a}} Both are
   * flattened.
   *
   * @param a an array
   * @param b an array on the same device
   */
  public static NdArray outer(NdArray a, NdArray b) {
    return new NdArray(Contractions.outer(a.tensor(), b.tensor()));
  }

  /**
   * {@return the Kronecker product: a block {@code b}, scaled, for each element of {@code a}}
   *
   * @param a an array
   * @param b an array on the same device
   */
  public static NdArray kron(NdArray a, NdArray b) {
    return new NdArray(Contractions.kron(a.tensor(), b.tensor()));
  }

  /**
   * {@return the sums of products that Einstein's notation describes}
   *
   * <pre>{@code
   * Nd.einsum("bij,bjk->bik", a, b)   // a stack of matrix products
   * Nd.einsum("...ii", a)             // the trace of each matrix
   * }</pre>
   *
   * @param subscripts a letter for each axis of each operand, in NumPy's syntax
   * @param operands arrays on one device
   */
  public static NdArray einsum(String subscripts, NdArray... operands) {
    return new NdArray(Einsum.evaluate(subscripts, tensors(List.of(operands))));
  }

  /**
   * Chooses whether this thread's fluent calls may return 0-d arrays, as NumPy's do. When it is
   * off, {@link NdArray#get} and the reductions of {@code NdArray} return shape {@code (1,)} in
   * place of {@code ()}. Static functions, files and other threads never see it.
   *
   * @param enabled false for the rule of at least one dimension
   * @return a handle that restores the earlier setting when it is closed
   */
  public static NumpyCompat setNumpyCompat(boolean enabled) {
    return new NumpyCompat(enabled);
  }

  /** {@return whether this thread follows NumPy in returning 0-d arrays} It does by default. */
  public static boolean isNumpyCompat() {
    return NumpyCompat.isOn();
  }

  /**
   * The result of {@link #frexp}.
   *
   * @param mantissa from 0.5 up to 1 in size, or the number itself if it is zero, infinite or NaN
   * @param exponent the power of 2, as {@code INT32}
   */
  public record Frexp(NdArray mantissa, NdArray exponent) {}

  /**
   * The result of {@link #topK(NdArray, long)}.
   *
   * @param values the chosen elements, in their order
   * @param indices their INT64 positions along the axis
   */
  public record TopK(NdArray values, NdArray indices) {}

  /**
   * The result of {@link #uniqueCounts}.
   *
   * @param values the distinct elements
   * @param counts how often each occurs
   */
  public record UniqueCounts(NdArray values, NdArray counts) {}

  /**
   * The result of {@link #uniqueInverse}.
   *
   * @param values the distinct elements
   * @param inverseIndices for each element of the array, and in its shape, the index of its value
   */
  public record UniqueInverse(NdArray values, NdArray inverseIndices) {}

  /**
   * The result of {@link #uniqueAll(NdArray)}.
   *
   * @param values the distinct elements
   * @param indices where each first occurs in the flattened array
   * @param inverseIndices for each element of the array, and in its shape, the index of its value
   * @param counts how often each occurs
   */
  public record UniqueAll(
      NdArray values, NdArray indices, NdArray inverseIndices, NdArray counts) {}

  /**
   * The result of {@link #histogram(NdArray)}.
   *
   * @param hist the count or total weight of each bin
   * @param binEdges the edges, one more than there are bins
   */
  public record Histogram(NdArray hist, NdArray binEdges) {
    /** {@return the probability density in each bin, whose integral is 1} */
    public NdArray density() {
      return new NdArray(Histograms.density(hist.tensor(), binEdges.tensor()));
    }
  }

  /**
   * The result of {@link #histogram2d(NdArray, NdArray)}.
   *
   * @param hist the count or total weight of each bin, with a row for each bin of x
   * @param xEdges the edges along x
   * @param yEdges the edges along y
   */
  public record Histogram2d(NdArray hist, NdArray xEdges, NdArray yEdges) {
    /** {@return the probability density in each bin, whose integral is 1} */
    public NdArray density() {
      return new NdArray(Histograms.density(hist.tensor(), xEdges.tensor(), yEdges.tensor()));
    }
  }

  private static Histogram2d histogram2dOf(List<Tensor> tensors) {
    List<NdArray> parts = wrapAll(tensors);
    return new Histogram2d(parts.get(0), parts.get(1), parts.get(2));
  }

  private static Histogram histogramOf(List<Tensor> parts) {
    return new Histogram(new NdArray(parts.get(0)), new NdArray(parts.get(1)));
  }
}
