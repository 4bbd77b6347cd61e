package org.ndcl.internal.dlpack;

import org.ndcl.internal.lazy.SharedMemory;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.opencl.OpenClBackend;

/** A {@code DLDevice}: where a tensor's memory is. */
public record Place(int type, int id) {
  private static final int CPU = 1;
  private static final int CUDA_HOST = 3;
  private static final int OPENCL = 4;
  private static final int ROCM_HOST = 11;

  /**
   * Memory that the host can address is reported as {@code kDLCPU}, since few consumers take any
   * other.
   */
  public static Place of(Tensor x) {
    return SharedMemory.isAddressable(x)
        ? new Place(CPU, 0)
        : new Place(OPENCL, ((OpenClBackend) x.backend()).number());
  }

  /** Pinned host memory of CUDA and ROCm counts too: it is ordinary memory to the host. */
  boolean isHost() {
    return type == CPU || type == CUDA_HOST || type == ROCM_HOST;
  }

  boolean isOpenCl() {
    return type == OPENCL;
  }
}
