/** Sums over segments, and so sparse products, as Java loops. */
@NullMarked
package org.ndcl.internal.jvm.sparse;

import org.jspecify.annotations.NullMarked;
