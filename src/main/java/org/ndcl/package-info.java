/** NumPy-style arrays on OpenCL devices. Start at {@link org.ndcl.Nd}. */
@NullMarked
package org.ndcl;

import org.jspecify.annotations.NullMarked;
