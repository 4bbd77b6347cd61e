/** Finds the OpenCL devices, and implements {@code Backend} for each. */
@NullMarked
package org.ndcl.internal.opencl;

import org.jspecify.annotations.NullMarked;
