/** Reads and writes NumPy's {@code .npy} files and {@code .npz} archives. */
@NullMarked
package org.ndcl.internal.format.npy;

import org.jspecify.annotations.NullMarked;
