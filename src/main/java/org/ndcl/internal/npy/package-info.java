/** The header of a {@code .npy} file, read and written without a device. */
@NullMarked
package org.ndcl.internal.npy;

import org.jspecify.annotations.NullMarked;
