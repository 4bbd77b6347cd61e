/** Reads and writes through indices: slices, integer arrays (gather and scatter) and masks. */
@NullMarked
package org.ndcl.internal.ops.index;

import org.jspecify.annotations.NullMarked;
