package org.ndcl.internal.ops;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.jvm.JvmBackend;
import org.ndcl.internal.opencl.Discovery;
import org.ndcl.internal.util.Jna;

/**
 * Says which devices a machine has, why the default is not a better one, and what to do about it.
 *
 * @param system the value of {@code os.name}
 * @param devices the OpenCL devices, with the GPUs in their ranking
 * @param troubles the reasons why other devices were not found
 */
record DeviceAdvice(String system, List<? extends Backend> devices, List<String> troubles) {
  static DeviceAdvice forThisMachine() {
    return new DeviceAdvice(
        System.getProperty("os.name", ""), Discovery.devices(), Discovery.troubles());
  }

  String whatExists() {
    StringBuilder text = new StringBuilder("The devices are ");
    for (Backend device : devices) {
      text.append(describe(device)).append(", ");
    }
    text.append(describe(JvmBackend.INSTANCE)).append('.');
    return troubles.isEmpty() ? text.toString() : text + " Also, " + join(troubles) + ".";
  }

  String whatToInstall() {
    if (system.startsWith("Mac")) {
      return "On macOS only Apple's own OpenCL driver is used, so there is none to install.";
    }
    return "For a GPU, install its vendor's OpenCL driver; for the CPU, install "
        + (system.startsWith("Windows")
            ? "Intel's CPU Runtime for OpenCL."
            : "PoCL (on Debian and Ubuntu: apt-get install pocl-opencl-icd).");
  }

  /**
   * The warning for a default device that may be slower than the machine allows, or else null.
   *
   * @param isListed whether a list of the user's led to the device, which passes over others on
   *     purpose
   */
  @Nullable String warningAbout(Backend chosen, boolean isListed) {
    boolean inJava = chosen.type() == DeviceType.JVM;
    Backend gpu = isListed ? null : passedOver(DeviceType.GPU);
    Backend single = gpu == null && inJava && !isListed ? passedOver(DeviceType.CPU) : gpu;
    List<String> reasons = new ArrayList<>(troubles);
    if (single != null) {
      reasons.add(describe(single) + " has no FLOAT64");
    } else if (inJava && !isListed && troubles.isEmpty()) {
      reasons.add("no OpenCL driver offers a CPU or a GPU");
    }
    if (reasons.isEmpty()) {
      return null;
    }
    return "computing on "
        + chosen.id()
        + (inJava ? ", which is slower, because " : ", which may be slower, because ")
        + join(reasons)
        + ". "
        + (gpu == null
            ? ""
            : "To use that GPU in FLOAT32, call Nd.asarray(x, \"gpu\", DType.FLOAT32), or set"
                + " -Dndcl.device=gpu and create FLOAT32 arrays. ")
        + (inJava && Jna.isLoaded() ? whatToInstall() + " " : "")
        + "Choosing one device, as with -Dndcl.device="
        + chosen.id()
        + ", ends this message";
  }

  /** The best device of a type, if it cannot be the default. */
  private @Nullable Backend passedOver(DeviceType type) {
    for (Backend device : devices) {
      if (device.type() == type) {
        return device.supports(DType.FLOAT64) ? null : device;
      }
    }
    return null;
  }

  private static String describe(Backend device) {
    return device.id() + " (" + device.name() + ")";
  }

  private static String join(List<String> clauses) {
    return String.join(", and ", clauses);
  }
}
