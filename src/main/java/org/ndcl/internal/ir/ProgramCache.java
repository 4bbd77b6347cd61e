package org.ndcl.internal.ir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;

/**
 * A cache of fused programs: a trie whose paths are the steps of expressions in postfix order. Each
 * object is one node, with a step and a link to its parent. A kernel call that has run before finds
 * its program with one lookup for each step, and allocates nothing. Formulas are compared
 * {@linkplain Closures by value}, and a path with one that is no value is not kept.
 */
@SuppressWarnings("EnumOrdinal") // Ordinals go into keys, which never leave the process.
public final class ProgramCache {
  /**
   * Each step but the last and those for tables leaves one value on a stack. Those of a signature
   * come first after the start, so that they fit two bits.
   */
  private enum Step {
    START,
    LOAD,
    PARAMETER,
    POSITION,
    AGAIN,
    APPLY,
    TABLE,
    FINISH,
    /** A whole program of one call, in place of a path. */
    CALL
  }

  /** The last step: from the tables and the values on the stack to the program's results. */
  @FunctionalInterface
  public interface Results {
    List<Term> of(Table[] tables, Value[] values);
  }

  /** The results of a map, whose last step leaves the output's element. */
  public static final Results ELEMENT = new Element();

  private static final class Element implements Results, Cacheable {
    @Override
    public List<Term> of(Table[] tables, Value[] values) {
      return values[0].parts();
    }
  }

  /** The most arguments that a {@linkplain #ofCall signature} can describe. */
  public static final int MAX_SIGNATURE_LENGTH = 10;

  // A signature has a digit for each argument, the last one lowest: its step, then its dtype.
  private static final int DTYPE_BITS = 4;
  private static final int DIGIT_BITS = DTYPE_BITS + 2;

  /** After this many nodes the trie is dropped, so ever new expressions take little memory. */
  private static final int MAX_NODES = 1 << 13;

  /** It is also dropped once a node has this many, which bounds the time to add one. */
  private static final int MAX_CHILDREN = 1 << 10;

  private static final @Nullable ProgramCache[] NONE = {null};
  private static final AtomicInteger NODES = new AtomicInteger();
  private static volatile ProgramCache root = new ProgramCache();

  private final @Nullable ProgramCache parent;
  private final Step step;
  private final DType type;
  private final @Nullable Object function;
  private final long number;
  private final int hash;
  private final int length;
  private final boolean isKept;

  // A race loses at most an entry, which is then made again.

  /** A hash table with linear probing, at most half full, and replaced for each new child. */
  private volatile @Nullable ProgramCache[] children = NONE;

  private volatile @Nullable Program program;

  private volatile @Nullable Object derivatives;

  private ProgramCache() {
    this(null, Step.START, DType.BOOL, null, 0, 0, true);
  }

  private ProgramCache(
      @Nullable ProgramCache parent,
      Step step,
      DType type,
      @Nullable Object function,
      long number,
      int hash,
      boolean isKept) {
    this.parent = parent;
    this.step = step;
    this.type = type;
    this.function = function;
    this.number = number;
    this.hash = hash;
    this.length = parent == null ? 0 : parent.length + 1;
    this.isKept = isKept;
  }

  public static ProgramCache empty() {
    return root;
  }

  /**
   * The program of a map that applies one formula, found with one lookup. The signature starts as
   * 0, and takes each argument in turn by {@link #withLoad} or its like.
   */
  public static Program ofCall(Formula formula, long signature, DType result) {
    ProgramCache call = root.then(Step.CALL, result, formula, signature);
    Program known = call.program;
    if (known == null) {
      ProgramCache arguments = pathOf(signature);
      known = arguments.apply(formula, arguments.length, result).finish(result, ELEMENT);
      call.program = known;
    }
    return known;
  }

  public static long withLoad(long signature, DType dtype) {
    return with(signature, Step.LOAD, dtype);
  }

  public static long withParameter(long signature, DType dtype) {
    return with(signature, Step.PARAMETER, dtype);
  }

  public static long withPosition(long signature) {
    return with(signature, Step.POSITION, DType.INT64);
  }

