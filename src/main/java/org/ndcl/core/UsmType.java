package org.ndcl.core;

/**
 * Who may touch an array's memory. All three can be exported as shared virtual memory (SVM) where
 * the device has it, and behave the same on plain buffers where it does not.
 */
public enum UsmType implements ArrayOption {
  /** Only the device. This is the default. */
  DEVICE,
  /** The device, and the host through {@code NdArray.map()}. */
  SHARED,
  /** The host through {@code NdArray.map()}, and the device. */
  HOST
}
