package org.ndcl;

import static org.ndcl.Adapter.parse;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.ArrayOption;
import org.ndcl.core.Axes;
import org.ndcl.core.Complex;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceException;
import org.ndcl.core.Index;
import org.ndcl.core.Order;
import org.ndcl.core.QuantileMethod;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.lazy.Explanation;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.ScopeState;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.AxisArguments;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Reinterpreting;
import org.ndcl.internal.ops.Views;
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
import org.ndcl.internal.ops.host.ElementReads;
import org.ndcl.internal.ops.host.Printing;
import org.ndcl.internal.ops.host.SharingChecks;
import org.ndcl.internal.ops.host.Summary;
import org.ndcl.internal.ops.index.ElementWrites;
import org.ndcl.internal.ops.index.Indexing;
import org.ndcl.internal.ops.reduce.Extremes;
import org.ndcl.internal.ops.reduce.Moments;
import org.ndcl.internal.ops.reduce.NanReductions;
import org.ndcl.internal.ops.reduce.Sums;
import org.ndcl.internal.ops.sort.Quantiles;
import org.ndcl.internal.tracking.Tracking;

/**
 * An n-dimensional array on a {@link Device}. As in NumPy, views share memory and writes show
 * through them, and a negative axis or index counts from the end. {@code equals} is identity.
 *
 * <p>Element-wise functions broadcast their operands, and promote dtypes as NumPy 2 does. An
 * operand is an array on the same device, a scalar, or Java data as {@link Nd#asarray} takes it. A
 * scalar ({@code Number}, {@code boolean} or {@link Complex}) brings its kind but not its size:
 * {@code FLOAT32} times {@code 2.5} is {@code FLOAT32}. An integer scalar must fit the dtype,
 * except in comparisons, {@code divide} and {@code clip}. Integer results wrap. An {@code InPlace}
 * method may narrow its result, but never to an earlier one of the kinds boolean, unsigned, signed,
 * floating-point and complex.
 *
 * <p>A mistake is thrown by the call that makes it: {@link IllegalArgumentException} for a shape,
 * type or device, {@link IndexOutOfBoundsException} for an index or axis, and {@link
 * IllegalStateException} for a released or read-only array. A failure of the driver is a {@link
 * DeviceException}.
 *
 * <p>Any thread may use any array. Only a write that races with another use of the same elements
 * needs the caller's lock. Memory is freed when its arrays become unreachable, or sooner through
 * {@link #release()} or a {@link Scope}.
 */
public final class NdArray {
  private final Tensor tensor;

  NdArray(Tensor tensor) {
    this.tensor = tensor;
    ScopeState.adopt(tensor);
    Tracking.noteNew(tensor);
  }

  /** {@return the lengths of the axes} */
  public Shape shape() {
    return tensor().shape();
  }

  /**
   * {@return the length of one axis}
   *
   * @param axis the axis
   */
  public long shape(int axis) {
    return shape().get(axis);
  }

  /** {@return the number of axes} */
  public int ndim() {
    return tensor().ndim();
  }

  /** {@return the number of elements} */
  public long size() {
    return tensor().size();
  }

  /** {@return the type of the elements} */
  public DType dtype() {
    return tensor().dtype();
  }

  /** {@return the device on which the array lives} */
  public Device device() {
    return new Device(tensor.backend());
  }

  /** {@return the kind of the array's memory} */
  public UsmType usmType() {
    return tensor.usmType();
  }

  /** {@return the distance between neighbours along each axis, in elements} */
  public long[] strides() {
    return tensor().layout().strides();
  }

  /** {@return whether writing is refused, as it is for broadcast views} */
  public boolean isReadOnly() {
    return tensor().isReadOnly();
  }

  /**
   * {@return whether the elements lie in memory without gaps}
   *
   * @param order {@code C} or {@code F}; {@code A} for either; {@code K} for any order of the axes
   */
  public boolean isContiguous(Order order) {
    return tensor().layout().isContiguous(order);
  }

  /**
   * {@return the part that an index selects, as Python's {@code x[...]} does}
   *
   * <pre>{@code
   * x.get(1)                        // x[1]
   * x.get("1:-1, ::2, None, ...")   // x[1:-1, ::2, None, ...]
   * x.get(Index.from(k + 1), k)     // x[k + 1:, k]
   * x.get(x.greater(0))             // x[x > 0]
   * x.get(":", new int[] {0, 2})    // x[:, [0, 2]]
   * }</pre>
   *
   * <p>The result is a view, except that an integer on every axis gives a read-only 0-d copy, so
   * that swapping two elements works. With an index array it is a copy, whose axes are arranged as
   * in NumPy. A {@code List} of arrays that have axes, as from {@link Nd#nonzero}, stands for one
   * index each.
   *
   * @param indices integers, strings in Python's syntax, {@link Index} values, and arrays of
   *     integers or booleans, on this array's device or as Java data
   * @throws IndexOutOfBoundsException if an integer is out of range, a mask does not match its
   *     axes, or there are too many indices
   */
  public NdArray get(Object... indices) {
    return fluent(Indexing.get(tensor(), indices));
  }

  /**
   * {@return the part that an index selects, for writing} {@code x.at("1:").set(0)} is Python's
   * {@code x[1:] = 0}.
   *
   * @param indices as for {@link #get}
   */
  public Selection at(Object... indices) {
    return new Selection(this, indices);
  }

  /**
   * Overwrites every element, as {@code x[...] = value} does. The value is broadcast, and converted
   * as by {@link Nd#asarray}. If it overlaps this array, the result is that of copying it first.
   *
   * @param value a scalar, an array on the same device, or Java data
   * @return this array
   * @throws IllegalStateException if this array is read-only
   */
  public NdArray assign(Object value) {
    Indexing.assign("assign", tensor(), value);
    return this;
  }

  /**
   * Sets every element to one value.
   *
   * @param value the value; an integer must fit the dtype
   * @return this array
   * @throws IllegalStateException if this array is read-only
   */
  public NdArray fill(Number value) {
    Indexing.assign("fill", tensor(), value);
    return this;
  }

  /**
   * Sets every element to one value.
   *
   * @param value the value
   * @return this array
   * @throws IllegalStateException if this array is read-only
   */
  public NdArray fill(boolean value) {
    Indexing.assign("fill", tensor(), value);
    return this;
  }

  /**
   * Sets every element to one value.
   *
   * @param value the value, which must fit the dtype
   * @return this array
   * @throws IllegalStateException if this array is read-only
   */
  public NdArray fill(Complex value) {
    Indexing.assign("fill", tensor(), value);
    return this;
  }

  /**
   * {@return a copy on another device, or this array if it is already there} Between devices that
   * differ only {@linkplain Device#withOwnQueue() in their queues} it is a view, which shares the
   * elements, and work on it follows the work that is already queued on them.
   *
   * @param device the device
   */
  public NdArray toDevice(Device device) {
    return Adapter.asarray(this, null, new Options("toDevice").add(device.choice()));
  }

  /**
   * {@return a copy on the first device of a filter that can hold the dtype, or this array if it is
   * already there}
   *
   * @param device a filter, as for {@link Device#of(String)}
   */
  public NdArray toDevice(String device) {
    return toDevice(Device.of(device));
  }

  /**
   * {@return the elements converted to another type, in a new array} Integers wrap. Floating point
   * to integer truncates, saturates and maps NaN to 0. Complex to real drops the imaginary part.
   * Anything but zero is true.
   *
   * @param dtype the new type
   * @param options a device, order or USM type; or {@link Copy#IF_NEEDED}, to get the same array
   *     back if nothing changes
   */
  public NdArray astype(DType dtype, ArrayOption... options) {
    return unlessSame(Copying.convert(tensor(), parse("astype", options).add(dtype), Copy.ALWAYS));
  }

