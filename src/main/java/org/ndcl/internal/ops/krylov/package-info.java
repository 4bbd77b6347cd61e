/** Iterative solvers and eigensolvers, which know a matrix only by its products with vectors. */
@NullMarked
package org.ndcl.internal.ops.krylov;

import org.jspecify.annotations.NullMarked;
