/**
 * Singular values and eigenproblems of real and complex matrices on the Java heap. Each result is
 * exact for a matrix within a few epsilons of the given one, relative to its norm. For the general
 * eigenproblem, the given one is the balanced one. Large matrix products go through {@link
 * org.ndcl.internal.spectral.Products}, so that a device can do them.
 *
 * <p>Commons Math 3.6.1 has the real forms, but they fail on matrices that are already scaled to 1.
 * Its singular vectors of a 64 x 64 checkerboard are not orthogonal, and the loop that finds them
 * has no bound. Its symmetric solver gives NaN for graded matrices, and 0 for the second eigenvalue
 * of diag(1, 1e-20). Its general solver does not converge on graded matrices.
 */
@NullMarked
package org.ndcl.internal.spectral;

import org.jspecify.annotations.NullMarked;
