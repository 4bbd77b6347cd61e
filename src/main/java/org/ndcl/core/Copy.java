package org.ndcl.core;

/** Whether a function may, must or must not copy its input. */
public enum Copy implements ArrayOption {
  /** Copy only if the result cannot share the input's memory. */
  IF_NEEDED,
  /** Always give the result memory of its own. */
  ALWAYS,
  /** Share the input's memory, or throw an {@link IllegalArgumentException} that says why not. */
  NEVER
}
