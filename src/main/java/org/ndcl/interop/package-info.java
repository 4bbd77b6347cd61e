/** Exchanges arrays with other libraries. */
@NullMarked
package org.ndcl.interop;

import org.jspecify.annotations.NullMarked;
