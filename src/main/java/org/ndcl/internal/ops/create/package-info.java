/** Functions that make an array from a shape or a range. */
@NullMarked
package org.ndcl.internal.ops.create;

import org.jspecify.annotations.NullMarked;
