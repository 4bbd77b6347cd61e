/** What it takes to call a compiled kernel as a C function, past the driver's queue. */
@NullMarked
package org.ndcl.internal.opencl.direct;

import org.jspecify.annotations.NullMarked;
