package org.ndcl.internal.opencl.runtime;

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

/** Builds programs for one device, by the quickest way that its driver offers. */
final class ProgramBuilds {
  private final Supplier<CommandQueue> queue;
  private final String options;
  private final boolean isPocl;
  private final @Nullable BinaryCache binaries;

  ProgramBuilds(Supplier<CommandQueue> queue, DeviceInfo info, @Nullable BinaryCache binaries) {
    this.queue = queue;
    this.options = info.buildOptions();
    this.binaries = binaries;
    this.isPocl = info.isCpuOf(DeviceInfo.POCL);
  }

  /** Builds a program, which the caller must release. */
  cl_program build(KernelSource source) {
    if (source.isCustom()) {
      try {
        return fromSource(source.text(false, false), options + " -cl-kernel-arg-info");
      } catch (Refusal e) {
        throw new IllegalArgumentException(
            source.name() + ": the source does not compile:\n" + e.log);
      }
    }
    if (!isPocl) {
      return buildOwn(source, false);
    }

    try {
      return buildOwn(source, true);
    } catch (Refusal e) {
      // Falls back on PoCL's own header. Skipping it relies on PoCL's internals, which may change
      // with its version.
      return buildOwn(source, false);
    }
  }

  private cl_program buildOwn(KernelSource source, boolean withoutHeader) {
    String text = source.text(withoutHeader, isPocl);
    String flags = withoutHeader ? options + " " + Builtins.SKIP_HEADER : options;
    return binaries == null ? fromSource(text, flags) : throughCache(binaries, text, flags);
  }

  private cl_program throughCache(BinaryCache cache, String text, String flags) {
    String key = flags + "\n" + text;
    byte[] kept = cache.load(key);
    if (kept != null) {
      try {
        return fromBinary(kept, flags);
      } catch (Refusal e) {
        // The driver changed without a new version number, so the binary is rebuilt.
      }
    }
    cl_program program = fromSource(text, flags);
    orRelease(program, () -> cache.store(key, binaryOf(program)));
    return program;
  }

  private cl_program fromSource(String text, String flags) {
    cl_program program =
        Driver.create(
            "clCreateProgramWithSource",
            status ->
                CL.clCreateProgramWithSource(
                    queue.get().context(), 1, new String[] {text}, null, status));
    orRelease(program, () -> compile(program, flags));
    return program;
  }

  private cl_program fromBinary(byte[] binary, String flags) {
    String call = "clCreateProgramWithBinary";
    cl_program[] made = new cl_program[1];
    int created =
        Driver.status(
            call,
            () -> {
              int[] status = new int[1];
              long[] lengths = {binary.length};
              made[0] =
                  CL.clCreateProgramWithBinary(
                      queue.get().context(),
                      1,
                      devices(),
                      lengths,
                      new byte[][] {binary},
                      null,
                      status);
              return status[0];
            });
    if (created != CL.CL_SUCCESS) {
      throw failure(call, created, "");
    }
    orRelease(made[0], () -> compile(made[0], flags));
    return made[0];
  }

  private void compile(cl_program program, String flags) {
    cl_device_id[] devices = devices();
    Supplier<Integer> build =
        () ->
            Driver.status(
                "clBuildProgram", () -> CL.clBuildProgram(program, 1, devices, flags, null, null));
    // PoCL's build is guarded in case installLlvmHandlers had no effect. The guard's lock delays
    // nothing, since PoCL builds one program at a time.
    int built = isPocl ? SignalGuard.keepingHandlers(build) : build.get();
    if (built != CL.CL_SUCCESS) {
      throw failure("clBuildProgram", built, buildLog(program));
    }
  }

  private static byte[] binaryOf(cl_program program) {
    long[] size = new long[1];
    ask(program, CL.CL_PROGRAM_BINARY_SIZES, Sizeof.size_t, Pointer.to(size));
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
                program, queue.get().device(), CL.CL_PROGRAM_BUILD_LOG, size, value, needed));
  }

  private void orRelease(cl_program program, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      queue.get().dispose("clReleaseProgram", () -> CL.clReleaseProgram(program));
      throw e;
    }
  }

  private cl_device_id[] devices() {
    return new cl_device_id[] {queue.get().device()};
  }

  private static DeviceException failure(String call, int status, String log) {
    DeviceException failure = Driver.failure(call, status, ":\n" + log);
    return status == CL.CL_BUILD_PROGRAM_FAILURE || status == CL.CL_INVALID_BINARY
        ? new Refusal(String.valueOf(failure.getMessage()), log)
        : failure;
  }

  /** The driver rejected the program's source or binary, as opposed to failing itself. */
  private static final class Refusal extends DeviceException {
    private static final long serialVersionUID = 1;
    final String log;

    Refusal(String message, String log) {
      super(message);
      this.log = log;
    }
  }
}
