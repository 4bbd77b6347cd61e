package org.ndcl.internal.opencl.direct;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.File;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The functions that run one work-group of a program's kernels. PoCL compiles each kernel to a
 * shared library that exports
 *
 * <pre>void _pocl_kernel_NAME_workgroup(void **arguments, void *context, long x, long y, long z)
 * </pre>
 *
 * <p>which its own threads call, and ndcl too. That is no public interface, so it is used only
 * where it has been tested.
 */
public final class WorkGroupFunctions {
  private static final List<String> TESTED_VERSIONS = List.of("3.1", "7.1");

  /** {@code RTLD_LAZY | RTLD_NOLOAD}: only PoCL reads the file, which may be gone by now. */
  private static final int IF_LOADED = 1 | 4;

  private final Queue<Long> libraries = new ConcurrentLinkedQueue<>();

  public static boolean areKnownFor(String poclVersion) {
    return Platform.isLinux()
        && Platform.ARCH.equals("x86-64")
        && isTested(poclVersion)
        && ThreadStack.isMeasurable();
  }

  /** A packager's suffix, as in {@code 3.1+debian}, is allowed, but not {@code 7.1-pre}. */
  public static boolean isTested(String version) {
    int suffix = version.indexOf('+');
    return TESTED_VERSIONS.contains(suffix < 0 ? version : version.substring(0, suffix));
  }

  /**
   * The address of a kernel's function, or 0 unless PoCL has loaded that library. It stays valid
   * until {@link #close}, even if PoCL unloads the library.
   */
  public long find(File library, String kernel) {
    long handle = call("dlopen", library.getPath(), IF_LOADED);
    if (handle == 0) {
      return 0;
    }
    libraries.add(handle);
    return call("dlsym", handle, "_pocl_kernel_" + kernel + "_workgroup");
  }

  public void close() {
    for (Long handle = libraries.poll(); handle != null; handle = libraries.poll()) {
      call("dlclose", handle);
    }
  }

  private static long call(String function, Object... arguments) {
    return NativeLibrary.getProcess().getFunction(function).invokeLong(arguments);
  }
}
