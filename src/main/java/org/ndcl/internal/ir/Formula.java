package org.ndcl.internal.ir;

/**
 * Writes what an element-wise function does to one element. It may be asked to any number of times.
 */
@FunctionalInterface
public interface Formula {
  Value apply(Value... arguments);
}
