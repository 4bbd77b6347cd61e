package org.ndcl.internal.format.plot;

import java.awt.Color;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** One set of marks in a figure. It is immutable. */
public abstract class Series {
  Series() {}

  /** This series as it appears above a linear or a logarithmic x axis. */
  Series above(boolean log) {
    return this;
  }

  /** Its symbol in the legend, where none means a line. */
  Marker symbol() {
    return SeriesMarkers.SQUARE;
  }

  abstract void extend(Range x, Range y);

  abstract void draw(PlotArea area, Color colour);
}
