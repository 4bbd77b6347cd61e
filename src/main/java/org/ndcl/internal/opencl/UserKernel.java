package org.ndcl.internal.opencl;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.opencl.runtime.DeviceBlock;
import org.ndcl.internal.opencl.runtime.Kernel;
import org.ndcl.internal.opencl.runtime.Signature;
import org.ndcl.internal.opencl.source.KernelSource;

/** A user's kernel, compiled unchanged for each device that runs it. */
public final class UserKernel {
  private final UserSource source;
  private final KernelSource program;

  public UserKernel(UserSource source) {
    this.source = source;
    // The kernels of one source share a build, so the program gets a neutral name.
    this.program = KernelSource.custom("CustomKernel", source.numbered());
  }

  public UserSource source() {
    return source;
  }

  /** Builds the kernel if this is its first use on the device. */
  public Signature signature(OpenClBackend device) {
    return device.launcher().build(program).signature(source.name());
  }

  /**
   * Queues the kernel. The arguments must match its signature. Each is a scalar, a contiguous
   * operand at the start of its block, or null for an empty array.
   */
  public void launch(
      OpenClBackend device, List<@Nullable Object> arguments, Shape global, @Nullable Shape local) {
    Kernel kernel = device.launcher().build(program);
    List<Signature.Parameter> parameters = kernel.signature(source.name()).parameters();
    for (int i = 0; i < arguments.size(); i++) {
      // A driver loads vectors with instructions that fault on an unaligned address.
      if (arguments.get(i) instanceof Operand array
          && parameters.get(i).lanes() > Kind.parts(array.type())
          && !((DeviceBlock) array.block()).isAligned()) {
        throw new IllegalArgumentException(
            source.name()
                + ": borrowed memory is not aligned for "
                + parameters.get(i).declaration()
                + "; pass a copy()");
      }
    }
    kernel.launch(
        device.commandQueue(),
        source.name(),
        arguments,
        global.toArray(),
        local == null ? null : local.toArray());
  }
}
