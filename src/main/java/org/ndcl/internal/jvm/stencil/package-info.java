/** The stencil primitive as Java loops. */
@NullMarked
package org.ndcl.internal.jvm.stencil;

import org.jspecify.annotations.NullMarked;
