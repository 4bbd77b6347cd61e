/** Sorting, searching, sets, quantiles and histograms. */
@NullMarked
package org.ndcl.internal.ops.sort;

import org.jspecify.annotations.NullMarked;
