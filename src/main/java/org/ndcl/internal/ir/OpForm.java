package org.ndcl.internal.ir;

import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * How an operation is computed for some kinds of operand. In the OpenCL text, {@code $a}, {@code
 * $b} and {@code $c} are the arguments and {@code $T} is the type of the last.
 */
public record OpForm(Set<Kind> kinds, String openCl, Java java) {
  static final Set<Kind> FLOATS = Set.of(Kind.FLOAT);
  static final Set<Kind> SIGNED = Set.of(Kind.SIGNED);
  static final Set<Kind> UNSIGNED = Set.of(Kind.BOOL, Kind.UNSIGNED);
  static final Set<Kind> INTEGERS = Set.of(Kind.BOOL, Kind.UNSIGNED, Kind.SIGNED);
  static final Set<Kind> ALL = Set.of(Kind.BOOL, Kind.UNSIGNED, Kind.SIGNED, Kind.FLOAT);

  /** What the {@code jvm} backend runs. */
  public sealed interface Java {}

  /** The backend has a loop for this operation alone, which the JIT compiler can vectorise. */
  public record OwnLoop() implements Java {}

  /** FLOAT32 is widened, and the result is rounded. */
  public record Unary(DoubleUnaryOperator function) implements Java {}

  /** FLOAT32 is widened, and the result is rounded. */
  public record Binary(DoubleBinaryOperator function) implements Java {}

  /** Works on 64 bits; the result is wrapped to the operands' type. */
  public record Integral(LongBinaryOperator function) implements Java {}

  static OpForm looped(Set<Kind> kinds, String openCl) {
    return new OpForm(kinds, openCl, new OwnLoop());
  }

  static OpForm unary(String openCl, DoubleUnaryOperator java) {
    return new OpForm(FLOATS, openCl, new Unary(java));
  }

  static OpForm binary(String openCl, DoubleBinaryOperator java) {
    return new OpForm(FLOATS, openCl, new Binary(java));
  }

  static OpForm integral(Set<Kind> kinds, String openCl, LongBinaryOperator java) {
    return new OpForm(kinds, openCl, new Integral(java));
  }
}
