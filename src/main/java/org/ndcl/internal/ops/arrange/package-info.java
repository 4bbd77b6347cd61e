/** Joining, splitting, padding, repeating and the other functions that rearrange elements. */
@NullMarked
package org.ndcl.internal.ops.arrange;

import org.jspecify.annotations.NullMarked;
