package org.ndcl.internal.opencl;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;

/** Finds the devices of every OpenCL platform, once. Having no driver is no error. */
public final class Discovery {
  private static final String UNIQUE_LIBRARY_NAMES = "uniqueLibraryNames";

  private static volatile @Nullable List<OpenClBackend> devices;

  private static volatile @Nullable String loadFailure;

  private Discovery() {}

  /** Why a native library did not load, if that is why there are no devices. */
  public static @Nullable String loadFailure() {
    return loadFailure;
  }

  public static List<OpenClBackend> devices() {
    List<OpenClBackend> known = devices;
    return known != null ? known : discover();
  }

  /** The start of the ids of devices like this one, such as {@code opencl:gpu}. */
  static String idPrefix(DeviceInfo info) {
    return "opencl:" + info.type().name().toLowerCase(Locale.ROOT);
  }

  private static synchronized List<OpenClBackend> discover() {
    List<OpenClBackend> known = devices;
    if (known == null) {
      // Without this, two class loaders fight over JOCL's native library.
      System.getProperties().putIfAbsent(UNIQUE_LIBRARY_NAMES, "true");
      try {
        known = List.copyOf(SignalGuard.around(Discovery::enumerate));
      } catch (LinkageError e) {
        log(Level.DEBUG, "OpenCL cannot be loaded", e);
        loadFailure = String.valueOf(e).lines().findFirst().orElse("");
        known = List.of();
      }
      devices = known;
    }
    return known;
  }

  private static List<OpenClBackend> enumerate() {
    List<OpenClBackend> found = new ArrayList<>();
    for (cl_platform_id platform : platforms()) {
      try {
        for (cl_device_id device : devicesOf(platform)) {
          if (DeviceInfo.isUsable(device)) {
            DeviceInfo info = DeviceInfo.of(device);
            long number = found.stream().filter(other -> other.type() == info.type()).count();
            String id = idPrefix(info) + ":" + number;
            found.add(new OpenClBackend(id, info, () -> CommandQueue.create(platform, device)));
          }
        }
      } catch (DeviceException e) {
        log(Level.WARNING, "An OpenCL platform is left out because its driver fails", e);
      }
    }
    return found;
  }

  private static cl_platform_id[] platforms() {
    int[] count = new int[1];
    if (Driver.status(() -> CL.clGetPlatformIDs(0, null, count)) != CL.CL_SUCCESS
        || count[0] == 0) {
      return new cl_platform_id[0];
    }
    cl_platform_id[] platforms = new cl_platform_id[count[0]];
    Driver.call("clGetPlatformIDs", () -> CL.clGetPlatformIDs(platforms.length, platforms, null));
    return platforms;
  }

  private static cl_device_id[] devicesOf(cl_platform_id platform) {
    int[] count = new int[1];
    if (Driver.status(() -> CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, 0, null, count))
            != CL.CL_SUCCESS
        || count[0] == 0) {
      return new cl_device_id[0];
    }
    cl_device_id[] found = new cl_device_id[count[0]];
    Driver.call(
        "clGetDeviceIDs",
        () -> CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, found.length, found, null));
    return found;
  }

  private static void log(Level level, String message, Throwable cause) {
    System.getLogger("org.ndcl").log(level, message, cause);
  }
}
