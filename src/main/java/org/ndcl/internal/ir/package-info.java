/**
 * The scalar intermediate representation (IR): straight-line programs that compute one element. It
 * knows no tensor, memory or device.
 */
@NullMarked
package org.ndcl.internal.ir;

import org.jspecify.annotations.NullMarked;
