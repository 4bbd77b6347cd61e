/** Gathers, scatters and counts by masks and arrays of indices, in plain Java. */
@NullMarked
package org.ndcl.internal.jvm.index;

import org.jspecify.annotations.NullMarked;
