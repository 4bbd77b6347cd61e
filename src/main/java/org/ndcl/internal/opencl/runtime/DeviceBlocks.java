package org.ndcl.internal.opencl.runtime;

import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.DeviceType;
import org.ndcl.core.SvmSupport;
import org.ndcl.core.UsmType;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.HostBudget;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.memory.NativeMemory;
import org.ndcl.internal.opencl.runtime.DeviceBlock.Backing;
import org.ndcl.internal.util.Memoized;

/** Allocates a device's blocks, each with the best backing that its size and USM type allow. */
public final class DeviceBlocks implements MemoryPool.Source {
  /**
   * JOCL wraps SVM in a {@code ByteBuffer}. Asked for more than one holds, it throws or silently
   * allocates less.
   */
  private static final long MAX_SVM_BYTES = Integer.MAX_VALUE;

  private final DeviceInfo info;
  private final Supplier<CommandQueue> queue;
  private final Slabs slabs;
  private final Memoized<Boolean> worksInPlace = new Memoized<>(this::probeInPlace);

  public DeviceBlocks(DeviceInfo info, Supplier<CommandQueue> queue) {
    this.info = info;
    this.queue = queue;
    this.slabs = new Slabs(info, bytes -> onDevice(bytes, Backing.PLAIN));
  }

  @Override
  public long capacity() {
    // A CPU driver reports the machine's memory, even inside a container that has less.
    return info.type() == DeviceType.CPU
        ? Math.min(info.globalMemory(), NativeMemory.capacity())
        : info.globalMemory();
  }

  @Override
  public long largestBlock() {
    return info.largestAllocation();
  }

  @Override
  public @Nullable HostBudget hostBudget() {
    return info.type() == DeviceType.CPU ? HostBudget.ofProcess() : null;
  }

  /** An integrated GPU's memory is the host's too. */
  @Override
  public double garbageShare() {
    return info.type() == DeviceType.CPU ? 0 : info.isIntegrated() ? 0.125 : 0.5;
  }

  /**
   * A GPU's own arrays are plain buffers, which its driver can move and handles best. On some, SVM
   * also takes host memory of the same size.
   */
  @Override
  public @Nullable Block tryAllocate(long bytes, UsmType usmType) {
    if (isForHost(usmType)) {
      return tryAllocateForExport(bytes, usmType);
    }
    try {
      // A simulator checks accesses against the bounds of the whole slab.
      return bytes <= Slabs.MAX_BLOCK_BYTES && !info.isSimulator()
          ? slabs.allocate(context(), bytes)
          : onDevice(bytes, fitsSvm(bytes) ? Backing.PLAIN_UNTIL_EXPORT : Backing.PLAIN);
    } catch (DeviceMemoryException e) {
      return null;
    }
  }

  @Override
  public @Nullable Block tryAllocateForExport(long bytes, UsmType usmType) {
    try {
      if (fitsSvm(bytes)) {
        return onSvm(bytes, isAddressable(usmType));
      }
      return isForHost(usmType) ? onHostMemory(bytes) : onDevice(bytes, Backing.PLAIN);
    } catch (DeviceMemoryException e) {
      return null;
    }
  }

  private boolean fitsSvm(long bytes) {
    return info.svm() != SvmSupport.NONE && bytes <= MAX_SVM_BYTES;
  }

  /** Imports another library's SVM buffer. Freeing the block does not free that buffer. */
  public DeviceBlock importSvm(Pointer svm, long bytes) {
    return overSvm(svm, bytes, Backing.IMPORTED_SVM).shared();
  }

  /** As {@link #importSvm}, for host memory and a device that {@link #worksInPlace}. */
  public DeviceBlock importHost(long address, long bytes) {
    return overHost(address, bytes, Backing.HOST_IN_PLACE, null);
  }

  /** Whether kernels work directly on the host memory that a buffer wraps, and not on a copy. */
  public boolean worksInPlace() {
    return worksInPlace.get();
  }

  /** Whether Java can address blocks of this USM type, apart from those too large for SVM. */
  public boolean isAddressable(UsmType usmType) {
    return isForHost(usmType) && info.svm() == SvmSupport.FINE;
  }

  private Context context() {
    return queue.get().context();
  }

  private boolean isForHost(UsmType usmType) {
    return usmType != UsmType.DEVICE || !info.hasOwnMemory();
  }

  private Block onSvm(long bytes, boolean fine) {
    Pointer svm = allocateSvm(bytes, fine);
    try {
      if (info.type() == DeviceType.CPU) {
        NativeMemory.adviseHugePages(svm.getNativePointer(), bytes);
      }
      return overSvm(svm, bytes, fine ? Backing.FINE_SVM : Backing.COARSE_SVM);
    } catch (RuntimeException e) {
      freeSvm(context(), svm);
      throw e;
    }
  }

