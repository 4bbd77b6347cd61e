package org.ndcl.internal.backend;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/**
 * How a reduction merges two states, each a few real values. It must not matter, beyond rounding,
 * in which order states meet.
 *
 * @param identity the state of no elements
 * @param combine a program over one state's values and then the other's
 */
public record Reducer(List<Scalar> identity, Program combine) {
  public static Reducer of(List<Scalar> identity, BinaryOperator<List<Term>> combine) {
    ProgramBuilder builder = new ProgramBuilder(identity.get(0).type());
    int size = identity.size();
    List<Term> both = new ArrayList<>();
    for (int i = 0; i < 2 * size; i++) {
      both.add(builder.state(identity.get(i % size).type(), i));
    }
    return new Reducer(
        identity,
        builder.build(combine.apply(both.subList(0, size), both.subList(size, 2 * size))));
  }

  public int size() {
    return identity.size();
  }
}
