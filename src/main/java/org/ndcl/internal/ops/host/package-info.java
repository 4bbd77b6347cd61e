/** Moves data between tensors and Java arrays, lists, buffers and text. */
@NullMarked
package org.ndcl.internal.ops.host;

import org.jspecify.annotations.NullMarked;
