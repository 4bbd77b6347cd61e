/** Raw blocks of memory, their reference counts, and the pool that reuses them. */
@NullMarked
package org.ndcl.internal.memory;

import org.jspecify.annotations.NullMarked;
