package org.ndcl.internal.lazy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.internal.ir.Cacheable;
import org.ndcl.internal.ir.Formula;
import org.ndcl.internal.ir.Program;
import org.ndcl.internal.ir.ProgramBuilder;
import org.ndcl.internal.ir.Table;
import org.ndcl.internal.ir.Term;
import org.ndcl.internal.ir.Value;

/**
 * A cache of fused programs: a trie whose paths are the steps of expressions in postfix order. Each
 * object is one node, with a step and a link to its parent. A kernel call that has run before finds
 * its program with one comparison for each step, and allocates nothing. A path with a formula that
 * is not {@link Cacheable} is not kept.
 */
public final class ProgramCache {
  /** Each step but the last and those for tables leaves one value on a stack. */
  private enum Step {
    START,
    LOAD,
    PARAMETER,
    POSITION,
    AGAIN,
    APPLY,
    TABLE,
    FINISH
  }

  /** The last step: from the tables and the values on the stack to the program's results. */
  @FunctionalInterface
  public interface Results {
    List<Term> of(Table[] tables, Value[] values);
  }

  /** After this many nodes the trie is dropped, so ever new expressions take little memory. */
  private static final int MAX_NODES = 1 << 13;

  private static final ProgramCache[] NONE = {};
  private static final AtomicInteger NODES = new AtomicInteger();
  private static volatile ProgramCache root =
      new ProgramCache(null, Step.START, DType.BOOL, null, 0);

  private final @Nullable ProgramCache parent;
  private final Step step;
  private final DType type;
  private final @Nullable Object function;
  private final int number;
  private final int length;
  private final boolean isCacheable;

  // A race loses at most an entry, which is then made again.
  private volatile ProgramCache[] children = NONE;
  private volatile @Nullable Program program;

  private ProgramCache(
      @Nullable ProgramCache parent, Step step, DType type, @Nullable Object function, int number) {
    this.parent = parent;
    this.step = step;
    this.type = type;
    this.function = function;
    this.number = number;
    this.length = parent == null ? 0 : parent.length + 1;
    this.isCacheable =
        (parent == null || parent.isCacheable)
            && (function == null || function instanceof Cacheable);
  }

  static ProgramCache empty() {
    return root;
  }

  /** The number of steps, which also names the value that the last of them leaves. */
  int length() {
    return length;
  }

  ProgramCache load(DType dtype) {
    return then(Step.LOAD, dtype, null, 0);
  }

  ProgramCache parameter(DType dtype) {
    return then(Step.PARAMETER, dtype, null, 0);
  }

  ProgramCache position() {
    return then(Step.POSITION, DType.INT64, null, 0);
  }

  /** Reuses the value of an earlier step. */
  ProgramCache again(int value) {
    return then(Step.AGAIN, DType.BOOL, null, value);
  }

  ProgramCache apply(Formula formula, int arguments, DType result) {
    return then(Step.APPLY, result, formula, arguments);
  }

  /**
   * Adds a table: an operand, and two parameters for the least and the greatest distance of its
   * elements from its first.
   */
  ProgramCache table(DType dtype) {
    return then(Step.TABLE, dtype, null, 0);
  }

  /**
   * The program for this path, with the given parameters. Programs from one cached path share all
   * their other lists.
   */
  Program finish(DType outputType, Results results, List<Long> parameters) {
    ProgramCache whole = then(Step.FINISH, outputType, results, 0);
    Program known = whole.program;
    if (known == null) {
      known = write(outputType, results);
      whole.program = known;
    }
    return known.with(parameters);
  }

  private ProgramCache then(
      Step next, DType nextType, @Nullable Object nextFunction, int nextNumber) {
    ProgramCache[] known = children;
    for (ProgramCache child : known) {
      if (child.function == nextFunction
          && child.step == next
          && child.type == nextType
          && child.number == nextNumber) {
        return child;
      }
    }
    ProgramCache child = new ProgramCache(this, next, nextType, nextFunction, nextNumber);
    if (child.isCacheable) {
      ProgramCache[] more = Arrays.copyOf(known, known.length + 1);
      more[known.length] = child;
      children = more;
      if (NODES.incrementAndGet() % MAX_NODES == 0) {
        root = new ProgramCache(null, Step.START, DType.BOOL, null, 0);
      }
    }
    return child;
  }

  private Program write(DType outputType, Results results) {
    ProgramCache[] steps = new ProgramCache[length + 1];
    for (ProgramCache node = this; node != null; node = node.parent) {
      steps[node.length] = node;
    }
    ProgramBuilder builder = new ProgramBuilder(outputType);
    List<Table> tables = new ArrayList<>(0);
    Value[] values = new Value[steps.length];
    Value[] stack = new Value[steps.length];
    int height = 0;
    for (int i = 1; i < steps.length; i++) {
      ProgramCache next = steps[i];
      if (next.step == Step.TABLE) {
        tables.add(builder.table(next.type));
        continue;
      }
      values[i] =
          switch (next.step) {
            case LOAD -> builder.load(next.type);
            case PARAMETER -> builder.parameter(next.type);
            case POSITION -> builder.position();
            case AGAIN -> values[next.number];
            default -> {
              height -= next.number;
              Value[] arguments = Arrays.copyOfRange(stack, height, height + next.number);
              yield ((Formula) Objects.requireNonNull(next.function))
                  .apply(arguments)
                  .to(next.type);
            }
          };
      stack[height++] = values[i];
    }
    return builder.build(results.of(tables.toArray(new Table[0]), Arrays.copyOf(stack, height)));
  }
}
