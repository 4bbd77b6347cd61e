package org.ndcl.internal.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a reduction merges two states, each a few real values. The merge must be associative and
 * commutative, up to rounding.
 *
 * @param identity the state of no elements
 * @param combine a program over one state's values and then the other's
 * @param goal the extreme that an argmin or argmax seeks, so that a backend may use its own search
 *     loop; otherwise null
 */
public record Reducer(List<Scalar> identity, Program combine, @Nullable Goal goal) {
  /**
   * Whether a reducer is an argmin or an argmax. Its state is a real value and its index. A merge
   * keeps a NaN, else the better value, and among equals the lower index.
   */
  public enum Goal {
    LEAST,
    GREATEST
  }

  public static Reducer of(List<Scalar> identity, BinaryOperator<List<Term>> combine) {
    ProgramBuilder builder = new ProgramBuilder(identity.get(0).type());
    int size = identity.size();
    List<Term> both = new ArrayList<>();
    for (int i = 0; i < 2 * size; i++) {
      both.add(builder.state(identity.get(i % size).type(), i));
    }
    return new Reducer(
        identity,
        builder.build(combine.apply(both.subList(0, size), both.subList(size, 2 * size))),
        null);
  }

  public Reducer seeking(Goal sought) {
    return new Reducer(identity, combine, sought);
  }

  public int size() {
    return identity.size();
  }
}
