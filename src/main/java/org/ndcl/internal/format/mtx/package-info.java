/** Matrix Market files. */
@NullMarked
package org.ndcl.internal.format.mtx;

import org.jspecify.annotations.NullMarked;
