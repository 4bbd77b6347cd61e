package org.ndcl.spark;

import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.ndcl.Device;

/** The device on which a task works: the GPU that Spark assigned to it, else the default. */
final class TaskDevice {
  private TaskDevice() {}

  static Device current() {
    ResourceInformation gpus = TaskContext.get().resourcesJMap().get("gpu");
    return gpus == null || gpus.addresses().length == 0
        ? Device.defaultDevice()
        : at(gpus.addresses()[0]);
  }

  /** Another device would be one that Spark has promised to another task, or a far slower one. */
  static Device at(String address) {
    try {
      return Device.of("gpu:" + address);
    } catch (IllegalArgumentException unknown) {
      throw new IllegalStateException(
          ("Spark gave this task the GPU \"%s\", but the executor's devices are %s; install the"
                  + " GPU's OpenCL driver there, and have the discovery script number the GPUs from"
                  + " 0, in that order")
              .formatted(address, Device.all()),
          unknown);
    }
  }
}
