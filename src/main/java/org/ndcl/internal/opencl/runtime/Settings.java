package org.ndcl.internal.opencl.runtime;

import org.ndcl.core.DeviceType;

/** The system properties that configure OpenCL devices. They are read when a device is found. */
public final class Settings {
  private static final String JVM_THRESHOLD = "ndcl.jvmThreshold";
  private static final String DIRECT_CALLS = "ndcl.directCalls";
  private static final String COARSE_SVM = "ndcl.coarseSvm";
  private static final String NO_DOUBLE = "ndcl.noDouble";
  private static final String REWRITE_BUFFERS = "ndcl.rewriteBuffers";
  private static final String KERNEL_SHAPE = "ndcl.kernelShape";

  /** Roughly the number of elements from which a kernel repays the cost of queueing it. */
  private static final long DEFAULT_JVM_THRESHOLD = 131_072;

  /** How often a CPU device calls kernels directly. */
  public enum Frequency {
    NEVER,
    /** Wherever that is the quickest route. */
    AUTO,
    /** For tests: every plan waits for its kernel, and none runs in Java. */
    ALWAYS
  }

  private Settings() {}

  public static Frequency directCalls() {
    String text = System.getProperty(DIRECT_CALLS, "auto");
    return switch (text) {
      case "never" -> Frequency.NEVER;
      case "auto" -> Frequency.AUTO;
      case "always" -> Frequency.ALWAYS;
      default -> throw invalid(DIRECT_CALLS, text, "auto or never");
    };
  }

  public static long jvmThreshold() {
    String text = System.getProperty(JVM_THRESHOLD);
    if (text == null) {
      return DEFAULT_JVM_THRESHOLD;
    }
    if (!text.matches("\\d{1,18}")) {
      throw invalid(JVM_THRESHOLD, text, "a number of elements, such as 0 or 131072");
    }
    return Long.parseLong(text);
  }

  /** Whether a test has made a CPU behave as another kind of device would. */
  public static boolean simulatesOtherDevice() {
    return !allowsFineSvm() || !allowsDouble() || System.getProperty(KERNEL_SHAPE) != null;
  }

  /** Tests turn this off, to run on a CPU the paths of a GPU with coarse-grained SVM. */
  static boolean allowsFineSvm() {
    return !Boolean.getBoolean(COARSE_SVM);
  }

  /** Tests turn this off, to simulate the many GPUs without double precision. */
  static boolean allowsDouble() {
    return !Boolean.getBoolean(NO_DOUBLE);
  }

  /**
   * Whether each buffer is rewritten whole before use. Oclgrind's check for uninitialised values
   * treats only the host's last write to a buffer as initialised, and reports each read beyond it.
   */
  static boolean rewritesBuffers() {
    return Boolean.getBoolean(REWRITE_BUFFERS);
  }

  /**
   * Whether a device uses the CPU schedule. Tests override this, to run either schedule on any
   * device.
   */
  static boolean usesCpuKernels(DeviceType type) {
    String text = System.getProperty(KERNEL_SHAPE, type == DeviceType.CPU ? "cpu" : "gpu");
    if (!text.equals("cpu") && !text.equals("gpu")) {
      throw invalid(KERNEL_SHAPE, text, "cpu or gpu");
    }
    return text.equals("cpu");
  }

  private static IllegalArgumentException invalid(String name, String text, String expected) {
    return new IllegalArgumentException("-D" + name + "=" + text + ": expected " + expected);
  }
}
