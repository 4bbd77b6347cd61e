package org.ndcl.internal.ir;

import java.util.Set;

/**
 * How an operation is computed for some kinds of operand. In the OpenCL text, {@code $a}, {@code
 * $b} and {@code $c} are the arguments, {@code $T} is the type of the last, and {@code $F} is the
 * operation's name with that type, as in {@code exp_float}.
 */
public record OpForm(Set<Kind> kinds, String openCl, Java java) {
  static final Set<Kind> FLOATS = Set.of(Kind.FLOAT);
  static final Set<Kind> SIGNED = Set.of(Kind.SIGNED);
  static final Set<Kind> UNSIGNED = Set.of(Kind.BOOL, Kind.UNSIGNED);
  static final Set<Kind> INTEGERS = Set.of(Kind.BOOL, Kind.UNSIGNED, Kind.SIGNED);
  static final Set<Kind> ALL = Set.of(Kind.BOOL, Kind.UNSIGNED, Kind.SIGNED, Kind.FLOAT);

  /** What the {@code jvm} backend runs. */
  public sealed interface Java {}

  /** The backend has a loop for this operation alone. */
  public record OwnLoop() implements Java {}

  /**
   * No backend computes the operation by itself: {@code Definitions} has a program of simpler ones.
   */
  public record Defined(int arguments) implements Java {}

  static OpForm looped(Set<Kind> kinds, String openCl) {
    return new OpForm(kinds, openCl, new OwnLoop());
  }

  /** In OpenCL, a call of the function that is rendered from the definition. */
  static OpForm defined(int arguments) {
    return new OpForm(FLOATS, arguments == 1 ? "$F($a)" : "$F($a, $b)", new Defined(arguments));
  }
}
