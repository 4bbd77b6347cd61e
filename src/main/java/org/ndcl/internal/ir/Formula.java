package org.ndcl.internal.ir;

/**
 * The definition of an element-wise function: it emits the instructions that compute one element.
 * It may be called any number of times.
 */
@FunctionalInterface
public interface Formula {
  Value apply(Value... arguments);
}
