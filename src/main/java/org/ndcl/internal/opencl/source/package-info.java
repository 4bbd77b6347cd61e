/** Writes OpenCL C from the scalar IR and the {@code .cl} files. It calls no driver. */
@NullMarked
package org.ndcl.internal.opencl.source;

import org.jspecify.annotations.NullMarked;
