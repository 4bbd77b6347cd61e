/** Checks the arguments of a user's OpenCL C function or kernel, and launches it. */
@NullMarked
package org.ndcl.internal.ops.custom;

import org.jspecify.annotations.NullMarked;
