/**
 * The primitives on an OpenCL device. Each class chooses the kernel and the launch sizes for one
 * primitive.
 */
@NullMarked
package org.ndcl.internal.opencl.kernels;

import org.jspecify.annotations.NullMarked;
