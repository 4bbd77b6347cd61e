/** Small tools with no knowledge of arrays: warnings, memoised values and parallel loops. */
@NullMarked
package org.ndcl.internal.util;

import org.jspecify.annotations.NullMarked;
