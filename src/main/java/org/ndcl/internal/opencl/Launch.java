package org.ndcl.internal.opencl;

import org.jocl.Sizeof;

/**
 * A kernel and the numbers to launch it with. The group size is fixed for each kernel, because PoCL
 * compiles again for every new one.
 */
record Launch(KernelSource source, String kernel, Geometry geometry, long groups, int groupSize) {
  /** All that OpenCL guarantees. */
  private static final int ARGUMENT_BYTES = 1024;

  /** For the kernel that has its file's name. */
  Launch(KernelSource source, Geometry geometry, long groups, int groupSize) {
    this(source, source.name(), geometry, groups, groupSize);
  }

  boolean fitsArguments(int operands) {
    return fitsArguments(geometry, operands);
  }

  static boolean fitsArguments(Geometry geometry, int operands) {
    return geometry.length() * Sizeof.cl_long + operands * Sizeof.cl_mem <= ARGUMENT_BYTES;
  }
}
