package org.ndcl.internal.dlpack;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import org.ndcl.internal.ops.Options;

/**
 * The two structs that wrap a {@code DLTensor} with its deleter, as 64-bit machines lay them out.
 */
public enum Envelope {
  /** {@code DLManagedTensorVersioned}. */
  VERSIONED(80, 32, 16),
  /** {@code DLManagedTensor}, which has neither a version nor flags. */
  LEGACY(64, 0, 56);

  static final long READ_ONLY = 1;
  static final long IS_COPIED = 2;

  private static final int MAJOR_VERSION = 1;
  private static final int MINOR_VERSION = 3;

  private static final int MAJOR = 0;
  private static final int MINOR = 4;
  private static final int FLAGS = 24;

  private final int bytes;
  private final int tensorAt;
  private final int deleterAt;

  Envelope(int bytes, int tensorAt, int deleterAt) {
    this.bytes = bytes;
    this.tensorAt = tensorAt;
    this.deleterAt = deleterAt;
  }

  /** Makes a struct, with the shape and the strides behind it, for {@code Native.free}. */
  long allocate(DLTensor tensor, long flags, Pointer deleter) {
    requireWidePointers();
    long address = Native.malloc((long) bytes + tensor.axesBytes());
    if (address == 0) {
      throw new OutOfMemoryError("no native memory is left for a DLPack struct");
    }
    Pointer struct = new Pointer(address);
    struct.clear(bytes);
    if (this == VERSIONED) {
      struct.setInt(MAJOR, MAJOR_VERSION);
      struct.setInt(MINOR, MINOR_VERSION);
      struct.setLong(FLAGS, flags);
    }
    struct.setPointer(deleterAt, deleter);
    tensor.write(struct.share(tensorAt), struct.share(bytes));
    return address;
  }

  DLTensor read(Pointer struct, Options call) {
    if (this == VERSIONED && struct.getInt(MAJOR) != MAJOR_VERSION) {
      throw call.error(
          "the tensor has DLPack major version "
              + Integer.toUnsignedString(struct.getInt(MAJOR))
              + "; ask its producer for version "
              + MAJOR_VERSION);
    }
    return DLTensor.read(struct.share(tensorAt), call);
  }

  boolean isReadOnly(Pointer struct) {
    return this == VERSIONED && (struct.getLong(FLAGS) & READ_ONLY) != 0;
  }

  /** Every version keeps its deleter in the same place, and may leave it NULL. */
  void delete(Pointer struct) {
    Pointer deleter = struct.getPointer(deleterAt);
    if (deleter != null) {
      Function.getFunction(deleter).invokeVoid(new Object[] {struct});
    }
  }

  static void requireWidePointers() {
    if (Native.POINTER_SIZE != Long.BYTES) {
      throw new UnsupportedOperationException("DLPack needs a 64-bit JVM");
    }
  }
}
