package org.ndcl.internal.opencl;

import org.ndcl.core.DType;
import org.ndcl.internal.backend.Kind;

/** How a kernel moves the lanes of one operand. {@code access.cl} has the macros for each. */
enum Access {
  /** All lanes hold one element. */
  SAME,
  /** The elements are neighbours. */
  UNIT,
  /** As UNIT, and each vector starts at a multiple of its size. */
  ALIGNED,
  /** As ALIGNED, and stored past the cache. */
  STREAMED,
  /** The lanes take every other number: neighbouring complex elements, or a step of 2. */
  PAIRED,
  /** The elements lie a distance apart that is known only at the launch. */
  STRIDED,
  /** The elements come from a tile that the kernel has already read in another direction. */
  STAGED;

  static Access of(long stride, DType type) {
    long parts = stride * Kind.parts(type);
    if (parts == 1 || parts == 2) {
      return parts == 1 ? UNIT : PAIRED;
    }
    return parts == 0 ? SAME : STRIDED;
  }
}
