/**
 * The element-wise functions, NumPy's ufuncs. Each is a name, a rule for its dtypes and a formula.
 */
@NullMarked
package org.ndcl.internal.ops.elementwise;

import org.jspecify.annotations.NullMarked;
