package org.ndcl.internal.opencl.runtime;

import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_device_id;
import org.jocl.cl_program;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
import org.ndcl.internal.opencl.source.Builtins;
import org.ndcl.internal.opencl.source.KernelSource;
import org.ndcl.internal.util.Threads;

/** Builds programs for one device, by the quickest way that its driver offers. */
final class ProgramBuilds {
  /** A built program, which the caller must release, and the files that PoCL keeps for it. */
  record Built(cl_program program, @Nullable PoclFiles files) {}

  /** What Clang expects to have. */
  private static final long COMPILER_STACK_BYTES = 8 << 20;

  private final Supplier<CommandQueue> queue;
  private final String options;
  private final String preamble;
  private final boolean isPocl;
  private final @Nullable BinaryCache binaries;
  private final @Nullable PoclFolder poclFolder;

  ProgramBuilds(Supplier<CommandQueue> queue, DeviceInfo info, @Nullable BinaryCache binaries) {
    this.queue = queue;
    this.options = info.buildOptions();
    this.preamble = Settings.usesCpuKernels(info.type()) ? "" : "#define SPLIT_LAUNCHES\n";
    this.binaries = binaries;
    this.isPocl = info.isCpuOf(DeviceInfo.POCL);
    this.poclFolder = PoclFolder.of(info.platform());
  }

  Built build(KernelSource source) {
    if (source.isCustom()) {
      try {
        return build(source.text(false), options + " -cl-kernel-arg-info", true);
      } catch (Refusal e) {
        throw new IllegalArgumentException(
            source.name() + ": the source does not compile:\n" + e.log);
      }
    }
    if (isPocl) {
      try {
        return build(preamble + source.text(true), options + " " + Builtins.SKIP_HEADER, false);
      } catch (Refusal e) {
        // Falls back on PoCL's own header. Skipping it relies on PoCL's internals, which may change
        // with its version.
      }
    }
    return build(preamble + source.text(false), options, false);
  }

  /** Whether the disk cache has the form of ndcl's own source that {@link #build} tries first. */
  boolean isOnDisk(KernelSource source) {
    String flags = isPocl ? options + " " + Builtins.SKIP_HEADER : options;
    // Writing a run's first source takes tens of milliseconds.
    return binaries != null
        && !binaries.isEmpty()
        && binaries.contains(keyOf(preamble + source.text(isPocl), flags));
  }

  private static String keyOf(String text, String flags) {
    return flags + "\n" + text;
  }

  private Built build(String text, String flags, boolean isCustom) {
    String key = keyOf(text, flags);
    if (binaries != null && poclFolder != null) {
      PoclFiles files =
          new PoclFiles(poclFolder, binaries, key, flags.contains(Builtins.SKIP_HEADER));
      return new Built(fromSource(text, flags, files), files);
    }
    // A user's source may include files, which the key does not cover, and a program that is made
    // from a binary need not describe its kernels' parameters.
    return new Built(
        binaries == null || isCustom
            ? fromSource(text, flags, null)
            : throughCache(binaries, key, text, flags),
        null);
  }

  /** The cache only saves time, so a driver that fails to load or give a binary fails no build. */
  private cl_program throughCache(BinaryCache cache, String key, String text, String flags) {
    byte[] kept = cache.load(key);
    if (kept != null) {
      try {
        return fromBinary(kept, flags);
      } catch (DeviceException e) {
        // The driver may have changed without a new version number.
      }
    }
    cl_program program = fromSource(text, flags, null);
    try {
      cache.store(key, binaryOf(program));
    } catch (DeviceException e) {
      // The next run builds from source again.
    }
    return program;
  }

  private cl_program fromSource(String text, String flags, @Nullable PoclFiles files) {
    cl_program program =
        Driver.create(
            "clCreateProgramWithSource",
            status ->
                CL.clCreateProgramWithSource(
                    queue.get().context().handle(), 1, new String[] {text}, null, status));
    orRelease(program, () -> compile(program, flags, files));
    return program;
  }

  private cl_program fromBinary(byte[] binary, String flags) {
    long[] lengths = {binary.length};
    byte[][] contents = {binary};
    cl_program program =
        Driver.create(
            "clCreateProgramWithBinary",
            status ->
                CL.clCreateProgramWithBinary(
                    queue.get().context().handle(), 1, devices(), lengths, contents, null, status));
    orRelease(program, () -> compile(program, flags, null));
    return program;
  }

  private void compile(cl_program program, String flags, @Nullable PoclFiles files) {
    cl_device_id[] devices = devices();
    IntSupplier build =
        () ->
            Driver.status(
                "clBuildProgram",
                () ->
                    onLargeStack(() -> CL.clBuildProgram(program, 1, devices, flags, null, null)));
    // PoCL's build is guarded in case installLlvmHandlers had no effect. The guard's lock delays
    // nothing, since PoCL builds one program at a time.
    int status =
        files != null
            ? SignalGuard.keepingHandlers(() -> files.aroundBuild(build))
            : isPocl ? SignalGuard.keepingHandlers(build::getAsInt) : build.getAsInt();
    if (status != CL.CL_SUCCESS) {
      String log = buildLog(program);
      DeviceException failure = Driver.failure("clBuildProgram", status, ":\n" + log);
      throw status == CL.CL_BUILD_PROGRAM_FAILURE
          ? new Refusal(String.valueOf(failure.getMessage()), log)
          : failure;
    }
  }

  /**
   * Runs a compiler on a thread of its own. It recurses deeply, and would kill the process on a
   * stack that {@code -Xss} or the application has made small.
   */
  private static int onLargeStack(IntSupplier compiler) {
    int[] status = {CL.CL_OUT_OF_HOST_MEMORY};
    Threads.tryRunAndWait(
        "ndcl-compiler", () -> status[0] = compiler.getAsInt(), COMPILER_STACK_BYTES);
    return status[0];
  }

  private static byte[] binaryOf(cl_program program) {
    long[] size = new long[1];
    ask(program, CL.CL_PROGRAM_BINARY_SIZES, Sizeof.size_t, Pointer.to(size));
    if (size[0] == 0) {
      throw new DeviceException("the driver gives no binary");
    }
    byte[] binary = new byte[Math.toIntExact(size[0])];
    ask(program, CL.CL_PROGRAM_BINARIES, Sizeof.POINTER, Pointer.to(Pointer.to(binary)));
    return binary;
  }

  private static void ask(cl_program program, int property, long size, Pointer value) {
    Driver.call(
        "clGetProgramInfo", () -> CL.clGetProgramInfo(program, property, size, value, null));
  }

  private String buildLog(cl_program program) {
    return Driver.text(
        "clGetProgramBuildInfo",
        (size, value, needed) ->
            CL.clGetProgramBuildInfo(
                program,
                queue.get().context().device(),
                CL.CL_PROGRAM_BUILD_LOG,
                size,
                value,
                needed));
  }

  private void orRelease(cl_program program, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      queue.get().context().dispose("clReleaseProgram", () -> CL.clReleaseProgram(program));
      throw e;
    }
  }

  private cl_device_id[] devices() {
    return new cl_device_id[] {queue.get().context().device()};
  }

  /** The driver rejected the program's source, as opposed to failing itself. */
  static final class Refusal extends DeviceException {
    private static final long serialVersionUID = 1;
    final String log;

    Refusal(String message, String log) {
      super(message);
      this.log = log;
    }
  }
}