  /**
   * {@return a writable copy in memory of its own}
   *
   * @param options a dtype, device, USM type or order ({@link Order#K} by default)
   */
  public NdArray copy(ArrayOption... options) {
    return new NdArray(Copying.copy(tensor(), parse("copy", options)));
  }

  /**
   * {@return the elements, in C order, under another shape} It is a view whenever NumPy's is,
   * otherwise a copy.
   *
   * @param dimensions the new lengths; one may be -1, and is then inferred
   */
  public NdArray reshape(long... dimensions) {
    return new NdArray(Views.reshape(tensor(), dimensions));
  }

  /**
   * {@return the elements under another shape} It is a view whenever NumPy's is, otherwise a copy.
   *
   * @param shape a shape of the same size
   * @param options the {@link Order} in which to read and place elements (C by default), or a
   *     {@link Copy}
   */
  public NdArray reshape(Shape shape, ArrayOption... options) {
    return new NdArray(Views.reshape(tensor(), shape, parse("reshape", options)));
  }

  /**
   * {@return the elements in C order as a contiguous vector} It is a view if they already lie that
   * way, otherwise a copy.
   */
  public NdArray ravel() {
    return ravel(Order.C);
  }

  /**
   * {@return the elements as a contiguous vector} It is a view if they already lie in that order,
   * otherwise a copy.
   *
   * @param order the order in which to read them
   */
  public NdArray ravel(Order order) {
    return new NdArray(Views.ravel(tensor(), order));
  }

  /** {@return a copy of the elements in C order, as a vector} */
  public NdArray flatten() {
    return flatten(Order.C);
  }

  /**
   * {@return a copy of the elements, as a vector}
   *
   * @param order the order in which to read them, as for {@link #ravel(Order)}
   */
  public NdArray flatten(Order order) {
    return new NdArray(Views.flatten(tensor(), order));
  }

  /**
   * {@return a view of the same bytes as another dtype} If its elements have another size, the last
   * axis must be contiguous, and its length changes. A pending array is computed first.
   *
   * @param dtype the dtype
   */
  public NdArray view(DType dtype) {
    return new NdArray(Reinterpreting.view(tensor(), dtype));
  }

  /**
   * {@return a view without some axes of length 1}
   *
   * @param axes the axes to remove; none stands for all of length 1
   */
  public NdArray squeeze(int... axes) {
    return squeeze(AxisArguments.orAll(axes));
  }

  /**
   * {@return a view without some axes of length 1}
   *
   * @param axes the axes to remove; {@link Axes#ALL} stands for all of length 1, and {@code
   *     Axes.of()} for none
   */
  public NdArray squeeze(Axes axes) {
    return new NdArray(Views.squeeze(tensor(), axes));
  }

  /**
   * {@return a view with new axes of length 1}
   *
   * @param axes their positions in the result; at least one
   */
  public NdArray expandDims(int... axes) {
    return expandDims(AxisArguments.orAll(axes));
  }

  /**
   * {@return a view with new axes of length 1}
   *
   * @param axes their positions in the result; {@code Axes.of()} adds none
   */
  public NdArray expandDims(Axes axes) {
    return new NdArray(Views.expandDims(tensor(), axes));
  }

  /**
   * {@return a view with the axes in another order}
   *
   * @param axes for each axis of the result, the axis that it shows
   */
  public NdArray permuteDims(int... axes) {
    return new NdArray(Views.permuteDims("permuteDims", tensor(), axes));
  }

  /**
   * {@return a view with the axes reversed, or in a given order}
   *
   * @param axes none, or for each axis of the result the axis that it shows
   */
  public NdArray transpose(int... axes) {
    return new NdArray(Views.transpose(tensor(), axes));
  }

  /** {@return a view with the last two axes exchanged} */
  public NdArray matrixTranspose() {
    return new NdArray(Views.matrixTranspose(tensor()));
  }

  /**
   * {@return a view with two axes exchanged}
   *
   * @param axis1 one axis
   * @param axis2 the other
   */
  public NdArray swapaxes(int axis1, int axis2) {
    return new NdArray(Views.swapaxes(tensor(), axis1, axis2));
  }

  /**
   * {@return a view with one axis moved, and the others in their order}
   *
   * @param source the axis to move
   * @param destination its position in the result
   */
  public NdArray moveaxis(int source, int destination) {
    return moveaxis(new int[] {source}, new int[] {destination});
  }

  /**
   * {@return a view with several axes moved, and the others in their order}
   *
   * @param source the axes to move
   * @param destination their positions in the result
   */
  public NdArray moveaxis(int[] source, int[] destination) {
    return new NdArray(Views.moveaxis(tensor(), source, destination));
  }

  /**
   * {@return a view with the elements along some axes reversed}
   *
   * @param axes the axes to reverse; none stands for all
   */
  public NdArray flip(int... axes) {
    return flip(AxisArguments.orAll(axes));
  }

  /**
   * {@return a view with the elements along some axes reversed}
   *
   * @param axes the axes to reverse; {@code Axes.of()} reverses none
   */
  public NdArray flip(Axes axes) {
    return new NdArray(Views.flip(tensor(), axes));
  }

  /**
   * {@return a view that is turned anticlockwise by a quarter, in the plane of the first two axes}
   */
  public NdArray rot90() {
    return rot90(1);
  }

  /**
   * {@return a view that is turned anticlockwise, in the plane of the first two axes}
   *
   * @param k the number of quarter turns, which may be negative
   */
  public NdArray rot90(int k) {
    return rot90(k, Axes.of(0, 1));
  }

  /**
   * {@return a view that is turned in the plane of two axes}
   *
   * @param k the number of quarter turns, which may be negative
   * @param axes two axes; a turn takes the first towards the second
   */
  public NdArray rot90(int k, Axes axes) {
    return new NdArray(Views.rot90(tensor(), k, axes));
  }

  /** {@return a view with at least one axis} */
  public NdArray atleast1d() {
    return new NdArray(Views.atLeast1d(tensor()));
  }

  /** {@return a view with at least two axes} A vector becomes a row. */
  public NdArray atleast2d() {
    return new NdArray(Views.atLeast2d(tensor()));
  }

  /**
   * {@return a read-only view, stretched to a shape}
   *
   * @param shape a shape to which the array broadcasts
   */
  public NdArray broadcastTo(Shape shape) {
    return new NdArray(Views.broadcastTo(tensor(), shape));
  }

  /**
   * {@return the sums {@code this + other}} For booleans it is the logical or.
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray add(Object other) {
    return new NdArray(Arithmetic.ADD.apply(tensor(), other));
  }

  /**
   * {@return the differences {@code this - other}} Two booleans are an error.
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray subtract(Object other) {
    return new NdArray(Arithmetic.SUBTRACT.apply(tensor(), other));
  }

  /**
   * {@return the products {@code this * other}} For booleans it is the logical and.
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray multiply(Object other) {
    return new NdArray(Arithmetic.MULTIPLY.apply(tensor(), other));
  }

  /**
   * {@return the quotients {@code this / other}} Integers give {@code FLOAT64}.
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray divide(Object other) {
    return new NdArray(Arithmetic.DIVIDE.apply(tensor(), other));
  }

  /**
   * {@return the quotients {@code this / other}, rounded down} An integer divided by 0 gives 0.
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray floorDivide(Object other) {
    return new NdArray(Rounding.FLOOR_DIVIDE.apply(tensor(), other));
  }

  /**
   * {@return what {@code floorDivide} leaves over} It has the sign of the divisor, unlike the
   * result of Java's {@code %}. An integer divisor of 0 gives 0.
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray remainder(Object other) {
    return new NdArray(Rounding.REMAINDER.apply(tensor(), other));
  }

  /**
   * {@return the remainders with the sign of the dividend, as Java's {@code %} gives them} An
   * integer divisor of 0 gives 0.
   *
   * @param other the divisors: an array, a scalar or Java data
   */
  public NdArray fmod(Object other) {
    return new NdArray(Rounding.FMOD.apply(tensor(), other));
  }

