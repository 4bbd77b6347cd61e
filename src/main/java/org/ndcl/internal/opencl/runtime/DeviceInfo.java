package org.ndcl.internal.opencl.runtime;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DeviceType;
import org.ndcl.core.SvmSupport;

/** What the driver says about a device. Sizes are in bytes. */
public record DeviceInfo(
    cl_device_id handle,
    String name,
    String platform,
    String driverVersion,
    DeviceType type,
    boolean isIntegrated,
    SvmSupport svm,
    boolean hasDouble,
    boolean canRoundDivision,
    boolean hasSubnormals,
    long globalMemory,
    long largestAllocation,
    long localMemory,
    int computeUnits,
    long vectorBytes,
    long largestGroup) {

  public static final String POCL = "Portable Computing Language";

  private static final String INTEL = "Intel(R) OpenCL";
  private static final String RUSTICL = "rusticl";

  public static DeviceInfo of(cl_device_id device) {
    return new DeviceInfo(
        device,
        text(device, CL.CL_DEVICE_NAME),
        nameOf(platformOf(device)),
        text(device, CL.CL_DRIVER_VERSION),
        typeOf(number(device, CL.CL_DEVICE_TYPE)),
        sharesHostMemory(device),
        svmOf(device),
        text(device, CL.CL_DEVICE_EXTENSIONS).contains("cl_khr_fp64") && Settings.allowsDouble(),
        (number(device, CL.CL_DEVICE_SINGLE_FP_CONFIG) & CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
            != 0,
        (number(device, CL.CL_DEVICE_SINGLE_FP_CONFIG) & CL.CL_FP_DENORM) != 0,
        number(device, CL.CL_DEVICE_GLOBAL_MEM_SIZE),
        number(device, CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        number(device, CL.CL_DEVICE_LOCAL_MEM_SIZE),
        (int) number(device, CL.CL_DEVICE_MAX_COMPUTE_UNITS),
        number(device, CL.CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) * Float.BYTES,
        number(device, CL.CL_DEVICE_MAX_WORK_GROUP_SIZE));
  }

  /** The same device with smaller work-groups, and less local memory. */
  DeviceInfo within(GpuLimits limits) {
    return new DeviceInfo(
        handle,
        name,
        platform,
        driverVersion,
        type,
        isIntegrated,
        svm,
        hasDouble,
        canRoundDivision,
        hasSubnormals,
        globalMemory,
        largestAllocation,
        limits.localMemory(),
        computeUnits,
        vectorBytes,
        limits.groupSize());
  }

  /**
   * Whether memory is managed as on a GPU, where the host reaches it through transfers. Tests make
   * a CPU do so too.
   */
  public boolean hasOwnMemory() {
    return type != DeviceType.CPU || !Settings.allowsFineSvm();
  }

  boolean isSimulator() {
    return platform.equals("Oclgrind");
  }

  /** The number of bytes of which a sub-buffer's origin must be a multiple. */
  long subBufferAlignment() {
    return number(handle, CL.CL_DEVICE_MEM_BASE_ADDR_ALIGN) / Byte.SIZE;
  }

  public boolean isCpuOf(String platformName) {
    return type == DeviceType.CPU && platform.equals(platformName);
  }

  /**
   * Whether single precision rounds as in Java. Intel's CPU runtime offers no option for correct
   * division and square roots, but has them anyway.
   */
  public boolean roundsAsJava() {
    return hasSubnormals && (canRoundDivision || isCpuOf(INTEL));
  }

  /**
   * The compiler's options. Single-precision division and square roots round correctly only on
   * request. {@code lanes.cl} explains {@code RUSTICL}, and {@code access.cl} {@code INTEL_CPU}.
   */
  String buildOptions() {
    String options = canRoundDivision ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
    if (isCpuOf(INTEL)) {
      return options + " -DINTEL_CPU";
    }
    return platform.equals(RUSTICL) ? options + " -DRUSTICL" : options;
  }

  /**
   * Why ndcl cannot use the device, as a clause for a message, or null if it can. Kernels are built
   * at run time and index by {@code long}, and transfers copy bytes unchanged.
   */
  public static @Nullable String obstacleOf(cl_device_id device) {
    String version = text(device, CL.CL_DEVICE_VERSION);
    String obstacle = null;
    if (number(device, CL.CL_DEVICE_AVAILABLE) == 0) {
      obstacle = "is not available";
    } else if (version.startsWith("OpenCL 1.0") || version.startsWith("OpenCL 1.1")) {
      obstacle = "has only " + version + ", where 1.2 is needed";
    } else if (number(device, CL.CL_DEVICE_COMPILER_AVAILABLE) == 0) {
      obstacle = "has no compiler";
    } else if (number(device, CL.CL_DEVICE_ENDIAN_LITTLE) == 0) {
      obstacle = "is big-endian";
    } else if (text(device, CL.CL_DEVICE_PROFILE).equals("EMBEDDED_PROFILE")
        && !text(device, CL.CL_DEVICE_EXTENSIONS).contains("cles_khr_int64")) {
      obstacle = "has no 64-bit integers";
    }
    return obstacle == null
        ? null
        : "the device \"" + text(device, CL.CL_DEVICE_NAME) + "\" " + obstacle;
  }

  public static String nameOf(cl_platform_id platform) {
    return Driver.text(
        "clGetPlatformInfo",
        (size, value, needed) ->
            CL.clGetPlatformInfo(platform, CL.CL_PLATFORM_NAME, size, value, needed));
  }

  private static cl_platform_id platformOf(cl_device_id device) {
    cl_platform_id platform = new cl_platform_id();
    Driver.call(
        "clGetDeviceInfo",
        () ->
            CL.clGetDeviceInfo(
                device, CL.CL_DEVICE_PLATFORM, Sizeof.cl_platform_id, Pointer.to(platform), null));
    return platform;
  }

  /** A device that claims to be both, as the Oclgrind simulator does, counts as a GPU. */
  private static DeviceType typeOf(long bits) {
    if ((bits & CL.CL_DEVICE_TYPE_GPU) != 0) {
      return DeviceType.GPU;
    }
    return (bits & CL.CL_DEVICE_TYPE_CPU) != 0 ? DeviceType.CPU : DeviceType.ACCELERATOR;
  }

  /** The query is deprecated since OpenCL 2.0, so a driver may refuse it. */
  @SuppressWarnings("deprecation") // Nothing replaces it.
  private static boolean sharesHostMemory(cl_device_id device) {
    int[] flag = new int[1];
    Driver.status(
        "clGetDeviceInfo",
        () ->
            CL.clGetDeviceInfo(
                device, CL.CL_DEVICE_HOST_UNIFIED_MEMORY, Sizeof.cl_uint, Pointer.to(flag), null));
    return flag[0] != 0;
  }

  private static SvmSupport svmOf(cl_device_id device) {
    if (text(device, CL.CL_DEVICE_VERSION).startsWith("OpenCL 1.")) {
      return SvmSupport.NONE;
    }
    long bits = number(device, CL.CL_DEVICE_SVM_CAPABILITIES);
    if ((bits & CL.CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0 && Settings.allowsFineSvm()) {
      return SvmSupport.FINE;
    }
    return (bits & CL.CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0 ? SvmSupport.COARSE : SvmSupport.NONE;
  }

  private static long number(cl_device_id device, int property) {
    ByteBuffer value = ByteBuffer.wrap(bytes(device, property)).order(ByteOrder.nativeOrder());
    return value.capacity() == Long.BYTES ? value.getLong() : value.getInt();
  }

  private static String text(cl_device_id device, int property) {
    return new String(bytes(device, property), StandardCharsets.UTF_8).trim();
  }

  private static byte[] bytes(cl_device_id device, int property) {
    long[] size = new long[1];
    Driver.call("clGetDeviceInfo", () -> CL.clGetDeviceInfo(device, property, 0, null, size));
    byte[] value = new byte[(int) size[0]];
    Driver.call(
        "clGetDeviceInfo",
        () -> CL.clGetDeviceInfo(device, property, value.length, Pointer.to(value), null));
    return value;
  }
}
