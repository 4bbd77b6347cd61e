/** Reductions and running totals. */
@NullMarked
package org.ndcl.internal.ops.reduce;

import org.jspecify.annotations.NullMarked;