  /**
   * {@return the greatest common divisors of the integers' magnitudes}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray gcd(Object other) {
    return new NdArray(IntegerMath.GCD.apply(tensor(), other));
  }

  /**
   * {@return the least common multiples of the integers' magnitudes} They wrap on overflow.
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray lcm(Object other) {
    return new NdArray(IntegerMath.LCM.apply(tensor(), other));
  }

  /**
   * {@return {@code this} to the power {@code other}} With integers, a negative exponent is an
   * error. To find one in an array of signed integers, the call waits for the device.
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray pow(Object other) {
    return new NdArray(Powers.POW.apply(tensor(), other));
  }

  /** {@return the elements negated} Booleans are an error. */
  public NdArray negative() {
    return new NdArray(Arithmetic.NEGATIVE.apply(tensor()));
  }

  /** {@return a new array of the same numbers} Booleans are an error. */
  public NdArray positive() {
    return new NdArray(Arithmetic.POSITIVE.apply(tensor()));
  }

  /**
   * {@return the absolute values} They are real for complex numbers. The most negative integer
   * wraps to itself.
   */
  public NdArray abs() {
    return new NdArray(Arithmetic.ABS.apply(tensor()));
  }

  /** {@return -1, 0, 1 or NaN for each real number, and {@code z / abs(z)} for each complex one} */
  public NdArray sign() {
    return new NdArray(Arithmetic.SIGN.apply(tensor()));
  }

  /** {@return the squares} */
  public NdArray square() {
    return new NdArray(Powers.SQUARE.apply(tensor()));
  }

  /** {@return the reciprocals} Integers stay integers, so all but 1 and -1 give 0. */
  public NdArray reciprocal() {
    return new NdArray(Powers.RECIPROCAL.apply(tensor()));
  }

  /** {@return the square roots} A negative real number gives NaN. */
  public NdArray sqrt() {
    return new NdArray(Powers.SQRT.apply(tensor()));
  }

  /** {@return the cube roots of real numbers} */
  public NdArray cbrt() {
    return new NdArray(Powers.CBRT.apply(tensor()));
  }

  /**
   * {@return the square roots of {@code this² + other²}, without overflow on the way}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray hypot(Object other) {
    return new NdArray(Powers.HYPOT.apply(tensor(), other));
  }

  /** {@return a view of the real parts} */
  public NdArray real() {
    return new NdArray(Arithmetic.real(tensor()));
  }

  /** {@return a view of the imaginary parts} For a real array it is read-only zeros. */
  public NdArray imag() {
    return new NdArray(Arithmetic.imag(tensor()));
  }

  /** {@return the complex conjugates} */
  public NdArray conj() {
    return new NdArray(Arithmetic.CONJ.apply(tensor()));
  }

  /** {@return the phases of complex numbers, from -π to π} That of a negative real number is π. */
  public NdArray angle() {
    return new NdArray(Trigonometry.ANGLE.apply(tensor()));
  }

  /** {@return the elements rounded down, in the same dtype} */
  public NdArray floor() {
    return new NdArray(Rounding.FLOOR.apply(tensor()));
  }

  /** {@return the elements rounded up, in the same dtype} */
  public NdArray ceil() {
    return new NdArray(Rounding.CEIL.apply(tensor()));
  }

  /** {@return the elements rounded towards zero, in the same dtype} */
  public NdArray trunc() {
    return new NdArray(Rounding.TRUNC.apply(tensor()));
  }

  /** {@return the nearest whole numbers, in the same dtype} A tie goes to the even one. */
  public NdArray round() {
    return new NdArray(Rounding.ROUND.apply(tensor()));
  }

  /**
   * {@return the elements rounded to some decimal places, in the same dtype} A tie goes to the even
   * digit. As in NumPy, a floating-point number is scaled first, which can round too.
   *
   * @param decimals how many places; -1 rounds to tens
   */
  public NdArray round(int decimals) {
    return new NdArray(Rounding.round(tensor(), decimals));
  }

  /** {@return <i>e</i> to the power of each element} */
  public NdArray exp() {
    return new NdArray(Exponentials.EXP.apply(tensor()));
  }

  /** {@return 2 to the power of each element} */
  public NdArray exp2() {
    return new NdArray(Exponentials.EXP2.apply(tensor()));
  }

  /** {@return the exponentials less 1, accurate near 0} */
  public NdArray expm1() {
    return new NdArray(Exponentials.EXPM1.apply(tensor()));
  }

  /** {@return the natural logarithms} */
  public NdArray log() {
    return new NdArray(Exponentials.LOG.apply(tensor()));
  }

  /** {@return the logarithms to base 2} */
  public NdArray log2() {
    return new NdArray(Exponentials.LOG2.apply(tensor()));
  }

  /** {@return the logarithms to base 10} */
  public NdArray log10() {
    return new NdArray(Exponentials.LOG10.apply(tensor()));
  }

  /** {@return the natural logarithms of 1 plus each element, accurate near 0} */
  public NdArray log1p() {
    return new NdArray(Exponentials.LOG1P.apply(tensor()));
  }

  /**
   * {@return {@code log(exp(this) + exp(other))}, without overflow on the way}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray logaddexp(Object other) {
    return new NdArray(Exponentials.LOGADDEXP.apply(tensor(), other));
  }

  /** {@return the error function of real numbers} */
  public NdArray erf() {
    return new NdArray(Exponentials.ERF.apply(tensor()));
  }

  /** {@return the sines of angles in radians} */
  public NdArray sin() {
    return new NdArray(Trigonometry.SIN.apply(tensor()));
  }

  /** {@return the cosines of angles in radians} */
  public NdArray cos() {
    return new NdArray(Trigonometry.COS.apply(tensor()));
  }

  /** {@return the tangents of angles in radians} */
  public NdArray tan() {
    return new NdArray(Trigonometry.TAN.apply(tensor()));
  }

  /** {@return {@code sin(πx) / (πx)}, which is 1 at 0} */
  public NdArray sinc() {
    return new NdArray(Trigonometry.SINC.apply(tensor()));
  }

  /** {@return the inverse sines, from -π/2 to π/2} */
  public NdArray asin() {
    return new NdArray(Trigonometry.ASIN.apply(tensor()));
  }

  /** {@return the inverse cosines, from 0 to π} */
  public NdArray acos() {
    return new NdArray(Trigonometry.ACOS.apply(tensor()));
  }

  /** {@return the inverse tangents, from -π/2 to π/2} */
  public NdArray atan() {
    return new NdArray(Trigonometry.ATAN.apply(tensor()));
  }

  /**
   * {@return the angles, from -π to π, of the points with ordinate {@code this} and abscissa {@code
   * other}}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray atan2(Object other) {
    return new NdArray(Trigonometry.ATAN2.apply(tensor(), other));
  }

  /** {@return the hyperbolic sines} */
  public NdArray sinh() {
    return new NdArray(Trigonometry.SINH.apply(tensor()));
  }

  /** {@return the hyperbolic cosines} */
  public NdArray cosh() {
    return new NdArray(Trigonometry.COSH.apply(tensor()));
  }

  /** {@return the hyperbolic tangents} */
  public NdArray tanh() {
    return new NdArray(Trigonometry.TANH.apply(tensor()));
  }

