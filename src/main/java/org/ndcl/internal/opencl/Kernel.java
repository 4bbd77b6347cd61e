package org.ndcl.internal.opencl;

import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_program;
import org.ndcl.internal.backend.Block;
import org.ndcl.internal.backend.ByteRange;
import org.ndcl.internal.backend.Cleanup;

/** A compiled kernel. Its arguments are one struct of {@code long}s, then one buffer an operand. */
final class Kernel {
  private final CommandQueue queue;
  private final cl_kernel handle;

  private Kernel(CommandQueue queue, cl_kernel handle) {
    this.queue = queue;
    this.handle = handle;
  }

  static Kernel build(CommandQueue queue, KernelSource source, String options) {
    String[] text = {source.text()};
    cl_program program =
        Driver.create(
            "clCreateProgramWithSource",
            status -> CL.clCreateProgramWithSource(queue.context(), 1, text, null, status));
    try {
      int built =
          Driver.status(
              () ->
                  CL.clBuildProgram(
                      program, 1, new cl_device_id[] {queue.device()}, options, null, null));
      if (built != CL.CL_SUCCESS) {
        throw Driver.failure("clBuildProgram", built, ":\n" + buildLog(queue, program));
      }
      cl_kernel handle =
          Driver.create(
              "clCreateKernel", status -> CL.clCreateKernel(program, source.name(), status));
      Kernel kernel = new Kernel(queue, handle);
      // A thread may still be about to launch a kernel that the cache has dropped.
      Cleanup.whenUnreachable(
          kernel,
          () -> queue.runExclusively(() -> Driver.status(() -> CL.clReleaseKernel(handle))));
      return kernel;
    } finally {
      Driver.status(() -> CL.clReleaseProgram(program));
    }
  }

  /** Queues the kernel. Of the blocks that the host may have open, it writes only the first. */
  void launch(Launch launch, List<Block> blocks, ByteRange written) {
    try {
      queue.runExclusively(() -> enqueue(launch, blocks, written));
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private void enqueue(Launch launch, List<Block> blocks, ByteRange written) {
    long[] geometry = launch.geometry().toArray();
    setArgument(0, (long) Sizeof.cl_long * geometry.length, Pointer.to(geometry));
    for (int i = 0; i < blocks.size(); i++) {
      DeviceBlock block = (DeviceBlock) blocks.get(i);
      block.beforeUse();
      setArgument(i + 1, Sizeof.cl_mem, Pointer.to(block.buffer()));
    }
    long number = queue.launch(handle, launch.groups(), launch.groupSize());
    for (Block block : blocks) {
      ((DeviceBlock) block).usedBy(number);
    }
    queue.flush();
    ((DeviceBlock) blocks.get(0)).afterWrite(written);
  }

  private void setArgument(int index, long size, Pointer value) {
    Driver.call("clSetKernelArg", () -> CL.clSetKernelArg(handle, index, size, value));
  }

  private static String buildLog(CommandQueue queue, cl_program program) {
    long[] size = new long[1];
    int property = CL.CL_PROGRAM_BUILD_LOG;
    Driver.status(() -> CL.clGetProgramBuildInfo(program, queue.device(), property, 0, null, size));
    byte[] log = new byte[(int) size[0]];
    Driver.status(
        () ->
            CL.clGetProgramBuildInfo(
                program, queue.device(), property, log.length, Pointer.to(log), null));
    return new String(log, StandardCharsets.UTF_8).trim();
  }
}
