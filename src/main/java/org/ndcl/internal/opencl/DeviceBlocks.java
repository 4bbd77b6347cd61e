package org.ndcl.internal.opencl;

import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceMemoryException;
import org.ndcl.core.DeviceType;
import org.ndcl.core.SvmSupport;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Block;
import org.ndcl.internal.backend.MemoryPool;
import org.ndcl.internal.backend.NativeMemory;
import org.ndcl.internal.opencl.DeviceBlock.Backing;

/** Allocates a device's blocks, each with the best backing that its size and USM type allow. */
final class DeviceBlocks implements MemoryPool.Source {
  /** JOCL wraps SVM in a {@code ByteBuffer}, and past its limit throws or silently gives less. */
  private static final long LARGEST_SVM_BUFFER = Integer.MAX_VALUE;

  private final DeviceInfo info;
  private final Supplier<CommandQueue> queue;

  DeviceBlocks(DeviceInfo info, Supplier<CommandQueue> queue) {
    this.info = info;
    this.queue = queue;
  }

  @Override
  public long capacity() {
    return info.globalMemory();
  }

  @Override
  public long largestBlock() {
    return info.largestAllocation();
  }

  @Override
  public @Nullable Block tryAllocate(long bytes, UsmType usmType) {
    boolean forHost = usmType != UsmType.DEVICE || info.type() == DeviceType.CPU;
    try {
      if (info.svm() != SvmSupport.NONE && bytes <= LARGEST_SVM_BUFFER) {
        return onSvm(bytes, forHost && info.svm() == SvmSupport.FINE);
      }
      return forHost
          ? onHostMemory(bytes)
          : new DeviceBlock(queue.get(), buffer(bytes, null), bytes, Backing.PLAIN, null, null);
    } catch (DeviceMemoryException e) {
      return null;
    }
  }

  /** A block over another library's SVM buffer, which freeing the block leaves alone. */
  DeviceBlock borrow(Pointer svm, long bytes) {
    return new DeviceBlock(queue.get(), buffer(bytes, svm), bytes, Backing.BORROWED_SVM, svm, null);
  }

  private @Nullable Block onSvm(long bytes, boolean fine) {
    Pointer svm = allocateSvm(bytes, fine);
    if (svm == null || svm.getNativePointer() == 0) {
      return null;
    }
    if (info.type() == DeviceType.CPU) {
      NativeMemory.adviseHugePages(svm.getNativePointer(), bytes);
    }
    try {
      Backing backing = fine ? Backing.FINE_SVM : Backing.COARSE_SVM;
      return new DeviceBlock(queue.get(), buffer(bytes, svm), bytes, backing, svm, null);
    } catch (RuntimeException e) {
      CL.clSVMFree(queue.get().context(), svm);
      throw e;
    }
  }

  private @Nullable Pointer allocateSvm(long bytes, boolean fine) {
    long flags = CL.CL_MEM_READ_WRITE | (fine ? CL.CL_MEM_SVM_FINE_GRAIN_BUFFER : 0);
    try {
      // An alignment of 0 asks for that of the device's widest vector.
      return CL.clSVMAlloc(queue.get().context(), flags, bytes, 0);
    } catch (CLException e) {
      return null;
    }
  }

  /** The host memory doubles as the block's mirror, so a device that shares it copies nothing. */
  private @Nullable Block onHostMemory(long bytes) {
    NativeMemory memory = NativeMemory.tryAllocate(bytes);
    if (memory == null) {
      return null;
    }
    try {
      cl_mem buffer = buffer(bytes, new Pointer().withByteOffset(memory.address()));
      return new DeviceBlock(queue.get(), buffer, bytes, Backing.PLAIN, null, memory);
    } catch (RuntimeException e) {
      memory.free();
      throw e;
    }
  }

  private cl_mem buffer(long bytes, @Nullable Pointer over) {
    CommandQueue owner = queue.get();
    long flags = CL.CL_MEM_READ_WRITE | (over == null ? 0 : CL.CL_MEM_USE_HOST_PTR);
    return owner.exclusively(
        () ->
            Driver.create(
                "clCreateBuffer",
                status -> CL.clCreateBuffer(owner.context(), flags, bytes, over, status)));
  }
}
