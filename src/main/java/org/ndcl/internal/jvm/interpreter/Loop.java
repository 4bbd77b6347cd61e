package org.ndcl.internal.jvm.interpreter;

/**
 * One operation over a range of lanes, which is the same in all its registers. The target may be
 * one of the arguments, and no other argument is written. An operation with fewer than three
 * arguments gets its last one repeated.
 *
 * <p>Each loop is a class of its own, so that the JIT compiles it once and by itself. Behind a
 * {@code switch}, it would be inlined into its callers, which would be compiled again whenever a
 * program used one more operation. None is a lambda, because those take longer to link. Each is
 * returned through a cast to {@code Object}, without which verifying its factory would load all the
 * loops.
 */
abstract class Loop {
  // The bits of a form, which says which arguments are uniform. The loop takes those as scalars.
  static final int UNIFORM_A = 1;
  static final int UNIFORM_B = 2;
  static final int UNIFORM_C = 4;
  static final int ALL_UNIFORM = UNIFORM_A | UNIFORM_B | UNIFORM_C;

  abstract void run(
      Register target, Register a, Register b, Register c, int from, int to, Scratch s);
}