  /** {@return the inverse hyperbolic sines} */
  public NdArray asinh() {
    return new NdArray(Trigonometry.ASINH.apply(tensor()));
  }

  /** {@return the inverse hyperbolic cosines} */
  public NdArray acosh() {
    return new NdArray(Trigonometry.ACOSH.apply(tensor()));
  }

  /** {@return the inverse hyperbolic tangents} */
  public NdArray atanh() {
    return new NdArray(Trigonometry.ATANH.apply(tensor()));
  }

  /** {@return angles in radians, converted to degrees} */
  public NdArray degrees() {
    return new NdArray(Trigonometry.DEGREES.apply(tensor()));
  }

  /** {@return angles in degrees, converted to radians} */
  public NdArray radians() {
    return new NdArray(Trigonometry.RADIANS.apply(tensor()));
  }

  /**
   * {@return where {@code this} equals {@code other}} NaN equals nothing.
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray equal(Object other) {
    return new NdArray(Comparisons.EQUAL.apply(tensor(), other));
  }

  /**
   * {@return where {@code this} differs from {@code other}} NaN differs from everything.
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray notEqual(Object other) {
    return new NdArray(Comparisons.NOT_EQUAL.apply(tensor(), other));
  }

  /**
   * {@return where {@code this} is less than {@code other}}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray less(Object other) {
    return new NdArray(Comparisons.LESS.apply(tensor(), other));
  }

  /**
   * {@return where {@code this} is at most {@code other}}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray lessEqual(Object other) {
    return new NdArray(Comparisons.LESS_EQUAL.apply(tensor(), other));
  }

  /**
   * {@return where {@code this} is greater than {@code other}}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray greater(Object other) {
    return new NdArray(Comparisons.GREATER.apply(tensor(), other));
  }

  /**
   * {@return where {@code this} is at least {@code other}}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray greaterEqual(Object other) {
    return new NdArray(Comparisons.GREATER_EQUAL.apply(tensor(), other));
  }

  /**
   * {@return the smaller of each pair, or NaN if either is NaN}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray minimum(Object other) {
    return new NdArray(WhereAndClip.MINIMUM.apply(tensor(), other));
  }

  /**
   * {@return the larger of each pair, or NaN if either is NaN}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray maximum(Object other) {
    return new NdArray(WhereAndClip.MAXIMUM.apply(tensor(), other));
  }

  /**
   * {@return the smaller of each pair, or the other element where one is NaN}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray fmin(Object other) {
    return new NdArray(WhereAndClip.FMIN.apply(tensor(), other));
  }

  /**
   * {@return the larger of each pair, or the other element where one is NaN}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray fmax(Object other) {
    return new NdArray(WhereAndClip.FMAX.apply(tensor(), other));
  }

  /** {@return where the elements are NaN, in either part if complex} */
  public NdArray isnan() {
    return new NdArray(FloatingPoint.ISNAN.apply(tensor()));
  }

  /** {@return where the elements are infinite, in either part if complex} */
  public NdArray isinf() {
    return new NdArray(FloatingPoint.ISINF.apply(tensor()));
  }

  /** {@return where the elements are neither NaN nor infinite} */
  public NdArray isfinite() {
    return new NdArray(FloatingPoint.ISFINITE.apply(tensor()));
  }

  /** {@return where the sign bit is set, as it is in -0.0} */
  public NdArray signbit() {
    return new NdArray(FloatingPoint.SIGNBIT.apply(tensor()));
  }

  /**
   * {@return the magnitudes of {@code this} with the signs of {@code other}}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray copysign(Object other) {
    return new NdArray(FloatingPoint.COPYSIGN.apply(tensor(), other));
  }

  /**
   * {@return the floating-point numbers next to {@code this}, towards {@code other}}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray nextafter(Object other) {
    return new NdArray(FloatingPoint.NEXTAFTER.apply(tensor(), other));
  }

  /**
   * {@return 0 for a negative number, 1 for a positive one, and a given value for zero}
   *
   * @param other the values at zero: an array, a scalar or Java data
   */
  public NdArray heaviside(Object other) {
    return new NdArray(FloatingPoint.HEAVISIDE.apply(tensor(), other));
  }

  /**
   * {@return the numbers times powers of 2, rounded once} The exponents' dtype does not affect the
   * result's.
   *
   * @param other the integer exponents: an array, a scalar or Java data
   */
  public NdArray ldexp(Object other) {
    return new NdArray(PowersOfTwo.LDEXP.apply(tensor(), other));
  }

  /** {@return the mantissa and the exponent of each real number} {@code ldexp} is its inverse. */
  public Nd.Frexp frexp() {
    List<NdArray> parts = Adapter.wrapAll(PowersOfTwo.frexp(tensor()));
    return new Nd.Frexp(parts.get(0), parts.get(1));
  }

  /**
   * {@return where both operands are other than zero}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray logicalAnd(Object other) {
    return new NdArray(Logic.AND.apply(tensor(), other));
  }

  /**
   * {@return where either operand is other than zero}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray logicalOr(Object other) {
    return new NdArray(Logic.OR.apply(tensor(), other));
  }

  /**
   * {@return where exactly one operand is other than zero}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray logicalXor(Object other) {
    return new NdArray(Logic.XOR.apply(tensor(), other));
  }

  /** {@return where the elements are zero or false} */
  public NdArray logicalNot() {
    return new NdArray(Logic.NOT.apply(tensor()));
  }

  /**
   * {@return the bitwise and of integers or booleans}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray bitwiseAnd(Object other) {
    return new NdArray(Logic.BITWISE_AND.apply(tensor(), other));
  }

  /**
   * {@return the bitwise or of integers or booleans}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray bitwiseOr(Object other) {
    return new NdArray(Logic.BITWISE_OR.apply(tensor(), other));
  }

  /**
   * {@return the bitwise exclusive or of integers or booleans}
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray bitwiseXor(Object other) {
    return new NdArray(Logic.BITWISE_XOR.apply(tensor(), other));
  }

  /** {@return integers with every bit flipped, or booleans negated} */
  public NdArray bitwiseInvert() {
    return new NdArray(Logic.BITWISE_INVERT.apply(tensor()));
  }

  /** {@return how many bits are set in each integer's magnitude, as {@code UINT8}} */
  public NdArray bitwiseCount() {
    return new NdArray(IntegerMath.BITWISE_COUNT.apply(tensor()));
  }

  /**
   * {@return {@code this} shifted left by {@code other} bits} A count that is negative, or the
   * width or more, shifts every bit out.
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray bitwiseLeftShift(Object other) {
    return new NdArray(Logic.LEFT_SHIFT.apply(tensor(), other));
  }

  /**
   * {@return {@code this} shifted right by {@code other} bits, keeping the sign} A count that is
   * negative, or the width or more, shifts every bit out.
   *
   * @param other an array, a scalar or Java data
   */
  public NdArray bitwiseRightShift(Object other) {
    return new NdArray(Logic.RIGHT_SHIFT.apply(tensor(), other));
  }

  /**
   * {@return the elements limited to a range} NaN stays NaN. Where the bounds cross, the result is
   * {@code max}.
   *
   * @param min an array, a scalar or Java data; or null for no lower bound
   * @param max an array, a scalar or Java data; or null for no upper bound
   */
  public NdArray clip(@Nullable Object min, @Nullable Object max) {
    return new NdArray(WhereAndClip.clip(tensor(), min, max));
  }

  /** {@return the elements with NaN as 0, and each infinity as the nearest finite number} */
  public NdArray nanToNum() {
    return nanToNum(0);
  }

