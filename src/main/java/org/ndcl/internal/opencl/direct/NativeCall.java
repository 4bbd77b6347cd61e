package org.ndcl.internal.opencl.direct;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import org.ndcl.internal.memory.NativeMemory;

/**
 * A reusable call of a C function that takes up to five words, and whose result is not needed. It
 * goes straight to JNA's libffi, since JNA's own calls convert their arguments at ten times the
 * cost. One thread uses it at a time, and its memory is never freed.
 */
public final class NativeCall {
  private static final int ARGUMENTS = 5;
  private static final int VALUES = ARGUMENTS * Long.BYTES;

  // The codes in libffi's ffi_type, which is {size_t size; short alignment, code; void *elements}.
  private static final short VOID = 0;
  private static final short POINTER = 14;
  private static final int TYPE_BYTES = 3 * Long.BYTES;

  private static final long INTERFACE = prepareInterface();

  /** The addresses of the arguments, and then their values. */
  private final ByteBuffer memory = allocate(2 * VALUES);

  private final long address = addressOf(memory);

  public NativeCall() {
    for (int i = 0; i < ARGUMENTS; i++) {
      memory.putLong(i * Long.BYTES, address + VALUES + (long) i * Long.BYTES);
    }
  }

  /**
   * Zeroed memory that is aligned for any vector, and never freed. A direct buffer would count
   * against the application's limit for those, at which each attempt costs a full collection.
   */
  public static ByteBuffer allocate(int bytes) {
    NativeMemory memory = NativeMemory.tryAllocate(bytes);
    if (memory == null) {
      throw new OutOfMemoryError("no native memory for a call's arguments");
    }
    return NativeMemory.view(memory.address(), bytes).put(0, new byte[bytes]);
  }

  public static long addressOf(ByteBuffer direct) {
    return Pointer.nativeValue(Native.getDirectBufferPointer(direct));
  }

  /** An argument that was never set is 0. */
  public void set(int argument, long value) {
    memory.putLong(VALUES + argument * Long.BYTES, value);
  }

  public void call(long function) {
    Native.ffi_call(INTERFACE, function, 0, address);
  }

  private static long prepareInterface() {
    long nothing = describe(1, VOID);
    long word = describe(Long.BYTES, POINTER);
    long types = Native.malloc(VALUES);
    for (int i = 0; i < ARGUMENTS; i++) {
      new Pointer(types).setLong((long) i * Long.BYTES, word);
    }
    return Native.ffi_prep_cif(0, ARGUMENTS, nothing, types);
  }

  private static long describe(int size, short code) {
    long type = Native.malloc(TYPE_BYTES);
    ByteBuffer fields = NativeMemory.view(type, TYPE_BYTES);
    fields.putLong(size).putShort((short) size).putShort(code).putInt(0).putLong(0);
    return type;
  }
}
