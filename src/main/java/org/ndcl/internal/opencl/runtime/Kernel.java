package org.ndcl.internal.opencl.runtime;

import java.io.File;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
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
import org.ndcl.internal.opencl.direct.WorkGroupFunctions;

/**
 * A built OpenCL program and its kernels. Each of ndcl's own kernels takes one struct of {@code
 * long}s, followed by buffers.
 */
public final class Kernel {
  /** The first field of a launch that does nothing, as {@code RETURN_IF_IDLE} expects it. */
  private static final long IDLE = Long.MIN_VALUE;

  /** Tests lower this, as a driver does for a kernel with many registers. */
  static long largestGroup = Long.MAX_VALUE;

  private final Context context;
  private final cl_program program;
  private final @Nullable PoclFiles files;

  // The context's lock guards both maps.
  private final Map<String, cl_kernel> handles = new HashMap<>();
  private final Map<String, Signature> signatures = new HashMap<>();

  private final Map<String, Needs> needs = new ConcurrentHashMap<>();

  /** What the driver says about one built kernel. */
  private record Needs(long largestGroup, long localBytes) {}

  /** Null unless the kernels may be called directly. */
  private final @Nullable WorkGroupFunctions functions;

  /** Each variant that {@link #makeReady} has launched. */
  private final List<Ready> ready = new CopyOnWriteArrayList<>();

  /** A variant, and the address of its work-group function, or 0 if it has to be queued. */
  private record Ready(Launch launch, long function) {}

  private Kernel(Context context, ProgramBuilds.Built built, boolean isCalledDirectly) {
    this.context = context;
    this.program = built.program();
    this.files = built.files();
    this.functions = isCalledDirectly ? new WorkGroupFunctions() : null;
  }

  /** Takes ownership of a built program. */
  static Kernel of(Context context, ProgramBuilds.Built built, boolean isCalledDirectly) {
    Kernel kernel = new Kernel(context, built, isCalledDirectly);
    Map<String, cl_kernel> made = kernel.handles;
    WorkGroupFunctions found = kernel.functions;
    // Eviction from the cache does not release it, since a thread may still be about to launch it.
    Cleanup.whenUnreachable(kernel, () -> release(context, built, made, found));
    return kernel;
  }

  boolean isReadyFor(Launch launch) {
    return readyFor(launch) != null;
  }

  /** The work-group function of a launch that is ready, or 0 if the launch has to be queued. */
  long functionFor(Launch launch, List<Block> blocks) {
    Ready variant = readyFor(launch);
    return variant != null && DirectCalls.accepts(launch, blocks) ? variant.function : 0;
  }

