/**
 * NumPy-style arrays on OpenCL devices. Start at {@link org.ndcl.Nd}. {@link org.ndcl.Linalg},
 * {@link org.ndcl.Fft}, {@link org.ndcl.Special}, {@link org.ndcl.Signal}, {@link org.ndcl.Ndimage}
 * and {@link org.ndcl.Sparse} follow NumPy's and SciPy's modules of those names, and {@link
 * org.ndcl.Autodiff} takes gradients.
 */
@NullMarked
package org.ndcl;

import org.jspecify.annotations.NullMarked;
