/** Reads and writes arrays as files and streams, and draws them as plots. */
@NullMarked
package org.ndcl.io;

import org.jspecify.annotations.NullMarked;
