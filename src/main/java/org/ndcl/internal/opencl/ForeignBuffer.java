package org.ndcl.internal.opencl;

import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_mem;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.runtime.DeviceBlock;
import org.ndcl.internal.opencl.runtime.DeviceBlock.Backing;
import org.ndcl.internal.opencl.runtime.Driver;

/** A {@code cl_mem} made by another library, which must keep it valid while this object is used. */
public final class ForeignBuffer {
  private final cl_mem buffer = new cl_mem();

  /** Wraps a raw {@code cl_mem} handle. A driver must already be loaded. */
  public ForeignBuffer(long handle) {
    try {
      // JOCL has no way to wrap a handle that it did not get from the driver itself.
      Field nativePointer = NativePointerObject.class.getDeclaredField("nativePointer");
      nativePointer.setAccessible(true);
      nativePointer.setLong(buffer, handle);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this version of JOCL cannot wrap a cl_mem; use 2.0.6", e);
    }
  }

  public long size() {
    return query(CL.CL_MEM_SIZE, Sizeof.size_t);
  }

  /** False for an image, a pipe, or a buffer that kernels may only write. */
  public boolean isReadableBuffer() {
    return query(CL.CL_MEM_TYPE, Sizeof.cl_uint) == CL.CL_MEM_OBJECT_BUFFER
        && !hasFlag(CL.CL_MEM_WRITE_ONLY);
  }

  public boolean isReadOnly() {
    return hasFlag(CL.CL_MEM_READ_ONLY);
  }

  /** The backends that work in the buffer's context, the discovered one first. */
  public List<OpenClBackend> backends() {
    long context = query(CL.CL_MEM_CONTEXT, Sizeof.cl_context);
    return Stream.concat(
            Discovery.devices().stream().filter(backend -> backend.hasMadeContext(context)),
            CallerQueues.inContext(context).stream())
        .toList();
  }

  /**
   * Imports the buffer as a block of one of its {@link #backends}. The block retains the buffer.
   */
  public Block importInto(OpenClBackend backend) {
    long size = size();
    long address = query(CL.CL_MEM_HOST_PTR, Sizeof.POINTER);
    Driver.call("clRetainMemObject", () -> CL.clRetainMemObject(buffer));
    return new DeviceBlock(
            backend.commandQueue().context(), buffer, size, Backing.PLAIN, address, null, null)
        .shared();
  }

  private boolean hasFlag(long flag) {
    return (query(CL.CL_MEM_FLAGS, Sizeof.cl_long) & flag) != 0;
  }

  /**
   * Reads a numeric property. A value narrower than a long fills its low bytes, since hosts are
   * little-endian.
   */
  private long query(int property, int bytes) {
    long[] value = new long[1];
    Driver.call(
        "clGetMemObjectInfo",
        () -> CL.clGetMemObjectInfo(buffer, property, bytes, Pointer.to(value), null));
    return value[0];
  }
}