  private Pointer allocateSvm(long bytes, boolean fine) {
    cl_context context = context().handle();
    long flags = CL.CL_MEM_READ_WRITE | (fine ? CL.CL_MEM_SVM_FINE_GRAIN_BUFFER : 0);
    return Driver.create(
        "clSVMAlloc",
        status -> {
          // An alignment of 0 asks for that of the device's widest vector.
          Pointer svm = CL.clSVMAlloc(context, flags, bytes, 0);
          if (svm == null || svm.getNativePointer() == 0) {
            throw new CLException("clSVMAlloc", CL.CL_MEM_OBJECT_ALLOCATION_FAILURE);
          }
          return svm;
        });
  }

  static void freeSvm(Context owner, Pointer svm) {
    owner.dispose(
        "clSVMFree",
        () -> {
          CL.clSVMFree(owner.handle(), svm);
          return CL.CL_SUCCESS;
        });
  }

  /**
   * Allocates a plain buffer, and migrates it to the device to force the allocation. A driver may
   * otherwise put it off until first use, too late for the pool to make room if it fails.
   */
  private DeviceBlock onDevice(long bytes, Backing backing) {
    Context owner = context();
    cl_mem[] made = {buffer(bytes, null)};
    DeviceBlock block = new DeviceBlock(owner, made[0], bytes, backing, 0, null, null);
    long flags = CL.CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    try {
      cl_command_queue transfers = owner.transferQueue();
      owner.callShared(
          "clEnqueueMigrateMemObjects",
          () -> CL.clEnqueueMigrateMemObjects(transfers, 1, made, flags, 0, null, null));
      BufferTransfers.finish(owner);
      return block;
    } catch (RuntimeException e) {
      block.free();
      throw e;
    }
  }

  /**
   * Allocates a buffer over host memory. That memory is also the block's mirror, so a device that
   * shares it copies nothing.
   */
  private @Nullable Block onHostMemory(long bytes) {
    NativeMemory memory = NativeMemory.tryAllocate(bytes);
    if (memory == null) {
      return null;
    }
    try {
      Backing backing = worksInPlace() ? Backing.HOST_IN_PLACE : Backing.PLAIN;
      return overHost(memory.address(), bytes, backing, memory);
    } catch (RuntimeException e) {
      memory.free();
      throw e;
    }
  }

  /**
   * Tests whether the driver works on host memory in place. OpenCL lets it keep a copy, and has no
   * query for that. If it reads and writes bytes at an odd address without a map call, it keeps
   * none.
   */
  private boolean probeInPlace() {
    if (info.type() != DeviceType.CPU || info.svm() != SvmSupport.FINE) {
      return false;
    }
    NativeMemory memory = NativeMemory.tryAllocate(3);
    if (memory == null) {
      throw new DeviceMemoryException("the host has no memory left");
    }
    ByteBuffer pair = NativeMemory.view(memory.address() + 1, 2).putShort(0, (short) 0);
    DeviceBlock block;
    try {
      block = overHost(memory.address() + 1, 2, Backing.PLAIN, memory);
    } catch (RuntimeException e) {
      memory.free();
      throw e;
    }
    try {
      // The copy has no launch number. Sharing the block makes freeing it wait for the whole
      // queue.
      block.shared();
      pair.put(0, (byte) 1);
      cl_command_queue handle = queue.get().handle();
      Driver.call(
          "clEnqueueCopyBuffer",
          () ->
              CL.clEnqueueCopyBuffer(
                  handle, block.buffer(), block.buffer(), 0, 1, 1, 0, null, null));
      queue.get().finish();
      return pair.get(1) == 1;
    } finally {
      block.free();
    }
  }

  private DeviceBlock overSvm(Pointer svm, long bytes, Backing backing) {
    return new DeviceBlock(
        context(), buffer(bytes, svm), bytes, backing, svm.getNativePointer(), svm, null);
  }

  private DeviceBlock overHost(
      long address, long bytes, Backing backing, @Nullable NativeMemory owned) {
    cl_mem buffer = buffer(bytes, new Pointer().withByteOffset(address));
    return new DeviceBlock(context(), buffer, bytes, backing, address, null, owned);
  }

  private cl_mem buffer(long bytes, @Nullable Pointer over) {
    return context().createBuffer(over == null ? 0 : CL.CL_MEM_USE_HOST_PTR, bytes, over);
  }
}
