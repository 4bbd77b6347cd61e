package org.ndcl;

import org.jocl.Pointer;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;

/**
 * An array in an OpenCL shared virtual memory (SVM) buffer that one library shares with another
 * with no copy. {@link NdArray#asSvmArray()} exports ndcl's memory; implement this interface and
 * call {@link Nd#asarray} to import yours.
 *
 * <p>The memory must stay valid while this object is reachable; an array that imports it keeps it
 * reachable. Work on shared memory that the other side queues on {@link Device#queue()} is ordered
 * with ndcl's. Work on any other queue must have finished before ndcl touches the array. ndcl's own
 * operations on shared memory finish before they return.
 *
 * <p>Element {@code (i, j)} lies {@code offset() + i * strides()[0] + j * strides()[1]} elements
 * after {@link #pointer()}. OpenCL cannot report a buffer's size, so its owner must make sure that
 * all elements lie inside it.
 */
public interface SvmArray {
  /** {@return a device in whose context the buffer was allocated} */
  Device device();

  /** {@return the start of the buffer, exactly as {@code clSVMAlloc} returned it} */
  Pointer pointer();

  /** {@return the type of the elements} */
  DType dtype();

  /** {@return the lengths of the axes} */
  Shape shape();

  /** {@return the distance between neighbours along each axis, in elements} */
  long[] strides();

  /** {@return the distance from the pointer to the element whose indices are all 0, in elements} */
  long offset();

  /** {@return whether the importing library must not write} */
  boolean isReadOnly();
}
