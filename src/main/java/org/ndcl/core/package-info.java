/** Plain values that describe arrays and devices, and the exceptions that ndcl throws. */
@NullMarked
package org.ndcl.core;

import org.jspecify.annotations.NullMarked;
