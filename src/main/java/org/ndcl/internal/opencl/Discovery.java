package org.ndcl.internal.opencl;

import java.io.File;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceException;
import org.ndcl.core.DeviceType;
import org.ndcl.internal.memory.MemoryPool;
import org.ndcl.internal.opencl.runtime.CommandQueue;
import org.ndcl.internal.opencl.runtime.DeviceInfo;
import org.ndcl.internal.opencl.runtime.Driver;
import org.ndcl.internal.opencl.runtime.PoclFolder;
import org.ndcl.internal.opencl.runtime.SignalGuard;
import org.ndcl.internal.util.Jna;

/** Finds the devices of every OpenCL platform, once. Having no driver is no error. */
public final class Discovery {
  private static final String UNIQUE_LIBRARY_NAMES = "uniqueLibraryNames";

  /** The header's {@code CL_DEVICE_TYPE_ALL}. JOCL's has all 64 bits set, which rusticl refuses. */
  private static final long ALL_TYPES = 0xFFFF_FFFFL;

  private static volatile @Nullable List<OpenClBackend> devices;

  private static final List<String> TROUBLES = new CopyOnWriteArrayList<>();

  private record Found(cl_platform_id platform, DeviceInfo info) {}

  private Discovery() {}

  /** The reasons why devices were not found, each as a clause for an error message. */
  public static List<String> troubles() {
    return List.copyOf(TROUBLES);
  }

  /** In the order of the drivers, but with the discrete GPUs before the integrated ones. */
  public static List<OpenClBackend> devices() {
    List<OpenClBackend> known = devices;
    return known != null ? known : discover();
  }

  public static boolean hasLoaded() {
    return devices != null;
  }

  /** False if the machine's files show, with no driver loaded, that it has drivers but no GPU. */
  public static boolean mayFindGpu() {
    return !DriverFiles.areForCpusOnly();
  }

  /** The start of the ids of devices like this one, such as {@code opencl:gpu}. */
  static String idPrefix(DeviceInfo info) {
    return "opencl:" + info.type().name().toLowerCase(Locale.ROOT);
  }

  private static synchronized List<OpenClBackend> discover() {
    List<OpenClBackend> known = devices;
    if (known == null) {
      known = load();
      devices = known;
    }
    return known;
  }

  private static List<OpenClBackend> load() {
    MemoryPool.prepare();
    // No driver may load without JNA, which protects the JVM's signal handlers from it.
    String withoutJna = Jna.trouble();
    if (withoutJna != null) {
      TROUBLES.add(withoutJna);
      return List.of();
    }
    // Makes JOCL unpack its native library under a unique name, so that two class loaders can each
    // load it.
    System.getProperties().putIfAbsent(UNIQUE_LIBRARY_NAMES, "true");
    try {
      return List.copyOf(SignalGuard.around(() -> PoclFolder.aroundLoading(Discovery::enumerate)));
    } catch (LinkageError e) {
      TROUBLES.add(
          "the OpenCL loader did not load ("
              + String.valueOf(e).lines().findFirst().orElse("")
              + ")");
      return List.of();
    }
  }

  private static List<OpenClBackend> enumerate() {
    List<File> registered = DriverFiles.all();
    for (File file : registered) {
      if (DriverFiles.crashesLoader(file)) {
        TROUBLES.add(file + " is damaged and would crash the OpenCL loader, until it is removed");
        return List.of();
      }
    }
    cl_platform_id[] platforms = platforms();
    // The loader silently skips a driver that fails to load.
    if (platforms.length < registered.size()) {
      TROUBLES.add(
          "only "
              + platforms.length
              + " of the OpenCL drivers registered in "
              + registered
              + " loaded");
    } else if (platforms.length == 0) {
      TROUBLES.add("no OpenCL driver is installed");
    }
    List<Found> found = new ArrayList<>();
    for (cl_platform_id platform : platforms) {
      addDevices(platform, found);
    }
    List<OpenClBackend> backends = new ArrayList<>();
    for (Found device : ranked(found)) {
      DeviceInfo info = device.info;
      long number = backends.stream().filter(other -> other.type() == info.type()).count();
      String id = idPrefix(info) + ":" + number;
      backends.add(new OpenClBackend(id, info, CommandQueue.maker(device.platform, info)));
    }
    SignalGuard.installLlvmHandlers();
    return backends;
  }

  /**
   * Only GPUs change places. Discrete ones keep their driver's order, since a cluster's manager
   * hands them out by number.
   */
  private static List<Found> ranked(List<Found> found) {
    List<Found> gpus = new ArrayList<>();
    int discrete = 0;
    for (Found device : found) {
      if (device.info.type() == DeviceType.GPU) {
        gpus.add(device.info.isIntegrated() ? gpus.size() : discrete++, device);
      }
    }
    Iterator<Found> best = gpus.iterator();
    List<Found> ranked = new ArrayList<>();
    for (Found device : found) {
      ranked.add(device.info.type() == DeviceType.GPU ? best.next() : device);
    }
    return ranked;
  }

  private static void addDevices(cl_platform_id platform, List<Found> found) {
    String driver = "an OpenCL driver";
    try {
      String name = DeviceInfo.nameOf(platform);
      driver = "the OpenCL driver \"" + name + "\"";
      cl_device_id[] offered = devicesOf(platform);
      PoclFolder folder = PoclFolder.of(name);
      if (offered.length == 0 && folder != null) {
        // PoCL offers no device if it cannot write its folder, in which case this throws the
        // reason.
        folder.prepare(PoclFolder.USUAL_BYTES);
      }
      for (cl_device_id device : offered) {
        String obstacle = DeviceInfo.obstacleOf(device);
        if (obstacle == null) {
          found.add(new Found(platform, DeviceInfo.of(device)));
        } else {
          TROUBLES.add(obstacle);
        }
      }
    } catch (DeviceException e) {
      TROUBLES.add(driver + " failed (" + e.getMessage() + ")");
    }
  }

  private static cl_platform_id[] platforms() {
    int[] count = new int[1];
    if (Driver.status("clGetPlatformIDs", () -> CL.clGetPlatformIDs(0, null, count))
            != CL.CL_SUCCESS
        || count[0] == 0) {
      return new cl_platform_id[0];
    }
    cl_platform_id[] platforms = new cl_platform_id[count[0]];
    Driver.call("clGetPlatformIDs", () -> CL.clGetPlatformIDs(platforms.length, platforms, null));
    return platforms;
  }

  private static cl_device_id[] devicesOf(cl_platform_id platform) {
    int[] count = new int[1];
    int status =
        Driver.status(
            "clGetDeviceIDs", () -> CL.clGetDeviceIDs(platform, ALL_TYPES, 0, null, count));
    // A driver without its hardware is no fault.
    if (status != CL.CL_SUCCESS && status != CL.CL_DEVICE_NOT_FOUND) {
      throw new DeviceException("clGetDeviceIDs failed with " + CL.stringFor_errorCode(status));
    }
    if (count[0] == 0) {
      return new cl_device_id[0];
    }
    cl_device_id[] found = new cl_device_id[count[0]];
    Driver.call(
        "clGetDeviceIDs", () -> CL.clGetDeviceIDs(platform, ALL_TYPES, found.length, found, null));
    return found;
  }
}
