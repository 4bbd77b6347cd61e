/** Matrix products, factorisations, decompositions and norms. */
@NullMarked
package org.ndcl.internal.ops.linalg;

import org.jspecify.annotations.NullMarked;
