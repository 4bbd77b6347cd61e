/** Moves or shares data between tensors and Java arrays, lists, buffers, SVM and text. */
@NullMarked
package org.ndcl.internal.ops.host;

import org.jspecify.annotations.NullMarked;
