/** Filters, resampling and connected regions of arrays with any number of axes. */
@NullMarked
package org.ndcl.internal.ops.ndimage;

import org.jspecify.annotations.NullMarked;
