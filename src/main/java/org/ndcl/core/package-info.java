/**
 * Plain values that describe arrays, devices and the options of functions, and the exceptions that
 * ndcl throws.
 */
@NullMarked
package org.ndcl.core;

import org.jspecify.annotations.NullMarked;
