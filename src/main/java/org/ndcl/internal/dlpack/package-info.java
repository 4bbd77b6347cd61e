/** DLPack's C structs, and the ownership of the tensors that they export and import. */
@NullMarked
package org.ndcl.internal.dlpack;

import org.jspecify.annotations.NullMarked;
