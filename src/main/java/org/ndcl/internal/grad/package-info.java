/**
 * Automatic differentiation: the tape, the trees of arrays that it takes, and the derivative rules
 * of each family of functions.
 */
@NullMarked
package org.ndcl.internal.grad;

import org.jspecify.annotations.NullMarked;
