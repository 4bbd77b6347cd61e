/**
 * Runs programs of the scalar IR for the map and reduce primitives: each instruction is one Java
 * loop over a tile of elements.
 */
@NullMarked
package org.ndcl.internal.jvm.interpreter;

import org.jspecify.annotations.NullMarked;
