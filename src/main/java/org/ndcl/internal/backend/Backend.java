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

  /**
   * The primitives for work in the device's own memory.
   *
   * @param work what it costs, as the number of elements of a cheap map that takes as long
   */
  Primitives primitives(long work);

  /**
   * The primitives for work that {@link #prefersJava}, whose memory Java can address and may be on
   * the heap. They are Java loops, unless the device finds a kernel quicker.
   */
  Primitives hostPrimitives(long work);

  /**
   * Whether {@link #hostPrimitives} suit work of any size, so that no array need leave the heap.
   */
  boolean stagesHeapMemory();

  /** Whether this thread's work may run as Java loops until its kernel is built. */
  boolean buildsInBackground();

  /** Builds each kernel in whose place Java loops have run, and waits for that. */
  void awaitKernels();

  /**
   * Whether the primitives divide their work as suits a CPU, as the Java loops do too. A scatter
   * then keeps the order of the updates to one element wherever they lie, and a matmul reads a
   * matrix that multiplies a vector at the memory's speed.
   */
  boolean usesCpuSchedule();

  /**
   * The device itself. That is another object only for the stand-in that the default device has
   * until the drivers load, which this makes them do.
   */
  default Backend resolve() {
    return this;
  }

  /** As {@link #resolve} if the drivers have loaded, and otherwise this object. */
  default Backend resolveIfLoaded() {
    return this;
  }

  /**
   * Claims room on the heap for an array from the host that is too large to lie there for good.
   * Only a stand-in has any, since allocating elsewhere would make it load the drivers.
   */
  default boolean tryClaimHeap(long bytes) {
    return false;
  }

  /**
   * Whether work on this many elements is better done by Java loops on the device's memory. Every
   * choice of Java over a kernel is made here, so that {@link KernelsOnly} rules out all of them.
   */
  boolean prefersJava(long elements);

  /**
   * Whether Java can address the device's own arrays. If not, as on a GPU, Java loops work only on
   * the heap, where tiny arrays lie until a kernel needs them.
   */
  default boolean hasHostMemory() {
    return true;
  }

  /** A new backend with this one's {@link #pool}, kernels and counters, and a queue of its own. */
  Backend withOwnQueue();

  /** The backend from which {@link #withOwnQueue} has led to this one, or else this one. */
  default Backend original() {
    return this;
  }

  /** Whether two backends differ in their queues alone, so that each can use the other's memory. */
  static boolean differInQueue(Backend one, Backend other) {
    return one != other && one.original() == other.original();
  }

  /** Waits for all queued work. */
  void synchronize();
}
