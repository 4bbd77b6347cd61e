package org.ndcl.internal.opencl.runtime;

import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_kernel;
import org.jocl.cl_program;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
import org.ndcl.internal.backend.Operand;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.memory.Block;
import org.ndcl.internal.memory.ByteRange;
import org.ndcl.internal.memory.Cleanup;

/**
 * A built OpenCL program and its kernels. Each of ndcl's own kernels takes one struct of {@code
 * long}s, followed by buffers.
 */
public final class Kernel {
  /** The first field of a launch that does nothing, as {@code RETURN_IF_IDLE} expects it. */
  private static final long IDLE = Long.MIN_VALUE;

  private final CommandQueue queue;
  private final cl_program program;
  private final @Nullable PoclFiles files;

  // The queue's lock guards both maps.
  private final Map<String, cl_kernel> handles = new HashMap<>();
  private final Map<String, Signature> signatures = new HashMap<>();

  /** Each {@link Launch#variant} that {@link #makeReady} has launched. */
  private final Set<String> ready = ConcurrentHashMap.newKeySet();

  private Kernel(CommandQueue queue, ProgramBuilds.Built built) {
    this.queue = queue;
    this.program = built.program();
    this.files = built.files();
  }

  /** Takes ownership of a built program. */
  static Kernel of(CommandQueue queue, ProgramBuilds.Built built) {
    Kernel kernel = new Kernel(queue, built);
    Map<String, cl_kernel> made = kernel.handles;
    // Eviction from the cache does not release it, since a thread may still be about to launch it.
    Cleanup.whenUnreachable(kernel, () -> release(queue, built, made));
    return kernel;
  }

  boolean isReadyFor(List<Launch> launches) {
    for (Launch launch : launches) {
      if (!ready.contains(launch.variant())) {
        return false;
      }
    }
    return true;
  }

  /**
   * Makes an idle launch of the same variant, and waits for it, since PoCL does half of its
   * compiling at a first launch. The kernel must start with {@code RETURN_IF_IDLE}.
   */
  void makeReady(Launch launch) {
    if (ready.contains(launch.variant())) {
      return;
    }
    try {
      ExitGuard.aroundLaunch(() -> launchIdle(launch));
    } finally {
      Reference.reachabilityFence(this);
    }
    ready.add(launch.variant());
  }

  private void launchIdle(Launch launch) {
    prepare(launch);
    cl_kernel handle = create(launch.kernel());
    try {
      long[] geometry = launch.geometry().toArray();
      geometry[0] = IDLE;
      setArgument(handle, 0, (long) Sizeof.cl_long * geometry.length, Pointer.to(geometry));
      for (int i = argumentCount(handle) - 1; i > 0; i--) {
        setArgument(handle, i, Sizeof.cl_mem, null);
      }
      queue.runAside(handle, launch.globalSize(), launch.localSize());
    } finally {
      queue.dispose("clReleaseKernel", () -> CL.clReleaseKernel(handle));
    }
    if (files != null) {
      files.noteLaunch(launch.kernel(), launch.globalSize(), launch.localSize());
      files.save();
    }
  }

  private static int argumentCount(cl_kernel handle) {
    int[] count = new int[1];
    Driver.call(
        "clGetKernelInfo",
        () ->
            CL.clGetKernelInfo(
                handle, CL.CL_KERNEL_NUM_ARGS, Sizeof.cl_uint, Pointer.to(count), null));
    return count[0];
  }

  /** Throws {@link BuildException} if the driver must compile for this launch, and could not. */
  void prepare(Launch launch) {
    prepare(launch.kernel(), launch.globalSize(), launch.localSize());
  }

  private void prepare(String name, long[] global, long @Nullable [] local) {
    try {
      if (files != null) {
        files.prepareLaunch(name, global, local);
      }
    } catch (DeviceException e) {
      throw new BuildException(e);
    }
  }

