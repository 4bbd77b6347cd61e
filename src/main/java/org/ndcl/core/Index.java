package org.ndcl.core;

import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A slice, a new axis or an ellipsis, for indices that are computed and so fit no string.
 *
 * <pre>{@code
 * x.get(from(k + 1), k)    // x[k + 1:, k]
 * x.get(to(j).step(2))     // x[:j:2]
 * }</pre>
 *
 * <p>Bounds mean what they do in Python: a negative one counts from the end, and one past either
 * end is clipped.
 */
public final class Index {
  private enum Kind {
    SLICE,
    NEW_AXIS,
    ELLIPSIS
  }

  private static final OptionalLong OPEN = OptionalLong.empty();
  private static final Index ALL = new Index(Kind.SLICE, OPEN, OPEN, 1);
  private static final Index NEW_AXIS = new Index(Kind.NEW_AXIS, OPEN, OPEN, 1);
  private static final Index ELLIPSIS = new Index(Kind.ELLIPSIS, OPEN, OPEN, 1);

  private final Kind kind;
  private final OptionalLong start;
  private final OptionalLong stop;
  private final long step;

  private Index(Kind kind, OptionalLong start, OptionalLong stop, long step) {
    this.kind = kind;
    this.start = start;
    this.stop = stop;
    this.step = step;
  }

  /** {@return the slice {@code :}} */
  public static Index all() {
    return ALL;
  }

  /**
   * {@return the slice {@code start:}}
   *
   * @param start the first position
   */
  public static Index from(long start) {
    return new Index(Kind.SLICE, OptionalLong.of(start), OPEN, 1);
  }

  /**
   * {@return the slice {@code :stop}}
   *
   * @param stop the position to stop before
   */
  public static Index to(long stop) {
    return new Index(Kind.SLICE, OPEN, OptionalLong.of(stop), 1);
  }

  /**
   * {@return the slice {@code start:stop}}
   *
   * @param start the first position
   * @param stop the position to stop before
   */
  public static Index range(long start, long stop) {
    return new Index(Kind.SLICE, OptionalLong.of(start), OptionalLong.of(stop), 1);
  }

  /** {@return Python's {@code None}, which inserts an axis of length 1} */
  public static Index newAxis() {
    return NEW_AXIS;
  }

  /** {@return Python's {@code ...}, which stands for every axis that no other index takes} */
  public static Index ellipsis() {
    return ELLIPSIS;
  }

  /**
   * {@return this slice with another step}
   *
   * @param step the distance between positions; a negative one walks backwards
   * @throws IllegalArgumentException if the step is zero, or this index is no slice
   */
  public Index step(long step) {
    if (kind != Kind.SLICE) {
      throw new IllegalArgumentException("Index.step: only a slice has a step, not " + this);
    }
    if (step == 0) {
      throw new IllegalArgumentException("Index.step: a slice's step cannot be zero");
    }
    return new Index(kind, start, stop, step);
  }

  /** {@return the slice's step, which is 1 unless one was given} */
  public long step() {
    return step;
  }

  /** {@return the slice's first position, if it has one} */
  public OptionalLong start() {
    return start;
  }

  /** {@return the position that the slice stops before, if it has one} */
  public OptionalLong stop() {
    return stop;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Index that
        && kind == that.kind
        && start.equals(that.start)
        && stop.equals(that.stop)
        && step == that.step;
  }

  @Override
  public int hashCode() {
    return Objects.hash(kind, start, stop, step);
  }

  /** {@return the index as Python writes it, such as {@code 1:-1:2}} */
  @Override
  public String toString() {
    return switch (kind) {
      case NEW_AXIS -> "None";
      case ELLIPSIS -> "...";
      case SLICE -> text(start) + ":" + text(stop) + (step == 1 ? "" : ":" + step);
    };
  }

  private static String text(OptionalLong bound) {
    return bound.isPresent() ? Long.toString(bound.getAsLong()) : "";
  }
}
