/**
 * The interface that each device implements, and one plan for each primitive: the full description
 * of a call, which any device can run.
 */
@NullMarked
package org.ndcl.internal.backend;

import org.jspecify.annotations.NullMarked;
