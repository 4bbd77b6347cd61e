/** The C structs of DLPack 1, and the tensors that leave and arrive through them. */
@NullMarked
package org.ndcl.internal.dlpack;

import org.jspecify.annotations.NullMarked;
