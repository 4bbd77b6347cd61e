package org.ndcl.core;

/** What {@code Signal.detrend} removes. */
public enum Trend {
  /** The straight line that fits best by least squares. */
  LINEAR,
  /** The mean. */
  CONSTANT
}
