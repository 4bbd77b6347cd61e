/** The functions of {@code Generator}: distributions, permutations and samples. */
@NullMarked
package org.ndcl.internal.ops.random;

import org.jspecify.annotations.NullMarked;
