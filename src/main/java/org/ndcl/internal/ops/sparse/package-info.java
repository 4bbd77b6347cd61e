/** Sparse matrices: their construction, arithmetic and products. */
@NullMarked
package org.ndcl.internal.ops.sparse;

import org.jspecify.annotations.NullMarked;
