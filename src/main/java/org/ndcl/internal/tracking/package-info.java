/**
 * Tells which arrays a gradient is being taken of, and hands the planner's work on them to a tape.
 */
@NullMarked
package org.ndcl.internal.tracking;

import org.jspecify.annotations.NullMarked;
