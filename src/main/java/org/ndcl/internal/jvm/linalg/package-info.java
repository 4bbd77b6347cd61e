/** Matrix products and the panel steps of factorisations, in plain Java. */
@NullMarked
package org.ndcl.internal.jvm.linalg;

import org.jspecify.annotations.NullMarked;
