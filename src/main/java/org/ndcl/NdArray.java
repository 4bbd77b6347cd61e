package org.ndcl;

import static org.ndcl.Adapter.parse;

import org.ndcl.core.ArrayOption;
import org.ndcl.core.Complex;
import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceException;
import org.ndcl.core.Index;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.core.UsmType;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Region;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Copying;
import org.ndcl.internal.ops.Indexing;
import org.ndcl.internal.ops.Lending;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Printing;
import org.ndcl.internal.ops.Reading;
import org.ndcl.internal.ops.Views;

/**
 * An n-dimensional array on a {@link Device}. As in NumPy, views share memory and writes show
 * through them, and a negative axis or index counts from the end. {@code equals} is identity.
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
    Region.adopt(tensor);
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
   * }</pre>
   *
   * <p>The result is a view, except that an integer on every axis gives a read-only 0-d copy, so
   * that swapping two elements works.
   *
   * @param indices integers, strings in Python's syntax, and {@link Index} values
   * @throws IndexOutOfBoundsException if an integer is out of range, or there are too many indices
   */
  public NdArray get(Object... indices) {
    return new NdArray(Indexing.get(tensor(), indices));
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
   * @param value the value, which must fit the dtype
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
   * {@return a copy on another device, or this array if it is already there}
   *
   * @param device the device
   */
  public NdArray toDevice(Device device) {
    return Adapter.asarray(this, null, new Options("toDevice").add(device.backend()));
  }

  /**
   * {@return a copy on the device that a filter selects, or this array if it is already there}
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

  /**
   * {@return a view without some axes of length 1}
   *
   * @param axes the axes to remove; none stands for all of length 1
   */
  public NdArray squeeze(int... axes) {
    return new NdArray(Views.squeeze(tensor(), axes));
  }

  /**
   * {@return a view with new axes of length 1}
   *
   * @param axes their positions in the result; at least one
   */
  public NdArray expandDims(int... axes) {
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
    return new NdArray(Views.flip(tensor(), axes));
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
   * {@return one element of a real array as a {@code double}}
   *
   * @param indices one for each axis, or none if the array has a single element
   */
  public double getDouble(long... indices) {
    return Reading.getDouble(tensor(), indices);
  }

  /**
   * {@return one element of a real array as a {@code long}, converted as by {@link #astype}} A
   * {@code UINT64} keeps its bits.
   *
   * @param indices one for each axis, or none if the array has a single element
   */
  public long getLong(long... indices) {
    return Reading.getLong(tensor(), indices);
  }

  /**
   * {@return whether one element is other than zero}
   *
   * @param indices one for each axis, or none if the array has a single element
   */
  public boolean getBoolean(long... indices) {
    return Reading.getBoolean(tensor(), indices);
  }

  /**
   * {@return one element as a complex number}
   *
   * @param indices one for each axis, or none if the array has a single element
   */
  public Complex getComplex(long... indices) {
    return Reading.getComplex(tensor(), indices);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public double[] toDoubleArray() {
    return Reading.flat("toDoubleArray", tensor(), double[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public float[] toFloatArray() {
    return Reading.flat("toFloatArray", tensor(), float[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public long[] toLongArray() {
    return Reading.flat("toLongArray", tensor(), long[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public int[] toIntArray() {
    return Reading.flat("toIntArray", tensor(), int[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public short[] toShortArray() {
    return Reading.flat("toShortArray", tensor(), short[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public char[] toCharArray() {
    return Reading.flat("toCharArray", tensor(), char[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public byte[] toByteArray() {
    return Reading.flat("toByteArray", tensor(), byte[].class);
  }

  /** {@return the elements in C order, converted as by {@link #astype}} */
  public boolean[] toBooleanArray() {
    return Reading.flat("toBooleanArray", tensor(), boolean[].class);
  }

  /**
   * {@return the elements as nested Java arrays, converted as by {@link #astype}}
   *
   * @param <T> the type of the result
   * @param type an array class of primitives or {@link Complex} with one dimension for each axis,
   *     such as {@code double[][].class}
   */
  public <T> T to(Class<T> type) {
    return Reading.nested(tensor(), type);
  }

  /**
   * Opens a {@code SHARED} or {@code HOST} array for the host, once the work on it has finished.
   *
   * @return the open memory, which the caller closes
   * @throws IllegalArgumentException if the array is a {@code DEVICE} one, has gaps or negative
   *     strides, or is 2 GiB or larger
   */
  public Mapping map() {
    return new Mapping(Lending.map(tensor()));
  }

  /**
   * Lends the array's memory to another library, once the work on it has finished. The memory stays
   * valid for as long as the result is reachable, even if this array is released.
   *
   * @return the loan
   * @throws IllegalArgumentException if the device has no SVM, or the allocation is about 2 GiB or
   *     larger
   */
  public SvmArray asSvmArray() {
    return new LentArray(tensor());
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

  Tensor tensor() {
    return tensor.requireLive();
  }

  /** This array if the result is its own tensor, so that no scope adopts it. */
  NdArray unlessSame(Tensor result) {
    return result.equals(tensor) ? this : new NdArray(result);
  }
}