  private static long with(long signature, Step step, DType dtype) {
    return (signature << DIGIT_BITS) | ((long) step.ordinal() << DTYPE_BITS) | dtype.ordinal();
  }

  private static ProgramCache pathOf(long signature) {
    if (signature == 0) {
      return root;
    }
    int digit = (int) signature & ((1 << DIGIT_BITS) - 1);
    Step step = Step.values()[digit >> DTYPE_BITS];
    DType dtype = DType.values()[digit & ((1 << DTYPE_BITS) - 1)];
    return pathOf(signature >>> DIGIT_BITS).then(step, dtype, null, 0);
  }

  /** The number of steps, which also names the value that the last of them leaves. */
  public int length() {
    return length;
  }

  /** Whether this path is found again, as one whose formulas are all values is. */
  public boolean isKept() {
    return isKept;
  }

  /** What a caller has derived from the formula of this path's last step, if anything. */
  public @Nullable Object derivatives() {
    return derivatives;
  }

  public void keepDerivatives(Object derived) {
    derivatives = derived;
  }

  public ProgramCache load(DType dtype) {
    return then(Step.LOAD, dtype, null, 0);
  }

  public ProgramCache parameter(DType dtype) {
    return then(Step.PARAMETER, dtype, null, 0);
  }

  public ProgramCache position() {
    return then(Step.POSITION, DType.INT64, null, 0);
  }

  /** Reuses the value of an earlier step. */
  public ProgramCache again(int value) {
    return then(Step.AGAIN, DType.BOOL, null, value);
  }

  public ProgramCache apply(Formula formula, int arguments, DType result) {
    return then(Step.APPLY, result, formula, arguments);
  }

  /**
   * Adds a table: an operand, and two parameters for the least and the greatest distance of its
   * elements from its first.
   */
  public ProgramCache table(DType dtype) {
    return then(Step.TABLE, dtype, null, 0);
  }

  /**
   * The program for this path, as yet without the values of its parameters. A path that is kept
   * gives the same object each time.
   */
  public Program finish(DType outputType, Results results) {
    ProgramCache whole = then(Step.FINISH, outputType, results, 0);
    Program known = whole.program;
    if (known == null) {
      known = write(outputType, results);
      whole.program = known;
    }
    return known;
  }

  private ProgramCache then(
      Step next, DType nextType, @Nullable Object nextFunction, long nextNumber) {
    int ofFunction = Closures.hash(nextFunction);
    long mixed = (nextNumber * 31 + ofFunction) * 256 + next.ordinal() * 16L + nextType.ordinal();
    int nextHash = (int) ((mixed * 0x9E3779B97F4A7C15L) >>> 40);
    @Nullable ProgramCache[] table = children;
    int mask = table.length - 1;
    ProgramCache child;
    for (int slot = nextHash & mask; (child = table[slot]) != null; slot = (slot + 1) & mask) {
      if (child.hash == nextHash
          && child.step == next
          && child.type == nextType
          && child.number == nextNumber
          && ofFunction != Closures.NO_VALUE
          && Closures.areEqual(child.function, nextFunction)) {
        return child;
      }
    }
    boolean keeps = isKept && ofFunction != Closures.NO_VALUE;
    child = new ProgramCache(this, next, nextType, nextFunction, nextNumber, nextHash, keeps);
    if (keeps) {
      keep(child);
    }
    return child;
  }

  private void keep(ProgramCache child) {
    List<ProgramCache> all = new ArrayList<>();
    all.add(child);
    for (ProgramCache known : children) {
      if (known != null) {
        all.add(known);
      }
    }
    @Nullable ProgramCache[] table = new ProgramCache[4 * Integer.highestOneBit(all.size())];
    for (ProgramCache known : all) {
      int slot = known.hash & (table.length - 1);
      while (table[slot] != null) {
        slot = (slot + 1) & (table.length - 1);
      }
      table[slot] = known;
    }
    children = table;
    if (NODES.incrementAndGet() % MAX_NODES == 0 || all.size() > MAX_CHILDREN) {
      root = new ProgramCache();
    }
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
            case AGAIN -> values[(int) next.number];
            default -> {
              int arity = (int) next.number;
              height -= arity;
              Value[] arguments = Arrays.copyOfRange(stack, height, height + arity);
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