  /** Runs a launch that is ready to its end, unless it has to be queued. */
  boolean tryCall(DirectCalls calls, Launch launch, List<Block> blocks) {
    long function = functionFor(launch, blocks);
    if (function == 0) {
      return false;
    }
    try {
      calls.run(this, function, launch, blocks);
      return true;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private @Nullable Ready readyFor(Launch launch) {
    for (int i = 0; i < ready.size(); i++) {
      if (ready.get(i).launch.isSameVariant(launch)) {
        return ready.get(i);
      }
    }
    return null;
  }

  /**
   * Makes an idle launch of the same variant, and waits for it, since PoCL does half of its
   * compiling at a first launch. The kernel must start with {@code RETURN_IF_IDLE}.
   */
  void makeReady(Launch launch) {
    if (isReadyFor(launch)) {
      return;
    }
    try {
      ExitGuard.aroundLaunch(() -> launchIdle(launch));
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private void launchIdle(Launch launch) {
    prepare(launch);
    cl_kernel handle = create(launch.kernel());
    long function;
    try {
      long[] geometry = launch.geometry().toArray();
      geometry[0] = IDLE;
      setArgument(handle, 0, (long) Sizeof.cl_long * geometry.length, Pointer.to(geometry));
      for (int i = argumentCount(handle) - 1; i > 0; i--) {
        setArgument(handle, i, Sizeof.cl_mem, null);
      }
      context.runAside(handle, launch.globalSize(), launch.localSize());
      function = findFunction(handle, launch);
    } finally {
      context.dispose("clReleaseKernel", () -> CL.clReleaseKernel(handle));
    }
    if (files != null) {
      files.noteLaunch(launch.kernel(), launch.globalSize(), launch.localSize());
      files.save();
    }
    ready.add(new Ready(launch, function));
  }

  /** PoCL passes local memory in further arguments, which a direct call would leave out. */
  private long findFunction(cl_kernel handle, Launch launch) {
    File library = files == null ? null : files.libraryOf(launch);
    if (functions == null || library == null) {
      return 0;
    }
    return ask(handle, CL.CL_KERNEL_LOCAL_MEM_SIZE) == 0
        ? functions.find(library, launch.kernel())
        : 0;
  }

  /** Throws {@link GpuLimits.Exceeded} unless the device can run the launch's work-groups. */
  void requireFit(Launch launch) {
    Needs known = needs.get(launch.kernel());
    if (known == null) {
      try {
        known =
            context.exclusively(
                () -> needsOf(handles.computeIfAbsent(launch.kernel(), this::create)));
      } finally {
        Reference.reachabilityFence(this);
      }
      needs.put(launch.kernel(), known);
    }
    long largest = Math.min(known.largestGroup, largestGroup);
    boolean lacksLocalMemory = known.localBytes > context.info().localMemory();
    if (launch.groupSize() > largest || lacksLocalMemory) {
      throw new GpuLimits.Exceeded(launch, largest, lacksLocalMemory);
    }
  }

  private Needs needsOf(cl_kernel handle) {
    return new Needs(
        ask(handle, CL.CL_KERNEL_WORK_GROUP_SIZE), ask(handle, CL.CL_KERNEL_LOCAL_MEM_SIZE));
  }

  private long ask(cl_kernel handle, int property) {
    long[] value = new long[1];
    Driver.call(
        "clGetKernelWorkGroupInfo",
        () ->
            CL.clGetKernelWorkGroupInfo(
                handle, context.device(), property, Sizeof.cl_ulong, Pointer.to(value), null));
    return value[0];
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
   * Queues the kernel, in parts of so many work-groups. {@code written} is the range that it writes
   * in the first block. Any other block that it writes must not be open for the host.
   */
  void launch(
      CommandQueue queue,
      Launch launch,
      long groupsPerPart,
      List<Block> blocks,
      ByteRange written) {
    Parts parts = new Parts(launch, groupsPerPart);
    try {
      guarded(
          () -> {
            prepare(launch);
            queue.awaitRoom();
            for (Block block : blocks) {
              ((DeviceBlock) block).awaitOtherQueues(queue);
            }
            context.runExclusively(() -> enqueue(queue, parts, blocks, written));
          });
    } catch (DeviceException e) {
      CommandQueue.Ticket last = parts.last;
      if (last == null || parts.areQueued() || written.end() <= written.start()) {
        throw e;
      }
      // The output is half written, as after a kernel that fails as it runs.
      queue.markLost(last.number(), CL.CL_INVALID_OPERATION);
      throw withoutRetry(e);
    }
  }

  /** How much of a launch has been queued. After lack of memory it goes on from there. */
  private static final class Parts {
    final Launch launch;
    final long groupsEach;
    long groupsQueued;
    CommandQueue.@Nullable Ticket last;

    Parts(Launch launch, long groupsEach) {
      this.launch = launch;
      this.groupsEach = groupsEach;
    }

    boolean areQueued() {
      return groupsQueued == launch.groups();
    }
  }

  /** A driver may allocate a buffer only at its first launch, so that too can need room. */
  private void guarded(Runnable launch) {
    try {
      context.withRoom(() -> ExitGuard.aroundLaunch(launch));
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private void enqueue(CommandQueue queue, Parts parts, List<Block> blocks, ByteRange written) {
    Launch launch = parts.launch;
    cl_kernel handle = handles.computeIfAbsent(launch.kernel(), this::create);
    long[] geometry = launch.geometry().toArray();
    setArgument(handle, 0, (long) Sizeof.cl_long * geometry.length, Pointer.to(geometry));
    for (int i = 0; i < blocks.size(); i++) {
      DeviceBlock block = (DeviceBlock) blocks.get(i);
      block.beforeUse(queue);
      setArgument(handle, i + 1, Sizeof.cl_mem, Pointer.to(block.buffer()));
    }
    try {
      while (!parts.areQueued()) {
        CommandQueue.Ticket ticket = submitNext(queue, handle, parts);
        parts.last = ticket;
        for (Block block : blocks) {
          ((DeviceBlock) block).usedBy(ticket);
        }
      }
    } finally {
      // Also after some of the parts, or the next attempt would put a mapping's old values back.
      if (parts.last != null) {
        afterWrite((DeviceBlock) blocks.get(0), written);
      }
    }
  }

  /**
   * The offsets of the two spare dimensions count the work-groups before and after a part, from
   * which {@code access.cl} gives each work-item its place in the whole launch.
   */
  private CommandQueue.Ticket submitNext(CommandQueue queue, cl_kernel handle, Parts parts) {
    Launch launch = parts.launch;
    long groups = Math.min(parts.groupsEach, launch.groups() - parts.groupsQueued);
    CommandQueue.Ticket ticket;
    if (groups == launch.groups()) {
      ticket =
          submit(queue, launch.kernel(), handle, null, launch.globalSize(), launch.localSize());
    } else {
      long[] offsets = {0, parts.groupsQueued, launch.groups() - parts.groupsQueued - groups};
      long[] global = {groups * launch.groupSize(), 1, 1};
      long[] local = {launch.groupSize(), 1, 1};
      ticket = submit(queue, launch.kernel(), handle, offsets, global, local);
    }
    parts.groupsQueued += groups;
    return ticket;
  }

  private static void afterWrite(DeviceBlock block, ByteRange written) {
    try {
      block.afterWrite(written);
    } catch (DeviceException e) {
      throw withoutRetry(e);
    }
  }

  /** A failure after a kernel was queued. As lack of memory, it would have the kernel run again. */
  private static DeviceException withoutRetry(DeviceException failure) {
    return new DeviceException(String.valueOf(failure.getMessage()), failure);
  }

  /** The signature of one kernel in a user's source. */
  public Signature signature(String name) {
    try {
      return context.exclusively(() -> signatures.computeIfAbsent(name, this::describe));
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
    return Signature.of(name, handles.computeIfAbsent(name, this::create), context.device());
  }

  /**
   * Queues a user's kernel. Each argument is a scalar, an operand that starts its block, or null
   * for a null pointer.
   */
  public void launch(
      CommandQueue queue,
      String name,
      List<@Nullable Object> arguments,
      long[] global,
      long @Nullable [] local) {
    List<Signature.Parameter> parameters = signature(name).parameters();
    guarded(
        () -> {
          prepare(name, global, local);
          queue.awaitRoom();
          for (Object argument : arguments) {
            if (argument instanceof Operand array) {
              ((DeviceBlock) array.block()).awaitOtherQueues(queue);
            }
          }
          context.runExclusively(
              () -> {
                cl_kernel handle = handles.computeIfAbsent(name, this::create);
                for (int i = 0; i < arguments.size(); i++) {
                  bind(queue, handle, i, arguments.get(i));
                }
                CommandQueue.Ticket ticket = submit(queue, name, handle, null, global, local);
                for (Object argument : arguments) {
                  if (argument instanceof Operand array) {
                    ((DeviceBlock) array.block()).usedBy(ticket);
                  }
                }

                for (int i = 0; i < arguments.size(); i++) {
                  if (arguments.get(i) instanceof Operand array && parameters.get(i).isWritten()) {
                    afterWrite((DeviceBlock) array.block(), array.span());
                  }
                }
              });
        });
  }

  private CommandQueue.Ticket submit(
      CommandQueue queue,
      String name,
      cl_kernel handle,
      long @Nullable [] offsets,
      long[] global,
      long @Nullable [] local) {
    CommandQueue.Ticket ticket = queue.launch(handle, offsets, global, local);
    if (files != null && files.noteLaunch(name, global, local)) {
      queue.afterLaunches(files::save);
    }
    return ticket;
  }

  private static void bind(
      CommandQueue queue, cl_kernel handle, int index, @Nullable Object argument) {
    if (argument instanceof Scalar scalar) {
      ByteBuffer bytes = ByteBuffer.allocate(scalar.type().itemSize());
      scalar.write(bytes.order(ByteOrder.nativeOrder()));
      setArgument(handle, index, bytes.capacity(), Pointer.to(bytes.array()));
    } else if (argument instanceof Operand array) {
      DeviceBlock block = (DeviceBlock) array.block();
      block.beforeUse(queue);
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
      Context context,
      ProgramBuilds.Built built,
      Map<String, cl_kernel> handles,
      @Nullable WorkGroupFunctions functions) {
    if (functions != null) {
      functions.close();
    }
    for (cl_kernel handle : context.exclusively(() -> List.copyOf(handles.values()))) {
      context.dispose("clReleaseKernel", () -> CL.clReleaseKernel(handle));
    }
    context.dispose("clReleaseProgram", () -> CL.clReleaseProgram(built.program()));
    PoclFiles files = built.files();
    if (files != null) {
      List<CommandQueue> queues = context.queues();
      AtomicInteger left = new AtomicInteger(queues.size());
      for (CommandQueue queue : queues) {
        queue.afterLaunches(
            () -> {
              if (left.decrementAndGet() == 0) {
                files.release();
              }
            });
      }
      if (queues.isEmpty()) {
        files.release();
      }
    }
  }
}