  /**
   * {@return the elements with NaN replaced, and each infinity as the nearest finite number}
   *
   * @param nan what replaces NaN
   */
  public NdArray nanToNum(double nan) {
    return new NdArray(FloatingPoint.nanToNum(dtype(), nan).apply(tensor()));
  }

  /**
   * {@return the elements with NaN and the infinities replaced} The parts of a complex number are
   * treated separately.
   *
   * @param nan what replaces NaN
   * @param posinf what replaces positive infinity
   * @param neginf what replaces negative infinity
   */
  public NdArray nanToNum(double nan, double posinf, double neginf) {
    return new NdArray(FloatingPoint.nanToNum(nan, posinf, neginf).apply(tensor()));
  }

  /**
   * {@return where the operands are close, with {@code rtol} 1e-5 and {@code atol} 1e-8}
   *
   * @param other the reference: an array, a scalar or Java data
   */
  public NdArray isclose(Object other) {
    return new NdArray(Comparisons.isclose(tensor(), other));
  }

  /**
   * {@return where {@code abs(this - other) <= atol + rtol * abs(other)}} An infinity is close to
   * itself alone, and NaN to nothing.
   *
   * @param other the reference: an array, a scalar or Java data
   * @param rtol the relative tolerance
   * @param atol the absolute tolerance
   */
  public NdArray isclose(Object other, double rtol, double atol) {
    return new NdArray(Comparisons.isclose(tensor(), other, rtol, atol, false));
  }

  /**
   * {@return where {@code abs(this - other) <= atol + rtol * abs(other)}} An infinity is close to
   * itself alone.
   *
   * @param other the reference: an array, a scalar or Java data
   * @param rtol the relative tolerance
   * @param atol the absolute tolerance
   * @param equalNan whether NaN is close to NaN
   */
  public NdArray isclose(Object other, double rtol, double atol, boolean equalNan) {
    return new NdArray(Comparisons.isclose(tensor(), other, rtol, atol, equalNan));
  }

  /**
   * Writes the result of {@link #add} into this array, as Python's {@code +=} does.
   *
   * @param other an array, a scalar or Java data that broadcasts to this shape
   * @return this array
   */
  public NdArray addInPlace(Object other) {
    Arithmetic.ADD.applyInPlace(tensor(), other);
    return this;
  }

  /**
   * Writes the result of {@link #subtract} into this array, as Python's {@code -=} does.
   *
   * @param other an array, a scalar or Java data that broadcasts to this shape
   * @return this array
   */
  public NdArray subtractInPlace(Object other) {
    Arithmetic.SUBTRACT.applyInPlace(tensor(), other);
    return this;
  }

  /**
   * Writes the result of {@link #multiply} into this array, as Python's {@code *=} does.
   *
   * @param other an array, a scalar or Java data that broadcasts to this shape
   * @return this array
   */
  public NdArray multiplyInPlace(Object other) {
    Arithmetic.MULTIPLY.applyInPlace(tensor(), other);
    return this;
  }

  /**
   * Writes the result of {@link #divide} into this array, as Python's {@code /=} does.
   *
   * @param other an array, a scalar or Java data that broadcasts to this shape
   * @return this array
   */
  public NdArray divideInPlace(Object other) {
    Arithmetic.DIVIDE.applyInPlace(tensor(), other);
    return this;
  }

  /**
   * Writes the result of {@link #floorDivide} into this array, as Python's {@code //=} does.
   *
   * @param other an array, a scalar or Java data that broadcasts to this shape
   * @return this array
   */
  public NdArray floorDivideInPlace(Object other) {
    Rounding.FLOOR_DIVIDE.applyInPlace(tensor(), other);
    return this;
  }

  /**
   * Writes the result of {@link #remainder} into this array, as Python's {@code %=} does.
   *
   * @param other an array, a scalar or Java data that broadcasts to this shape
   * @return this array
   */
  public NdArray remainderInPlace(Object other) {
    Rounding.REMAINDER.applyInPlace(tensor(), other);
    return this;
  }

  /**
   * Writes the result of {@link #pow} into this array, as Python's {@code **=} does.
   *
   * @param other an array, a scalar or Java data that broadcasts to this shape
   * @return this array
   */
  public NdArray powInPlace(Object other) {
    Powers.POW.applyInPlace(tensor(), other);
    return this;
  }

  /**
   * Writes the result of {@link #bitwiseAnd} into this array, as Python's {@code &=} does.
   *
   * @param other an array, a scalar or Java data that broadcasts to this shape
   * @return this array
   */
  public NdArray bitwiseAndInPlace(Object other) {
    Logic.BITWISE_AND.applyInPlace(tensor(), other);
    return this;
  }

  /**
   * Writes the result of {@link #bitwiseOr} into this array, as Python's {@code |=} does.
   *
   * @param other an array, a scalar or Java data that broadcasts to this shape
   * @return this array
   */
  public NdArray bitwiseOrInPlace(Object other) {
    Logic.BITWISE_OR.applyInPlace(tensor(), other);
    return this;
  }

  /**
   * Writes the result of {@link #bitwiseXor} into this array, as Python's {@code ^=} does.
   *
   * @param other an array, a scalar or Java data that broadcasts to this shape
   * @return this array
   */
  public NdArray bitwiseXorInPlace(Object other) {
    Logic.BITWISE_XOR.applyInPlace(tensor(), other);
    return this;
  }

  /**
   * Writes the result of {@link #bitwiseLeftShift} into this array, as Python's {@code <<=} does.
   *
   * @param other an array, a scalar or Java data that broadcasts to this shape
   * @return this array
   */
  public NdArray bitwiseLeftShiftInPlace(Object other) {
    Logic.LEFT_SHIFT.applyInPlace(tensor(), other);
    return this;
  }

  /**
   * Writes the result of {@link #bitwiseRightShift} into this array, as Python's {@code >>=} does.
   *
   * @param other an array, a scalar or Java data that broadcasts to this shape
   * @return this array
   */
  public NdArray bitwiseRightShiftInPlace(Object other) {
    Logic.RIGHT_SHIFT.applyInPlace(tensor(), other);
    return this;
  }

  /**
   * {@return one element of a real array as a {@code double}}
   *
   * @param indices one for each axis, or none if the array has a single element
   */
  public double getDouble(long... indices) {
    Tracking.noteOpaqueRead(tensor());
    return ElementReads.getDouble(tensor(), indices);
  }

  /**
   * {@return one element of a real array as a {@code long}, converted as by {@link #astype}} A
   * {@code UINT64} keeps its bits.
   *
   * @param indices one for each axis, or none if the array has a single element
   */
  public long getLong(long... indices) {
    return ElementReads.getLong(tensor(), indices);
  }

  /**
   * {@return whether one element is other than zero}
   *
   * @param indices one for each axis, or none if the array has a single element
   */
  public boolean getBoolean(long... indices) {
    return ElementReads.getBoolean(tensor(), indices);
  }

  /**
   * {@return one element as a complex number}
   *
   * @param indices one for each axis, or none if the array has a single element
   */
  public Complex getComplex(long... indices) {
    Tracking.noteOpaqueRead(tensor());
    return ElementReads.getComplex(tensor(), indices);
  }

  /**
   * Overwrites one element of a vector, as {@code at(i).set(value)} does.
   *
   * @param i the index
   * @param value the value, converted as by {@link #astype}
   * @return this array
   */
  public NdArray setDouble(long i, double value) {
    ElementWrites.setDouble(tensor(), value, i);
    return this;
  }

