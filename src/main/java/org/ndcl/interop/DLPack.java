package org.ndcl.interop;

import org.ndcl.NdArray;
import org.ndcl.core.ArrayOption;
import org.ndcl.internal.dlpack.Envelope;
import org.ndcl.internal.dlpack.Exports;
import org.ndcl.internal.dlpack.Imports;
import org.ndcl.internal.dlpack.Place;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.tracking.Tracking;
import org.ndcl.internal.util.Jna;

/**
 * Shares arrays with other libraries in this process, such as NumPy, through the C structs of
 * DLPack. Each side sees the other's writes, unless an import is copied to a GPU.
 *
 * <pre>{@code
 * long address = DLPack.export(x.get(":, ::2"));   // for a consumer, who calls its deleter
 * NdArray y = DLPack.from(addressFromAProducer);   // ndcl calls its deleter
 * }</pre>
 *
 * <p>While memory is shared, an operation on it is not deferred: it has finished when its call
 * returns. The other library must likewise finish its own work before ndcl uses the memory.
 */
public final class DLPack {
  /**
   * Where an array's memory is: the pair that Python's {@code __dlpack_device__} returns.
   *
   * @param type 1 ({@code kDLCPU}) for memory that the host can touch, else 4 ({@code kDLOpenCL})
   * @param id 0 for {@code kDLCPU}; else the hardware's index in {@code Device.all()}, or -1 for a
   *     sub-device
   */
  public record DLDevice(int type, int id) {}

  private DLPack() {}

  /**
   * Tells which device an export of the array would name.
   *
   * <p>It is {@code kDLCPU} for every array on {@code jvm} or on a CPU with fine-grained SVM, and
   * for {@code SHARED} and {@code HOST} arrays under 2 GiB on other devices that have it.
   *
   * @param x the array
   * @return the type and the id
   * @throws IllegalStateException if the array has been released
   */
  public static DLDevice device(NdArray x) {
    Place place = Place.of(ArrayAccess.get().tensorOf(x));
    return new DLDevice(place.type(), place.id());
  }

  /**
   * Exports an array, or any view of one, as a {@code DLManagedTensorVersioned}.
   *
   * <p>The struct and the memory stay valid until the struct's deleter is called, once, from any
   * thread, whatever becomes of the array. The elements are computed when this method returns. For
   * {@code kDLOpenCL}, {@code data} is a {@code cl_mem} of the array's {@code Device.context()}.
   * The flags tell whether the array is read-only, and whether it was copied.
   *
   * @param x the array
   * @param options any of a {@code Copy}, and a {@code Device} to copy to if the array is
   *     elsewhere; {@code Device.of("jvm")} always gives {@code kDLCPU}
   * @return the address of the struct
   * @throws IllegalArgumentException if an option is repeated or does not apply, or {@code
   *     Copy.NEVER} cannot hold
   * @throws IllegalStateException if the array has been released
   */
  public static long export(NdArray x, ArrayOption... options) {
    return exportAs("DLPack.export", Envelope.VERSIONED, x, options);
  }

  /**
   * As {@link #export}, but makes the {@code DLManagedTensor} of DLPack before version 1. That has
   * no flags, so a read-only array is copied.
   *
   * @param x the array
   * @param options any of a {@code Copy} and a {@code Device}
   * @return the address of the struct
   * @throws IllegalArgumentException if an option is repeated or does not apply, or {@code
   *     Copy.NEVER} cannot hold, as for a read-only array
   * @throws IllegalStateException if the array has been released
   */
  public static long exportLegacy(NdArray x, ArrayOption... options) {
    return exportAs("DLPack.exportLegacy", Envelope.LEGACY, x, options);
  }

  /**
   * Makes an array of a {@code DLManagedTensorVersioned}.
   *
   * <p>This method owns the struct from the moment it is called, <em>even if it throws</em>, so the
   * caller never calls the deleter. ndcl calls it once, on any thread, when the last view of the
   * memory has been released or collected; at once if it refuses or copies the tensor. Nothing can
   * check that an address holds such a struct: a wrong one can crash the JVM.
   *
   * <p>Host memory becomes an array on the default device, or on {@code jvm} if that cannot hold
   * it. A device that cannot work on it in place, such as a GPU, gets a copy. With {@code
   * Copy.NEVER} and no device it is always shared, if need be on {@code jvm}. A {@code cl_mem} must
   * belong to the context of a {@code Device}, and the array lies there. ndcl's own export comes
   * back as a view. Shared memory is read-only if the flag says so, or if its strides may make
   * elements overlap.
   *
   * @param address the address of the struct
   * @param options any of a {@code Copy} and a {@code Device}; a device that cannot work on the
   *     memory in place gets a copy
   * @return the array
   * @throws IllegalArgumentException if the major version is not 1; the dtype, the device or the
   *     context is unknown; the data is misaligned; the shape or the strides are impossible; an
   *     option is repeated or does not apply; or {@code Copy.NEVER} cannot hold
   */
  public static NdArray from(long address, ArrayOption... options) {
    return take("DLPack.from", Envelope.VERSIONED, address, options);
  }

  /**
   * As {@link #from}, but for the {@code DLManagedTensor} of DLPack before version 1. That has no
   * flags, so the caller must know whether the producer allows writes.
   *
   * @param address the address of the struct
   * @param options any of a {@code Copy} and a {@code Device}
   * @return the array
   * @throws IllegalArgumentException as {@link #from} does
   */
  public static NdArray fromLegacy(long address, ArrayOption... options) {
    return take("DLPack.fromLegacy", Envelope.LEGACY, address, options);
  }

  private static long exportAs(
      String function, Envelope envelope, NdArray x, ArrayOption[] options) {
    Jna.require(function);
    ArrayAccess access = ArrayAccess.get();
    Tracking.refuse(access.tensorOf(x));
    return Exports.export(envelope, access.tensorOf(x), access.options(function, options));
  }

  private static NdArray take(
      String function, Envelope envelope, long address, ArrayOption[] options) {
    Jna.require(function);
    ArrayAccess access = ArrayAccess.get();
    return access.wrap(
        Imports.take(envelope, address, () -> access.options(function, options)), NdArray.class);
  }
}
