/** Reads and writes arrays as files. */
@NullMarked
package org.ndcl.io;

import org.jspecify.annotations.NullMarked;
