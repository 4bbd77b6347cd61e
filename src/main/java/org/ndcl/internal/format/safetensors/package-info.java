/** The safetensors format: a length, a JSON header, and the arrays' bytes. */
@NullMarked
package org.ndcl.internal.format.safetensors;

import org.jspecify.annotations.NullMarked;
