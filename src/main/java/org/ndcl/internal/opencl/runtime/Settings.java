package org.ndcl.internal.opencl.runtime;

import org.ndcl.core.DeviceType;

/** The system properties that steer OpenCL devices. They are read when a device is found. */
public final class Settings {
  private static final String JVM_THRESHOLD = "ndcl.jvmThreshold";
  private static final String COARSE_SVM = "ndcl.coarseSvm";
  private static final String NO_DOUBLE = "ndcl.noDouble";
  private static final String REWRITE_BUFFERS = "ndcl.rewriteBuffers";
  private static final String KERNEL_SHAPE = "ndcl.kernelShape";

  /** About where a launch's fixed cost is repaid. */
  private static final String DEFAULT_JVM_THRESHOLD = "131072";

  private Settings() {}

  public static long jvmThreshold() {
    String text = System.getProperty(JVM_THRESHOLD, DEFAULT_JVM_THRESHOLD);
    if (!text.matches("\\d{1,18}")) {
      throw invalid(JVM_THRESHOLD, text, "a number of elements, such as 0 or 131072");
    }
    return Long.parseLong(text);
  }

  /** Tests lower it, to take on a CPU the paths that a GPU with coarse-grained memory does. */
  static boolean allowsFineSvm() {
    return !Boolean.getBoolean(COARSE_SVM);
  }

  /** Tests take it away, to stand in for the many GPUs that lack it. */
  static boolean allowsDouble() {
    return !Boolean.getBoolean(NO_DOUBLE);
  }

  /**
   * For Oclgrind's check of uninitialised values, which takes the last write from the host for the
   * whole of a buffer, and so reports each read beyond it.
   */
  static boolean rewritesBuffers() {
    return Boolean.getBoolean(REWRITE_BUFFERS);
  }

  /** Tests override the choice, to run the kernels of either shape on any device. */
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
