/** Draws figures. XChart lays out and paints the axes and the legend, around the series. */
@NullMarked
package org.ndcl.internal.format.plot;

import org.jspecify.annotations.NullMarked;
