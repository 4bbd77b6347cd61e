package org.ndcl.internal.lazy;

import org.jspecify.annotations.Nullable;
import org.ndcl.internal.backend.Memory;

/**
 * What a storage held at one moment: pinned memory, which the taker closes, or else an expression.
 */
record Content(@Nullable Memory memory, @Nullable Expression expression) {}
