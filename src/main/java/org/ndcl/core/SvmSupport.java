package org.ndcl.core;

/** The best kind of OpenCL shared virtual memory (SVM) buffer that a device has. */
public enum SvmSupport {
  /** No SVM: arrays live in plain buffers. */
  NONE,
  /** Coarse-grained: the host must map a buffer before touching it. */
  COARSE,
  /** Fine-grained: the host and the device touch a buffer directly. */
  FINE
}
