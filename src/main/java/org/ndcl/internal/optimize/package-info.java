/** Minimisation and non-linear least squares on the Java heap, given exact derivatives. */
@NullMarked
package org.ndcl.internal.optimize;

import org.jspecify.annotations.NullMarked;