  /**
   * Overwrites one element of a matrix, as {@code at(i, j).set(value)} does.
   *
   * @param i the index on the first axis
   * @param j the index on the second axis
   * @param value the value, converted as by {@link #astype}
   * @return this array
   */
  public NdArray setDouble(long i, long j, double value) {
    ElementWrites.setDouble(tensor(), value, i, j);
    return this;
  }

  /**
   * Overwrites one element of an array of three axes, as {@code at(i, j, k).set(value)} does.
   *
   * @param i the index on the first axis
   * @param j the index on the second axis
   * @param k the index on the third axis
   * @param value the value, converted as by {@link #astype}
   * @return this array
   */
  public NdArray setDouble(long i, long j, long k, double value) {
    ElementWrites.setDouble(tensor(), value, i, j, k);
    return this;
  }

  /**
   * Overwrites one element of an array of four axes, as {@code at(i, j, k, l).set(value)} does.
   *
   * @param i the index on the first axis
   * @param j the index on the second axis
   * @param k the index on the third axis
   * @param l the index on the fourth axis
   * @param value the value, converted as by {@link #astype}
   * @return this array
   */
  public NdArray setDouble(long i, long j, long k, long l, double value) {
    ElementWrites.setDouble(tensor(), value, i, j, k, l);
    return this;
  }

  /**
   * Overwrites one element of a vector, as {@code at(i).set(value)} does.
   *
   * @param i the index
   * @param value the value, which must fit an integer dtype
   * @return this array
   */
  public NdArray setLong(long i, long value) {
    ElementWrites.setLong(tensor(), value, i);
    return this;
  }

  /**
   * Overwrites one element of a matrix, as {@code at(i, j).set(value)} does.
   *
   * @param i the index on the first axis
   * @param j the index on the second axis
   * @param value the value, which must fit an integer dtype
   * @return this array
   */
  public NdArray setLong(long i, long j, long value) {
    ElementWrites.setLong(tensor(), value, i, j);
    return this;
  }

  /**
   * Overwrites one element of an array of three axes, as {@code at(i, j, k).set(value)} does.
   *
   * @param i the index on the first axis
   * @param j the index on the second axis
   * @param k the index on the third axis
   * @param value the value, which must fit an integer dtype
   * @return this array
   */
  public NdArray setLong(long i, long j, long k, long value) {
    ElementWrites.setLong(tensor(), value, i, j, k);
    return this;
  }

