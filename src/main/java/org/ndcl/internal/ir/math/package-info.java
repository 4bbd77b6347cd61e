/**
 * Mathematical functions written as formulas of the scalar IR, so that every device shares them.
 */
@NullMarked
package org.ndcl.internal.ir.math;

import org.jspecify.annotations.NullMarked;
