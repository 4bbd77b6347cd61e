package org.ndcl.internal.opencl.runtime;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
import org.ndcl.core.DeviceMemoryException;

/**
 * Makes OpenCL calls, and turns their error codes into exceptions. Whether JOCL returns or throws
 * them is a global setting that belongs to the application, so both are handled and the setting is
 * left alone.
 */
public final class Driver {
  /**
   * A hook for fault injection in tests. It gets each call's name, and returns a status to fail
   * with, or {@code CL_SUCCESS} to let the call run.
   */
  static volatile @Nullable ToIntFunction<String> interceptor;

  private Driver() {}

  public static int status(String name, IntSupplier call) {
    ToIntFunction<String> faults = interceptor;
    int injected = faults == null ? CL.CL_SUCCESS : faults.applyAsInt(name);
    try {
      return injected == CL.CL_SUCCESS ? call.getAsInt() : injected;
    } catch (CLException e) {
      return e.getStatus();
    }
  }

  public static void call(String name, IntSupplier call) {
    int status = status(name, call);
    if (status != CL.CL_SUCCESS) {
      throw failure(name, status, "");
    }
  }

  /** Lets the {@link #interceptor} see or fail a call that has no status of its own. */
  static void announce(String name) {
    if (interceptor != null) {
      call(name, () -> CL.CL_SUCCESS);
    }
  }

  /** For the calls that return an object and put their status into an array. */
  static <T> T create(String name, Function<int[], T> call) {
    List<T> created = new ArrayList<>(1);
    call(
        name,
        () -> {
          int[] status = new int[1];
          created.add(call.apply(status));
          return status[0];
        });
    return created.get(0);
  }

  /** One of the {@code clGet...Info} calls, with all but its last three arguments bound. */
  interface Query {
    int ask(long size, @Nullable Pointer value, long @Nullable [] needed);
  }

  static String text(String name, Query query) {
    long[] size = new long[1];
    call(name, () -> query.ask(0, null, size));
    byte[] value = new byte[(int) size[0] + 1];
    call(name, () -> query.ask(value.length, Pointer.to(value), null));
    return new String(value, StandardCharsets.UTF_8).trim();
  }

  static DeviceException failure(String name, int status, String detail) {
    String message = name + " failed with " + CL.stringFor_errorCode(status) + detail;
    // Allocation may be lazy, so any call can run out of memory. GPU drivers often report that as a
    // lack of resources.
    return status == CL.CL_MEM_OBJECT_ALLOCATION_FAILURE
            || status == CL.CL_OUT_OF_RESOURCES
            || status == CL.CL_OUT_OF_HOST_MEMORY
        ? new DeviceMemoryException(message)
        : new DeviceException(message);
  }
}