  /**
   * Overwrites one element of an array of four axes, as {@code at(i, j, k, l).set(value)} does.
   *
   * @param i the index on the first axis
   * @param j the index on the second axis
   * @param k the index on the third axis
   * @param l the index on the fourth axis
   * @param value the value, which must fit an integer dtype
   * @return this array
   */
  public NdArray setLong(long i, long j, long k, long l, long value) {
    ElementWrites.setLong(tensor(), value, i, j, k, l);
    return this;
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public double[] toDoubleArray() {
    return ElementReads.flat("toDoubleArray", tensor(), double[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public float[] toFloatArray() {
    return ElementReads.flat("toFloatArray", tensor(), float[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public long[] toLongArray() {
    return ElementReads.flat("toLongArray", tensor(), long[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public int[] toIntArray() {
    return ElementReads.flat("toIntArray", tensor(), int[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public short[] toShortArray() {
    return ElementReads.flat("toShortArray", tensor(), short[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public char[] toCharArray() {
    return ElementReads.flat("toCharArray", tensor(), char[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public byte[] toByteArray() {
    return ElementReads.flat("toByteArray", tensor(), byte[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public boolean[] toBooleanArray() {
    return ElementReads.flat("toBooleanArray", tensor(), boolean[].class);
  }

  /**
   * {@return the elements as nested Java arrays, converted as by {@link #astype}}
   *
   * @param <T> the type of the result
   * @param type an array class of primitives or {@link Complex} with one dimension for each axis,
   *     such as {@code double[][].class}
   */
  public <T> T to(Class<T> type) {
    return ElementReads.nested(tensor(), type);
  }

  /**
   * {@return the sum of the elements} Booleans and signed integers give {@code INT64}, and unsigned
   * ones {@code UINT64}.
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray sum(int... axes) {
    return fluent(Sums.sum(tensor(), AxisArguments.orAll(axes), null));
  }

  /**
   * {@return the sum of the elements} Booleans and signed integers give {@code INT64}, and unsigned
   * ones {@code UINT64}.
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray sum(Axes axes) {
    return fluent(Sums.sum(tensor(), axes, null));
  }

  /**
   * {@return the sum of the elements}
   *
   * @param axes the axes to reduce, and whether to keep them
   * @param dtype the type of the result, to which each element is converted first
   */
  public NdArray sum(Axes axes, DType dtype) {
    return fluent(Sums.sum(tensor(), axes, dtype));
  }

  /**
   * {@return the product of the elements} Booleans and signed integers give {@code INT64}, and
   * unsigned ones {@code UINT64}.
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray prod(int... axes) {
    return fluent(Sums.prod(tensor(), AxisArguments.orAll(axes), null));
  }

  /**
   * {@return the product of the elements} Booleans and signed integers give {@code INT64}, and
   * unsigned ones {@code UINT64}.
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray prod(Axes axes) {
    return fluent(Sums.prod(tensor(), axes, null));
  }

  /**
   * {@return the product of the elements}
   *
   * @param axes the axes to reduce, and whether to keep them
   * @param dtype the type of the result, to which each element is converted first
   */
  public NdArray prod(Axes axes, DType dtype) {
    return fluent(Sums.prod(tensor(), axes, dtype));
  }

  /**
   * {@return the mean of the elements, or NaN if there are none} Booleans and integers give {@code
   * FLOAT64}.
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray mean(int... axes) {
    return fluent(Moments.mean(tensor(), AxisArguments.orAll(axes)));
  }

  /**
   * {@return the mean of the elements, or NaN if there are none} Booleans and integers give {@code
   * FLOAT64}.
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray mean(Axes axes) {
    return fluent(Moments.mean(tensor(), axes));
  }

  /**
   * {@return the variance of the elements, which is real} Booleans and integers give {@code
   * FLOAT64}.
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray var(int... axes) {
    return fluent(Moments.var(tensor(), AxisArguments.orAll(axes), 0));
  }

  /**
   * {@return the variance of the elements, which is real} Booleans and integers give {@code
   * FLOAT64}.
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray var(Axes axes) {
    return fluent(Moments.var(tensor(), axes, 0));
  }

  /**
   * {@return the variance of the elements, which is real} Booleans and integers give {@code
   * FLOAT64}.
   *
   * @param axes the axes to reduce, and whether to keep them
   * @param correction what to subtract from the count before dividing by it: NumPy's {@code ddof}.
   *     The result is NaN if nothing is left.
   */
  public NdArray var(Axes axes, double correction) {
    return fluent(Moments.var(tensor(), axes, correction));
  }

  /**
   * {@return the standard deviation of the elements, which is real} Booleans and integers give
   * {@code FLOAT64}.
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray std(int... axes) {
    return fluent(Moments.std(tensor(), AxisArguments.orAll(axes), 0));
  }

  /**
   * {@return the standard deviation of the elements, which is real} Booleans and integers give
   * {@code FLOAT64}.
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray std(Axes axes) {
    return fluent(Moments.std(tensor(), axes, 0));
  }

  /**
   * {@return the standard deviation of the elements, which is real} Booleans and integers give
   * {@code FLOAT64}.
   *
   * @param axes the axes to reduce, and whether to keep them
   * @param correction what to subtract from the count before dividing by it: NumPy's {@code ddof}.
   *     The result is NaN if nothing is left.
   */
  public NdArray std(Axes axes, double correction) {
    return fluent(Moments.std(tensor(), axes, correction));
  }

  /**
   * {@return the least element, or NaN if any is}
   *
   * @param axes the axes to reduce; none stands for all
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public NdArray min(int... axes) {
    return fluent(Extremes.MIN.value(tensor(), AxisArguments.orAll(axes)));
  }

  /**
   * {@return the least element, or NaN if any is}
   *
   * @param axes the axes to reduce, and whether to keep them
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public NdArray min(Axes axes) {
    return fluent(Extremes.MIN.value(tensor(), axes));
  }

  /**
   * {@return the greatest element, or NaN if any is}
   *
   * @param axes the axes to reduce; none stands for all
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public NdArray max(int... axes) {
    return fluent(Extremes.MAX.value(tensor(), AxisArguments.orAll(axes)));
  }

  /**
   * {@return the greatest element, or NaN if any is}
   *
   * @param axes the axes to reduce, and whether to keep them
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public NdArray max(Axes axes) {
    return fluent(Extremes.MAX.value(tensor(), axes));
  }

  /**
   * {@return the index of the first least element, or of the first NaN} Over several axes it counts
   * in C order.
   *
   * @param axes the axes to reduce; none stands for all
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public NdArray argmin(int... axes) {
    return fluent(Extremes.MIN.index(tensor(), AxisArguments.orAll(axes)));
  }

  /**
   * {@return the index of the first least element, or of the first NaN} Over several axes it counts
   * in C order.
   *
   * @param axes the axes to reduce, and whether to keep them
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public NdArray argmin(Axes axes) {
    return fluent(Extremes.MIN.index(tensor(), axes));
  }

  /**
   * {@return the index of the first greatest element, or of the first NaN} Over several axes it
   * counts in C order.
   *
   * @param axes the axes to reduce; none stands for all
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public NdArray argmax(int... axes) {
    return fluent(Extremes.MAX.index(tensor(), AxisArguments.orAll(axes)));
  }

  /**
   * {@return the index of the first greatest element, or of the first NaN} Over several axes it
   * counts in C order.
   *
   * @param axes the axes to reduce, and whether to keep them
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public NdArray argmax(Axes axes) {
    return fluent(Extremes.MAX.index(tensor(), axes));
  }

  /**
   * {@return whether no element is zero}
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray all(int... axes) {
    return fluent(Sums.all(tensor(), AxisArguments.orAll(axes)));
  }

  /**
   * {@return whether no element is zero}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray all(Axes axes) {
    return fluent(Sums.all(tensor(), axes));
  }

  /**
   * {@return whether some element is other than zero}
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray any(int... axes) {
    return fluent(Sums.any(tensor(), AxisArguments.orAll(axes)));
  }

  /**
   * {@return whether some element is other than zero}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray any(Axes axes) {
    return fluent(Sums.any(tensor(), axes));
  }

  /**
   * {@return how many elements are other than zero}
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray countNonzero(int... axes) {
    return fluent(Sums.countNonzero(tensor(), AxisArguments.orAll(axes)));
  }

  /**
   * {@return how many elements are other than zero}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray countNonzero(Axes axes) {
    return fluent(Sums.countNonzero(tensor(), axes));
  }

  /**
   * {@return the sum of the elements that are not NaN}
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray nansum(int... axes) {
    return fluent(Sums.nansum(tensor(), AxisArguments.orAll(axes), null));
  }

  /**
   * {@return the sum of the elements that are not NaN}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray nansum(Axes axes) {
    return fluent(Sums.nansum(tensor(), axes, null));
  }

  /**
   * {@return the sum of the elements that are not NaN}
   *
   * @param axes the axes to reduce, and whether to keep them
   * @param dtype the type of the result, to which each element is converted first
   */
  public NdArray nansum(Axes axes, DType dtype) {
    return fluent(Sums.nansum(tensor(), axes, dtype));
  }

  /**
   * {@return the mean of the elements that are not NaN}
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray nanmean(int... axes) {
    return fluent(Moments.nanmean(tensor(), AxisArguments.orAll(axes)));
  }

  /**
   * {@return the mean of the elements that are not NaN}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray nanmean(Axes axes) {
    return fluent(Moments.nanmean(tensor(), axes));
  }

  /**
   * {@return the variance of the elements that are not NaN}
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray nanvar(int... axes) {
    return fluent(Moments.nanvar(tensor(), AxisArguments.orAll(axes), 0));
  }

  /**
   * {@return the variance of the elements that are not NaN}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray nanvar(Axes axes) {
    return fluent(Moments.nanvar(tensor(), axes, 0));
  }

  /**
   * {@return the variance of the elements that are not NaN}
   *
   * @param axes the axes to reduce, and whether to keep them
   * @param correction what to subtract from the count before dividing by it: NumPy's {@code ddof}.
   *     The result is NaN if nothing is left.
   */
  public NdArray nanvar(Axes axes, double correction) {
    return fluent(Moments.nanvar(tensor(), axes, correction));
  }

  /**
   * {@return the standard deviation of the elements that are not NaN}
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray nanstd(int... axes) {
    return fluent(Moments.nanstd(tensor(), AxisArguments.orAll(axes), 0));
  }

  /**
   * {@return the standard deviation of the elements that are not NaN}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray nanstd(Axes axes) {
    return fluent(Moments.nanstd(tensor(), axes, 0));
  }

  /**
   * {@return the standard deviation of the elements that are not NaN}
   *
   * @param axes the axes to reduce, and whether to keep them
   * @param correction what to subtract from the count before dividing by it: NumPy's {@code ddof}.
   *     The result is NaN if nothing is left.
   */
  public NdArray nanstd(Axes axes, double correction) {
    return fluent(Moments.nanstd(tensor(), axes, correction));
  }

  /**
   * {@return the least element that is not NaN, or NaN if all are}
   *
   * @param axes the axes to reduce; none stands for all
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public NdArray nanmin(int... axes) {
    return fluent(Extremes.MIN.valueSkippingNan(tensor(), AxisArguments.orAll(axes)));
  }

  /**
   * {@return the least element that is not NaN, or NaN if all are}
   *
   * @param axes the axes to reduce, and whether to keep them
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public NdArray nanmin(Axes axes) {
    return fluent(Extremes.MIN.valueSkippingNan(tensor(), axes));
  }

  /**
   * {@return the greatest element that is not NaN, or NaN if all are}
   *
   * @param axes the axes to reduce; none stands for all
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public NdArray nanmax(int... axes) {
    return fluent(Extremes.MAX.valueSkippingNan(tensor(), AxisArguments.orAll(axes)));
  }

  /**
   * {@return the greatest element that is not NaN, or NaN if all are}
   *
   * @param axes the axes to reduce, and whether to keep them
   * @throws IllegalArgumentException if a reduced axis is empty
   */
  public NdArray nanmax(Axes axes) {
    return fluent(Extremes.MAX.valueSkippingNan(tensor(), axes));
  }

  /**
   * {@return a description of the kernel that would compute this array now} It lists the arrays
   * that the kernel reads and the functions fused into it, and computes nothing. The text is for
   * people, and its form may change.
   */
  public String explain() {
    return Explanation.of(tensor());
  }

  /**
   * {@return one line with the dtype, shape, device, minimum, mean, maximum and number of NaNs} The
   * statistics skip NaN. It computes the array, and waits for the device.
   */
  public String describe() {
    return Summary.of(tensor());
  }

  /**
   * Opens a {@code SHARED} or {@code HOST} array for the host, once the work on it has finished.
   *
   * @return the open memory, which the caller closes
   * @throws IllegalArgumentException if the array is a {@code DEVICE} one, has gaps or negative
   *     strides, or is 2 GiB or larger
   * @throws UnsupportedOperationException if JNA could not load its native library
   */
  public Mapping map() {
    return new Mapping(SharingChecks.map(tensor()));
  }

  /**
   * Exports the array's memory to another library, once the work on it has finished. The memory
   * stays valid for as long as the result is reachable, even if this array is released. On a GPU,
   * the first export moves a {@code DEVICE} array and its views to SVM.
   *
   * @return a description of the exported memory
   * @throws IllegalArgumentException if the device has no SVM, or the allocation is about 2 GiB or
   *     larger
   */
  public SvmArray asSvmArray() {
    return new ExportedSvmArray(tensor());
  }

  /**
   * Computes the elements now and waits for them. Only the clock can tell the difference.
   *
   * @return this array
   */
  public NdArray eval() {
    Planner.await(tensor());
    return this;
  }

  /**
   * Gives up this array's memory, which is freed once no view of it is left. Any later use of this
   * array throws; other views and results computed from it stay valid. Releasing twice has no
   * effect.
   */
  public void release() {
    tensor.close();
  }

  /**
   * {@return the elements as NumPy prints them} Above 1,000 it fetches and shows only the edges.
   */
  @Override
  public String toString() {
    return Printing.format(tensor);
  }

  /** {@return the running sums of all elements, as a vector} */
  public NdArray cumsum() {
    return Nd.cumsum(this);
  }

  /**
   * {@return the running sums along an axis}
   *
   * @param axis the axis
   */
  public NdArray cumsum(int axis) {
    return Nd.cumsum(this, axis);
  }

  /** {@return the running products of all elements, as a vector} */
  public NdArray cumprod() {
    return Nd.cumprod(this);
  }

  /**
   * {@return the running products along an axis}
   *
   * @param axis the axis
   */
  public NdArray cumprod(int axis) {
    return Nd.cumprod(this, axis);
  }

  /**
   * {@return the largest element less the smallest} Integers wrap.
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray ptp(int... axes) {
    return ptp(AxisArguments.orAll(axes));
  }

  /**
   * {@return the largest element less the smallest} Integers wrap.
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray ptp(Axes axes) {
    return fluent(Extremes.range(tensor(), axes));
  }

  /**
   * {@return the product of the elements that are not NaN}
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray nanprod(int... axes) {
    return nanprod(AxisArguments.orAll(axes));
  }

  /**
   * {@return the product of the elements that are not NaN}
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray nanprod(Axes axes) {
    return fluent(NanReductions.prod(tensor(), axes));
  }

  /**
   * {@return the index of the first smallest element that is not NaN} It is an error if all are
   * NaN.
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray nanargmin(int... axes) {
    return nanargmin(AxisArguments.orAll(axes));
  }

  /**
   * {@return the index of the first smallest element that is not NaN} It is an error if all are
   * NaN.
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray nanargmin(Axes axes) {
    return fluent(NanReductions.index("nanargmin", Extremes.MIN, tensor(), axes));
  }

  /**
   * {@return the index of the first largest element that is not NaN} It is an error if all are NaN.
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray nanargmax(int... axes) {
    return nanargmax(AxisArguments.orAll(axes));
  }

  /**
   * {@return the index of the first largest element that is not NaN} It is an error if all are NaN.
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray nanargmax(Axes axes) {
    return fluent(NanReductions.index("nanargmax", Extremes.MAX, tensor(), axes));
  }

  /**
   * {@return the median of the elements that are not NaN} It is NaN if there are none.
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray nanmedian(int... axes) {
    return nanmedian(AxisArguments.orAll(axes));
  }

  /**
   * {@return the median of the elements that are not NaN} It is NaN if there are none.
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray nanmedian(Axes axes) {
    return fluent(Quantiles.nanmedian(tensor(), axes));
  }

  /**
   * {@return the middle element, or the mean of the middle two} Any NaN makes it NaN.
   *
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray median(int... axes) {
    return median(AxisArguments.orAll(axes));
  }

  /**
   * {@return the middle element, or the mean of the middle two} Any NaN makes it NaN.
   *
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray median(Axes axes) {
    return fluent(Quantiles.median(tensor(), axes));
  }

  /**
   * {@return the value below which a fraction of the elements lie} Any NaN makes it NaN.
   *
   * @param q a fraction from 0 to 1, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce; none stands for all
   */
  public NdArray quantile(Object q, int... axes) {
    return quantile(q, AxisArguments.orAll(axes));
  }

  /**
   * {@return the value below which a fraction of the elements lie} Any NaN makes it NaN.
   *
   * @param q a fraction from 0 to 1, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce, and whether to keep them
   */
  public NdArray quantile(Object q, Axes axes) {
    return quantile(q, axes, QuantileMethod.LINEAR);
  }

  /**
   * {@return the value below which a fraction of the elements lie} Any NaN makes it NaN.
   *
   * @param q a fraction from 0 to 1, or an array or Java data of them, whose axes come first in the
   *     result
   * @param axes the axes to reduce, and whether to keep them
   * @param method what a quantile between two elements is
   */
  public NdArray quantile(Object q, Axes axes, QuantileMethod method) {
    return fluent(Quantiles.Form.QUANTILE.of(tensor(), q, axes, method));
  }

  /**
   * {@return the matrix product, as {@link Nd#matmul} describes it}
   *
   * @param b an array on the same device
   */
  public NdArray matmul(NdArray b) {
    return Nd.matmul(this, b);
  }

  /** {@return a read-only view of the diagonal of the first two axes, which comes last} */
  public NdArray diagonal() {
    return Nd.diagonal(this);
  }

  /**
   * {@return a read-only view of a diagonal of the first two axes, which comes last}
   *
   * @param offset the diagonal: 0 is the main one, and positive ones lie above it
   */
  public NdArray diagonal(long offset) {
    return Nd.diagonal(this, offset);
  }

  /**
   * {@return a read-only view of a diagonal of two axes, which comes last}
   *
   * @param offset the diagonal: 0 is the main one, and positive ones lie above it
   * @param axis1 the axis of the rows
   * @param axis2 the axis of the columns
   */
  public NdArray diagonal(long offset, int axis1, int axis2) {
    return Nd.diagonal(this, offset, axis1, axis2);
  }

  /**
   * {@return a read-only view of this vector with one window in each row}
   *
   * @param length the length of a window
   */
  public NdArray slidingWindowView(long length) {
    return Nd.slidingWindowView(this, length);
  }

  /**
   * {@return a read-only view of every window along an axis} A new last axis runs within a window.
   *
   * @param length the length of a window
   * @param axis the axis that the window slides along
   */
  public NdArray slidingWindowView(long length, int axis) {
    return Nd.slidingWindowView(this, length, axis);
  }

  /**
   * {@return a read-only view of every window} New last axes run within a window.
   *
   * @param window the length of a window on each axis
   */
  public NdArray slidingWindowView(Shape window) {
    return Nd.slidingWindowView(this, window);
  }

  /**
   * {@return a read-only view of every window along some axes} New last axes run within a window.
   *
   * @param window the length of a window on each of those axes
   * @param axes the axes that the window slides along
   */
  public NdArray slidingWindowView(Shape window, Axes axes) {
    return Nd.slidingWindowView(this, window, axes);
  }

  Tensor tensor() {
    return tensor.requireLive();
  }

  /** This array if the result is its own tensor, so that no scope adopts it. */
  NdArray unlessSame(Tensor result) {
    return result.equals(tensor) ? this : new NdArray(result);
  }

  private static NdArray fluent(Tensor result) {
    return new NdArray(
        result.ndim() > 0 || NumpyCompat.isOn() ? result : Views.atLeastVector(result));
  }
}
