package org.ndcl.internal.backend;

import org.ndcl.core.DType;
import org.ndcl.core.DeviceType;
import org.ndcl.core.SvmSupport;
import org.ndcl.internal.memory.MemoryPool;

/** A device: its description, its memory and its primitives. There is one object for each queue. */
public interface Backend {
  String id();

  String name();

  DeviceType type();

  SvmSupport svm();

  boolean supports(DType type);

  MemoryPool pool();

  Counters counters();

  Primitives primitives();

  /**
   * Whether work on this many elements is better done by Java loops on the device's memory. Every
   * choice of Java over a kernel is made here, so that {@link KernelsOnly} rules out all of them.
   */
  boolean prefersJava(long elements);

  /** Waits for all queued work. */
  void synchronize();
}
