/** Reads and writes tables of delimited text, and detects their dialect. */
@NullMarked
package org.ndcl.internal.format.csv;

import org.jspecify.annotations.NullMarked;
