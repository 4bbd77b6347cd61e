/**
 * What every load and save shares: streams, atomic writes, limits on the heap, and error messages.
 */
@NullMarked
package org.ndcl.internal.format;

import org.jspecify.annotations.NullMarked;
