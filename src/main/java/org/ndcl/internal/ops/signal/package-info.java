/** Fourier transforms, convolution, finite differences and interpolation. */
@NullMarked
package org.ndcl.internal.ops.signal;

import org.jspecify.annotations.NullMarked;
