package org.ndcl.internal.grad;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.Shape;
import org.ndcl.internal.lazy.Tensor;

/**
 * One run of a {@link Pullback}: its call's saved values and cotangents, and the functions to
 * compute with them. It releases every array that it returns, but for those that it opens.
 */
public final class Step extends Algebra {
  private final Node node;

  Step(Node node) {
    this.node = node;
  }

  /** Whether an input is tracked, so that its cotangent is worth computing. */
  public boolean wants(int input) {
    return node.isTracked(input);
  }

  /** An input as the call saw it, for reading. */
  public Tensor input(int input) {
    return own(Snapshots.open(node.saved(input)));
  }

  /** A result as the call returned it, for reading. */
  public Tensor result(int result) {
    return input(node.inputCount() + result);
  }

  public Shape inputShape(int input) {
    return node.place(input).layout().shape();
  }

  /** The cotangent of the only result. */
  public Tensor cotangent() {
    return cotangent(0);
  }

  /** A result's cotangent, which is zeros if nothing used that result. */
  public Tensor cotangent(int result) {
    Place place = resultPlace(result);
    return own(place.hasCotangent() ? variableOf(place).read(place) : place.zeros());
  }

  public boolean hasCotangent(int result) {
    return resultPlace(result).hasCotangent();
  }

  /**
   * Adds to an input's cotangent, if it is tracked. The contribution broadcasts with the input, and
   * is summed over the axes that the input lacks. A real input takes its real part.
   */
  public void add(int input, Tensor contribution) {
    node.place(input).add(contribution);
  }

  Place inputPlace(int input) {
    return node.place(input);
  }

  Place resultPlace(int result) {
    return node.place(node.inputCount() + result);
  }

  /** A tracked input's cotangent so far, to add to in place. The caller closes it at once. */
  Tensor openInput(int input) {
    return variableOf(node.place(input)).open(node.place(input));
  }

  /** The cotangent of a write's target, to change in place. The caller closes it at once. */
  Tensor openTarget() {
    return variableOf(resultPlace(0)).open(resultPlace(0));
  }

  /**
   * Makes the cotangent of a write's target that of the values that it overwrote: the given ones,
   * or zeros. A pullback does this before it adds to any input, which may overlap the target.
   */
  void restoreTarget(@Nullable Tensor earlier) {
    if (node.overwritesTrackedValues()) {
      variableOf(resultPlace(0)).replace(resultPlace(0), earlier);
    }
  }

  private static Variable variableOf(Place place) {
    return Objects.requireNonNull(place.variable());
  }
}
