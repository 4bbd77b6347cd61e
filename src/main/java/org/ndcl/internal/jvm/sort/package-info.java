/** Stable sorts of rows, in plain Java. */
@NullMarked
package org.ndcl.internal.jvm.sort;

import org.jspecify.annotations.NullMarked;
