/**
 * Compiles a program to the bytecode of one scalar loop, for maps that vector loops do not suit.
 */
@NullMarked
package org.ndcl.internal.jvm.scalar;

import org.jspecify.annotations.NullMarked;
