/** Index arithmetic as pure functions: strides, views, overlap, loop nests and tiles. */
@NullMarked
package org.ndcl.internal.layout;

import org.jspecify.annotations.NullMarked;
