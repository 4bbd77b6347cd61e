/**
 * The {@code jvm} device: its {@code Backend}, its memory, and the smaller primitives in plain
 * Java.
 */
@NullMarked
package org.ndcl.internal.jvm;

import org.jspecify.annotations.NullMarked;
