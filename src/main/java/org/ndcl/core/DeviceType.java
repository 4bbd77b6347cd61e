package org.ndcl.core;

/** The kind of hardware behind a device. */
public enum DeviceType {
  /** The host's processor, through an OpenCL driver. */
  CPU,
  /** A graphics processor, through an OpenCL driver. */
  GPU,
  /** Any other OpenCL device. */
  ACCELERATOR,
  /** The embedded device, which needs no driver. */
  JVM
}
