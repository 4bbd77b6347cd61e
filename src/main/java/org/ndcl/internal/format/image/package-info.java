/** Reads and writes PNG and JPEG files through ImageIO. */
@NullMarked
package org.ndcl.internal.format.image;

import org.jspecify.annotations.NullMarked;
