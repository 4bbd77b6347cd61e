/**
 * Tensors and their storage, pending expressions, fusion, and the write barrier. It is one package
 * because these classes share locks.
 */
@NullMarked
package org.ndcl.internal.lazy;

import org.jspecify.annotations.NullMarked;
