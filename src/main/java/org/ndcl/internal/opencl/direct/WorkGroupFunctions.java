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

  private static final int MADV_POPULATE_READ = 22;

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
    long function = call("dlsym", handle, "_pocl_kernel_" + kernel + "_workgroup");
    mapPages(function, library.length());
    return function;
  }

  /**
   * Maps all pages of the library that holds a function. A comparison loads its constants under a
   * mask, and while that is all false it never faults their page in. Each such load then takes the
   * processor's slow path, and the kernel ten times as long. It is only advice, so it may fail.
   */
  private static void mapPages(long function, long bytes) {
    // A Dl_info, whose second field is the library's address.
    long[] info = new long[4];
    call("dladdr", function, info);
    if (info[1] != 0) {
      call("madvise", info[1], bytes, MADV_POPULATE_READ);
    }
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
