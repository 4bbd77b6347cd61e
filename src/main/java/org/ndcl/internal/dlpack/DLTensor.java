package org.ndcl.internal.dlpack;

import com.sun.jna.Pointer;
import java.util.Arrays;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.core.Shape;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Views;

/**
 * The contents of a {@code DLTensor}.
 *
 * @param data an address on the host, or a {@code cl_mem}
 * @param byteOffset the distance from {@code data} to the element whose indices are all 0
 * @param layout the shape and strides; its offset plays no part
 */
record DLTensor(long data, long byteOffset, Place place, DType dtype, Layout layout) {
  private static final int DATA = 0;
  private static final int DEVICE_TYPE = 8;
  private static final int DEVICE_ID = 12;
  private static final int NDIM = 16;
  private static final int TYPE_CODE = 20;
  private static final int TYPE_BITS = 21;
  private static final int TYPE_LANES = 22;
  private static final int SHAPE = 24;
  private static final int STRIDES = 32;
  private static final int BYTE_OFFSET = 40;

  /** The address space of a 64-bit process. */
  private static final long MAX_SPAN = 1L << 47;

  /**
   * Reads a struct, and throws if it describes no valid array. It cannot check that the memory
   * exists.
   */
  static DLTensor read(Pointer struct, Options call) {
    DType dtype = readType(struct, call);
    Layout layout = readLayout(struct, readShape(struct, dtype, call));
    long byteOffset = struct.getLong(BYTE_OFFSET);
    long data = struct.getLong(DATA);
    if (layout.size() > 0 && data == 0) {
      throw call.error("the tensor has shape " + layout.shape() + ", but its data is NULL");
    }
    if (layout.size() > 0 && !fitsAddressSpace(layout, dtype, byteOffset)) {
      throw call.error(
          "shape "
              + layout.shape()
              + " with strides "
              + Arrays.toString(layout.strides())
              + " and byte_offset "
              + Long.toUnsignedString(byteOffset)
              + " reaches beyond any address");
    }
    Place place = new Place(struct.getInt(DEVICE_TYPE), struct.getInt(DEVICE_ID));
    return new DLTensor(data, byteOffset, place, dtype, layout);
  }

  /** The room that {@link #write} needs for the shape and the strides. */
  int axesBytes() {
    return 2 * layout.ndim() * Long.BYTES;
  }

  void write(Pointer struct, Pointer axes) {
    int ndim = layout.ndim();
    long stridesAt = (long) ndim * Long.BYTES;
    axes.write(0, layout.shape().toArray(), 0, ndim);
    axes.write(stridesAt, layout.strides(), 0, ndim);
    struct.setLong(DATA, data);
    struct.setInt(DEVICE_TYPE, place.type());
    struct.setInt(DEVICE_ID, place.id());
    struct.setInt(NDIM, ndim);
    struct.setByte(TYPE_CODE, (byte) typeCode(dtype));
    struct.setByte(TYPE_BITS, (byte) (dtype.itemSize() * Byte.SIZE));
    struct.setShort(TYPE_LANES, (short) 1);
    struct.setPointer(SHAPE, axes);
    struct.setPointer(STRIDES, axes.share(stridesAt));
    struct.setLong(BYTE_OFFSET, byteOffset);
  }

  private static int typeCode(DType dtype) {
    return switch (dtype) {
      case INT8, INT16, INT32, INT64 -> 0;
      case UINT8, UINT16, UINT32, UINT64 -> 1;
      case FLOAT16, FLOAT32, FLOAT64 -> 2;
      case COMPLEX64, COMPLEX128 -> 5;
      case BOOL -> 6;
    };
  }

  private static DType readType(Pointer struct, Options call) {
    int code = Byte.toUnsignedInt(struct.getByte(TYPE_CODE));
    int bits = Byte.toUnsignedInt(struct.getByte(TYPE_BITS));
    int lanes = Short.toUnsignedInt(struct.getShort(TYPE_LANES));
    if (lanes != 1) {
      throw call.error("the elements have " + lanes + " lanes, not 1; export lanes as an axis");
    }
    for (DType dtype : DType.values()) {
      if (typeCode(dtype) == code && dtype.itemSize() * Byte.SIZE == bits) {
        return dtype;
      }
    }
    throw call.error(
        "no DType has type code " + code + " and " + bits + " bits; convert before exporting");
  }

  private static Shape readShape(Pointer struct, DType dtype, Options call) {
    int ndim = struct.getInt(NDIM);
    if (ndim < 0 || ndim > Views.MAX_DIMENSIONS) {
      throw call.error("the tensor has " + ndim + " dimensions, not 0 to " + Views.MAX_DIMENSIONS);
    }
    if (ndim == 0) {
      return Shape.of();
    }
    Pointer lengths = struct.getPointer(SHAPE);
    if (lengths == null) {
      throw call.error("the tensor has " + ndim + " dimensions, but its shape is NULL");
    }
    long[] dimensions = lengths.getLongArray(0, ndim);
    long room = Long.MAX_VALUE / dtype.itemSize();
    for (long length : dimensions) {
      if (length < 0 || length > room) {
        String fault = length < 0 ? " has a negative dimension" : " overflows a long in bytes";
        throw call.error("the shape " + Arrays.toString(dimensions) + fault);
      }
      room /= Math.max(length, 1);
    }
    return Shape.of(dimensions);
  }

  /**
   * Reads the strides. One that is never used, as on an axis of length 1, may hold anything, so it
   * is replaced by that of C order.
   */
  private static Layout readLayout(Pointer struct, Shape shape) {
    long[] strides = Layout.contiguous(shape, Order.C).strides();
    Pointer given = shape.size() > 1 ? struct.getPointer(STRIDES) : null;
    for (int axis = 0; given != null && axis < strides.length; axis++) {
      if (shape.get(axis) > 1) {
        strides[axis] = given.getLong((long) axis * Long.BYTES);
      }
    }
    return new Layout(shape, strides, 0);
  }

  private static boolean fitsAddressSpace(Layout layout, DType dtype, long byteOffset) {
    try {
      return Math.subtractExact(layout.highest(), layout.lowest()) < MAX_SPAN / dtype.itemSize()
          && Long.compareUnsigned(byteOffset, MAX_SPAN) < 0;
    } catch (ArithmeticException e) {
      return false;
    }
  }
}
