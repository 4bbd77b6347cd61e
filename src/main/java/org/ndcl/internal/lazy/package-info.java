/** Tensors and their storage. Every read and write of array memory passes through here. */
@NullMarked
package org.ndcl.internal.lazy;

import org.jspecify.annotations.NullMarked;