  /**
   * Queues the kernel. {@code written} is the range that it writes in the first block. Any other
   * block that it writes must not be open for the host.
   */
  void launch(Launch launch, List<Block> blocks, ByteRange written) {
    try {
      prepare(launch);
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
    long number = submit(launch.kernel(), handle, launch.globalSize(), launch.localSize());
    for (Block block : blocks) {
      ((DeviceBlock) block).usedBy(number);
    }

    ((DeviceBlock) blocks.get(0)).afterWrite(written);
  }

  /** The signature of one kernel in a user's source. */
  public Signature signature(String name) {
    try {
      return queue.exclusively(() -> signatures.computeIfAbsent(name, this::describe));
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private Signature describe(String name) {
    String listed =
        Driver.text(
            "clGetProgramInfo",
            (size, value, needed) ->
                CL.clGetProgramInfo(program, CL.CL_PROGRAM_KERNEL_NAMES, size, value, needed));
    if (!List.of(listed.split(";")).contains(name)) {
      throw new IllegalArgumentException(
          name
              + ": the source has no kernel of that name; its kernels are ["
              + listed.replace(";", ", ")
              + "]");
    }
    return Signature.of(name, handles.computeIfAbsent(name, this::create), queue.device());
  }

  /**
   * Queues a user's kernel. Each argument is a scalar, an operand that starts its block, or null
   * for a null pointer.
   */
  public void launch(
      String name, List<@Nullable Object> arguments, long[] global, long @Nullable [] local) {
    List<Signature.Parameter> parameters = signature(name).parameters();
    try {
      prepare(name, global, local);
      queue.runExclusively(
          () -> {
            cl_kernel handle = handles.computeIfAbsent(name, this::create);
            for (int i = 0; i < arguments.size(); i++) {
              bind(handle, i, arguments.get(i));
            }
            long number = submit(name, handle, global, local);
            for (Object argument : arguments) {
              if (argument instanceof Operand array) {
                ((DeviceBlock) array.block()).usedBy(number);
              }
            }

            for (int i = 0; i < arguments.size(); i++) {
              if (arguments.get(i) instanceof Operand array && parameters.get(i).isWritten()) {
                ((DeviceBlock) array.block()).afterWrite(array.span());
              }
            }
          });
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private long submit(String name, cl_kernel handle, long[] global, long @Nullable [] local) {
    long number = queue.launch(handle, global, local);
    if (files != null && files.noteLaunch(name, global, local)) {
      queue.afterLaunches(files::save);
    }
    return number;
  }

  private static void bind(cl_kernel handle, int index, @Nullable Object argument) {
    if (argument instanceof Scalar scalar) {
      ByteBuffer bytes = ByteBuffer.allocate(scalar.type().itemSize());
      scalar.write(bytes.order(ByteOrder.nativeOrder()));
      setArgument(handle, index, bytes.capacity(), Pointer.to(bytes.array()));
    } else if (argument instanceof Operand array) {
      DeviceBlock block = (DeviceBlock) array.block();
      block.beforeUse();
      setArgument(handle, index, Sizeof.cl_mem, Pointer.to(block.buffer()));
    } else {
      setArgument(handle, index, Sizeof.cl_mem, null);
    }
  }

  private cl_kernel create(String name) {
    return Driver.create("clCreateKernel", status -> CL.clCreateKernel(program, name, status));
  }

  private static void setArgument(cl_kernel handle, int index, long size, @Nullable Pointer value) {
    Driver.call("clSetKernelArg", () -> CL.clSetKernelArg(handle, index, size, value));
  }

  private static void release(
      CommandQueue queue, ProgramBuilds.Built built, Map<String, cl_kernel> handles) {
    for (cl_kernel handle : queue.exclusively(() -> List.copyOf(handles.values()))) {
      queue.dispose("clReleaseKernel", () -> CL.clReleaseKernel(handle));
    }
    queue.dispose("clReleaseProgram", () -> CL.clReleaseProgram(built.program()));
    PoclFiles files = built.files();
    if (files != null) {
      queue.afterLaunches(files::release);
    }
  }
}
