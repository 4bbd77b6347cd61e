package org.ndcl.internal.opencl;

import java.lang.ref.Reference;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_program;
import org.ndcl.internal.backend.Block;
import org.ndcl.internal.backend.ByteRange;
import org.ndcl.internal.backend.Cleanup;

/**
 * The compiled kernels of one source. The arguments of each are one struct of {@code long}s, and
 * then buffers.
 */
final class Kernel {
  private final CommandQueue queue;
  private final cl_program program;

  /** Touched only while the queue is held. */
  private final Map<String, cl_kernel> handles = new HashMap<>();

  private Kernel(CommandQueue queue, cl_program program) {
    this.queue = queue;
    this.program = program;
  }

  static Kernel build(CommandQueue queue, KernelSource source, String options) {
    String[] text = {source.text()};
    cl_program program =
        Driver.create(
            "clCreateProgramWithSource",
            status -> CL.clCreateProgramWithSource(queue.context(), 1, text, null, status));
    Kernel kernel = new Kernel(queue, program);
    Map<String, cl_kernel> made = kernel.handles;
    // A thread may still be about to launch a kernel that the cache has dropped.
    Cleanup.whenUnreachable(kernel, () -> queue.runExclusively(() -> release(program, made)));
    try {
      int built =
          Driver.status(
              () ->
                  CL.clBuildProgram(
                      program, 1, new cl_device_id[] {queue.device()}, options, null, null));
      if (built != CL.CL_SUCCESS) {
        throw Driver.failure("clBuildProgram", built, ":\n" + buildLog(queue, program));
      }
      return kernel;
    } finally {
      Reference.reachabilityFence(kernel);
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
    cl_kernel handle = handles.computeIfAbsent(launch.kernel(), this::create);
    long[] geometry = launch.geometry().toArray();
    setArgument(handle, 0, (long) Sizeof.cl_long * geometry.length, Pointer.to(geometry));
    for (int i = 0; i < blocks.size(); i++) {
      DeviceBlock block = (DeviceBlock) blocks.get(i);
      block.beforeUse();
      setArgument(handle, i + 1, Sizeof.cl_mem, Pointer.to(block.buffer()));
    }
    long number = queue.launch(handle, launch.groups(), launch.groupSize());
    for (Block block : blocks) {
      ((DeviceBlock) block).usedBy(number);
    }
    queue.flush();
    ((DeviceBlock) blocks.get(0)).afterWrite(written);
  }

  private cl_kernel create(String name) {
    return Driver.create("clCreateKernel", status -> CL.clCreateKernel(program, name, status));
  }

  private static void setArgument(cl_kernel handle, int index, long size, Pointer value) {
    Driver.call("clSetKernelArg", () -> CL.clSetKernelArg(handle, index, size, value));
  }

  private static void release(cl_program program, Map<String, cl_kernel> handles) {
    for (cl_kernel handle : handles.values()) {
      Driver.status(() -> CL.clReleaseKernel(handle));
    }
    Driver.status(() -> CL.clReleaseProgram(program));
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
