package org.ndcl.internal.grad;

/**
 * The derivative of one call: from the cotangents of its results to what they add to those of its
 * inputs. It gets its arrays from the step, and must capture none, which would stay in memory and
 * might have been overwritten.
 */
@FunctionalInterface
public interface Pullback {
  void apply(Step step);
}
