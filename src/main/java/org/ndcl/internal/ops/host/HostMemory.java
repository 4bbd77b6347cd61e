package org.ndcl.internal.ops.host;

import org.ndcl.core.Copy;
import org.ndcl.core.DType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.jvm.HostBlock;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.opencl.OpenClBackend;
import org.ndcl.internal.ops.Options;

/**
 * Host memory imported from another library, and the device that works on it in place: the one that
 * the options ask for if it can, and otherwise {@code jvm}.
 */
public record HostMemory(Backend backend, Block block) {
  /**
   * Adds the default device to options that name none, so that the import is copied there if it
   * cannot be shared. That is left out where the caller forbids a copy, or the device cannot hold
   * one.
   */
  public static void chooseDevice(DType dtype, long elements, Options options) {
    if (!options.has(Options.Key.DEVICE)
        && options.copy(Copy.IF_NEEDED) != Copy.NEVER
        && options.deviceOrDefault(dtype).resolve() instanceof OpenClBackend device
        && device.canHold(dtype, elements)) {
      options.add(device);
    }
  }

  public static HostMemory at(long address, long bytes, DType dtype, Options options) {
    if (options.deviceOrDefault(dtype).resolve() instanceof OpenClBackend device) {
      Block block = device.tryImportHost(address, bytes, dtype);
      if (block != null) {
        return new HostMemory(device, block);
      }
    }
    return new HostMemory(JvmBackend.INSTANCE, HostBlock.imported(address, bytes));
  }

  /** The device that {@link #at} would choose, as far as that can be told without any memory. */
  public static Backend deviceFor(DType dtype, Options options) {
    return options.deviceOrDefault(dtype).resolve() instanceof OpenClBackend device
            && device.sharesHost(dtype)
        ? device
        : JvmBackend.INSTANCE;
  }
}
