package org.ndcl.internal.opencl.direct;

import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Measures the room on the calling thread's stack, on Linux x86-64. Native code that overflows a
 * stack kills the process. One thread uses an instance at a time.
 */
public final class ThreadStack {
  /** More than a {@code ucontext_t} or a {@code pthread_attr_t} needs. */
  private static final int STRUCT_BYTES = 2048;

  /** The place of the register {@code rsp} in a {@code ucontext_t}. */
  private static final int STACK_POINTER = 160;

  /** The address of {@code getcontext}, or 0 if the C library lacks it, as musl does. */
  private static final long GET_CONTEXT = findGetContext();

  /** The lowest address of the thread's stack, and the one past its highest. */
  private static final ThreadLocal<long @Nullable []> BOUNDS = new ThreadLocal<>();

  private final ByteBuffer context = NativeCall.allocate(STRUCT_BYTES);
  private final NativeCall getContext = new NativeCall();

  public ThreadStack() {
    getContext.set(0, NativeCall.addressOf(context));
  }

  public static boolean isMeasurable() {
    return GET_CONTEXT != 0;
  }

  /** The bytes that are left, or 0 if that is not known. */
  public long room() {
    getContext.call(GET_CONTEXT);
    long pointer = context.getLong(STACK_POINTER);
    long[] bounds = BOUNDS.get();
    // A virtual thread moves from one platform thread's stack to another's.
    if (bounds == null || !contains(bounds, pointer)) {
      bounds = askForBounds();
      BOUNDS.set(bounds);
    }
    return contains(bounds, pointer) ? pointer - bounds[0] : 0;
  }

  private static boolean contains(long[] bounds, long address) {
    return bounds[0] <= address && address < bounds[1];
  }

  private static long[] askForBounds() {
    long[] lowest = new long[1];
    long[] size = new long[1];
    try (Memory attributes = new Memory(STRUCT_BYTES)) {
      long thread = function("pthread_self").invokeLong(new Object[0]);
      if (function("pthread_getattr_np").invokeInt(new Object[] {thread, attributes}) == 0) {
        function("pthread_attr_getstack").invokeVoid(new Object[] {attributes, lowest, size});
        function("pthread_attr_destroy").invokeVoid(new Object[] {attributes});
      }
    }
    return new long[] {lowest[0], lowest[0] + size[0]};
  }

  private static long findGetContext() {
    try {
      return Pointer.nativeValue(function("getcontext"));
    } catch (UnsatisfiedLinkError absent) {
      return 0;
    }
  }

  private static Function function(String name) {
    return NativeLibrary.getProcess().getFunction(name);
  }
}
