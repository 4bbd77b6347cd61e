package org.ndcl.internal.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a reduction merges two states, each a few real values. The merge must be associative and
 * commutative, up to rounding.
 *
 * @param identity the state of no elements
 * @param combine a program over one state's values and then the other's
 * @param isExact whether every order of merges gives the same bits
 * @param isValueByValue whether each value merges by one operation, and those follow the states in
 *     the program
 * @param goal the extreme that an argmin or argmax seeks, so that a backend may use its own search
 *     loop; otherwise null
 */
public record Reducer(
    List<Scalar> identity,
    Program combine,
    boolean isExact,
    boolean isValueByValue,
    @Nullable Goal goal) {
  /**
   * Whether a reducer is an argmin or an argmax. Its state is a real value and its index. A merge
   * keeps a NaN, else the better value, and among equals the lower index.
   */
  public enum Goal {
    LEAST,
    GREATEST
  }

  /**
   * The results of {@link #beside}, by operations and identities. Backends compare by reference.
   */
  private static final Map<List<Object>, Reducer> PAIRS = new ConcurrentHashMap<>();

  public static Reducer of(List<Scalar> identity, BinaryOperator<List<Term>> combine) {
    ProgramBuilder builder = new ProgramBuilder(identity.get(0).type());
    List<Term> earlier = state(builder, identity, 0);
    List<Term> later = state(builder, identity, identity.size());
    return of(identity, builder.build(combine.apply(earlier, later)));
  }

  /** Merges each value of the state by one operation. */
  public static Reducer by(Op op, List<Scalar> identity) {
    return of(identity, valueByValue(Collections.nCopies(identity.size(), op), identity));
  }

  private static Program valueByValue(List<Op> operations, List<Scalar> identity) {
    ProgramBuilder builder = new ProgramBuilder(identity.get(0).type());
    List<Term> merged = state(builder, identity, 0);
    List<Term> later = state(builder, identity, identity.size());
    for (int i = 0; i < merged.size(); i++) {
      merged.set(i, merged.get(i).apply(operations.get(i), later.get(i)));
    }
    return builder.build(merged);
  }

  private static Reducer of(List<Scalar> identity, Program combine) {
    return new Reducer(
        identity, combine, isExact(identity, combine), isValueByValue(combine), null);
  }

  private static List<Term> state(ProgramBuilder builder, List<Scalar> identity, int firstIndex) {
    List<Term> state = new ArrayList<>();
    for (Scalar value : identity) {
      state.add(builder.state(value.type(), firstIndex + state.size()));
    }
    return state;
  }

  public Reducer seeking(Goal sought) {
    return new Reducer(identity, combine, isExact, isValueByValue, sought);
  }

  /**
   * A reducer of this one's values and then another's. It is null unless both take only sums,
   * extremes and truths, for which Java has quick loops.
   */
  public @Nullable Reducer beside(Reducer other) {
    List<Op> operations = new ArrayList<>();
    List<Scalar> both = new ArrayList<>();
    for (Reducer part : List.of(this, other)) {
      for (int i = 0; i < part.size(); i++) {
        if (!part.isValueByValue || part.operation(i) == Op.MULTIPLY) {
          return null;
        }
        operations.add(part.operation(i));
        both.add(part.identity.get(i));
      }
    }
    boolean areExact = isExact && other.isExact;
    return PAIRS.computeIfAbsent(
        List.of(operations, both),
        key -> new Reducer(both, valueByValue(operations, both), areExact, true, null));
  }

  /** What gives the index in the program of an argmin or argmax, before a position is narrowed. */
  public static Instruction indexOf(Program program) {
    Instruction index = program.instructions().get(program.results().get(1));
    return index instanceof Instruction.Convert convert
            && program.instructions().get(convert.source()) instanceof Instruction.Position position
        ? position
        : index;
  }

  public int size() {
    return identity.size();
  }

  /** Whether taking an element twice gives the same bits as taking it once. */
  public boolean isIdempotent() {
    boolean isChoice = isExact && isValueByValue;
    for (int i = 0; isChoice && i < size(); i++) {
      Op op = operation(i);
      isChoice =
          op == Op.MINIMUM || op == Op.MAXIMUM || op == Op.BITWISE_AND || op == Op.BITWISE_OR;
    }
    return isChoice || goal != null;
  }

  /** The operation that merges one value of the state, if the merge is value by value. */
  public Op operation(int value) {
    return ((Instruction.Apply) combine.instructions().get(2 * size() + value)).op();
  }

  /**
   * Rounding depends on the order, and so does a choice between complex numbers: two that tie can
   * differ in the sign of a zero, or in which part is NaN.
   */
  private static boolean isExact(List<Scalar> identity, Program combine) {
    for (Instruction instruction : combine.instructions()) {
      if (instruction instanceof Instruction.Apply apply
          && Kind.isFloating(apply.type())
          && apply.op() != Op.MINIMUM
          && apply.op() != Op.MAXIMUM
          && apply.op() != Op.SELECT) {
        return false;
      }
    }
    int floating = 0;
    for (Scalar value : identity) {
      floating += Kind.isFloating(value.type()) ? 1 : 0;
    }
    return floating <= 1;
  }

  private static boolean isValueByValue(Program combine) {
    int size = combine.results().size();
    List<Instruction> instructions = combine.instructions();
    boolean simple = instructions.size() == 3 * size;
    for (int i = 0; simple && i < size; i++) {
      simple =
          combine.results().get(i) == 2 * size + i
              && instructions.get(2 * size + i) instanceof Instruction.Apply apply
              && apply.arguments().size() == 2
              && apply.arguments().get(0) == i
              && apply.arguments().get(1) == size + i;
    }
    return simple;
  }
}
