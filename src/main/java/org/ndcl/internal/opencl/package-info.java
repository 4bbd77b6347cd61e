/** The only caller of JOCL: discovery, memory, kernel source and launches. */
@NullMarked
package org.ndcl.internal.opencl;

import org.jspecify.annotations.NullMarked;
