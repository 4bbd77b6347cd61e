/** The functions, one file a family: each checks its arguments, then composes primitives. */
@NullMarked
package org.ndcl.internal.ops;

import org.jspecify.annotations.NullMarked;
