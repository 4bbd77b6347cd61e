package org.ndcl.internal.grad;

import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.lazy.Elements;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.ArrayAccess;
import org.ndcl.internal.ops.DataTypes;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.tracking.Tracking;

/**
 * The functions of {@code Autodiff}. Trees and arrays are public ones here. Those that a user's
 * function is given belong to the user, as its other arrays do.
 */
public final class Derivatives {
  /** What a function returned, and a derivative: a tree for a gradient, or else an array. */
  public record Result(Object value, Object derivative) {}

  private Derivatives() {}

  /** The gradient of a function of one real element, or with a cotangent that of any function. */
  public static Result gradient(
      String function, UnaryOperator<Object> f, Object at, @Nullable Tensor cotangent) {
    Tree tree = new Tree(function, "at", at).requireFloating();
    try (Algebra work = new Algebra();
        Trace trace = new Trace()) {
      Tensor seed = cotangent == null ? null : work.copy(cotangent);
      Object value = run(function, trace, tree, f);
      Tensor y = ArrayAccess.get().tensorOf(value);
      if (seed != null) {
        Tree.requireLike(function, "the cotangent", seed, y);
      } else if (y.size() == 1 && !Kind.isComplex(y.dtype())) {
        seed = work.full(y, y.shape(), 1);
      } else {
        throw new IllegalArgumentException(
            function
                + ": f returned "
                + y.dtype()
                + " "
                + y.shape()
                + ", and a gradient needs one real element; reduce it with sum() or abs(), or use vjp or jacobian");
      }
      return new Result(value, tree.build(trace.pullBack(List.of(seed), true)));
    }
  }

  public static Result jvp(UnaryOperator<Object> f, Object at, Object tangent) {
    Tree tree = new Tree("jvp", "at", at).requireFloating();
    try (Algebra work = new Algebra();
        Trace trace = new Trace()) {
      List<Tensor> tangents =
          tree.arraysLike("the tangent", tangent).stream().map(work::copy).toList();
      Object value = run("jvp", trace, tree, f);
      try (Trace forward = trace.transposed(ArrayAccess.get().tensorOf(value))) {
        return new Result(value, wrap(forward.pullBack(tangents, true).get(0)));
      }
    }
  }

  /**
   * It runs the function once, and then a pass for each row, or for each column if they are far
   * fewer.
   */
  public static Tensor jacobian(String function, UnaryOperator<Object> f, Object at) {
    Tree tree = new Tree(function, "x", at).requireFloating();
    try (Algebra work = new Algebra();
        Trace trace = new Trace()) {
      Tensor x = work.own(Temporaries.keep(tree.arrays().get(0)));
      if (Kind.isComplex(x.dtype())) {
        throw new IllegalArgumentException(
            function + ": x is " + x.dtype() + "; stack its real and imaginary parts");
      }
      Tensor y = ArrayAccess.get().tensorOf(run(function, trace, tree, f));
      boolean isComplex = Kind.isComplex(y.dtype());
      DType dtype = isComplex ? Promotion.promote(x.dtype(), DType.COMPLEX64) : x.dtype();
      Views.requireDimensions(function, y.ndim() + x.ndim());
      Tensor matrix = work.owner().allocate(x, dtype, Shape.of(y.size(), x.size()));
      if (isComplex || (y.size() > 2 * x.size() && !trace.hasCustomRule())) {
        try (Trace forward = trace.transposed(y)) {
          fillRows(work.transposed(matrix), forward, x);
        }
      } else {
        fillRows(matrix, trace, y);
      }
      return Views.reshape(
          matrix,
          LongStream.concat(LongStream.of(y.shape().toArray()), LongStream.of(x.shape().toArray()))
              .toArray());
    }
  }

  public static Tensor stopGradient(Tensor x) {
    return Tracking.untracked(() -> Snapshots.copy(x));
  }

  public static Tensor custom(
      Object inputs, UnaryOperator<Object> f, BinaryOperator<Object> pullback) {
    Tree tree = new Tree("custom", "inputs", inputs);
    try (Algebra work = new Algebra()) {
      Tensor[] held = tree.arrays().stream().map(work::copy).toArray(Tensor[]::new);
      List<Tape> tapes = Tape.tracking(held);
      CustomForward forward = new CustomForward(tapes);
      Tensor y;
      try (forward) {
        y = resultOf("custom", f.apply(tree.build(forward.begin(List.of(held)))));
      }
      if (Tape.tracking(y).stream()
          .map(tape -> tape.read(y).variable())
          .anyMatch(variable -> variable != null && !variable.isOfCustomForward)) {
        throw new IllegalArgumentException(
            "custom: f uses an array that a gradient is being taken of,"
                + " and that is not among the inputs; add it to them, or use Autodiff.stopGradient(x)");
      }
      tapes.forEach(tape -> tape.hasCustomRule = true);
      Tree form = tree.withoutArrays();
      int count = held.length;
      Pullback rule = step -> pullBack(step, form, count, pullback);
      forward.finish(y, Rules.declared(Saving.INPUTS, rule, held), held);
      return Rules.record(() -> Snapshots.copy(y), Saving.INPUTS, rule, held);
    }
  }

  private static void pullBack(Step step, Tree form, int count, BinaryOperator<Object> pullback) {
    List<Tensor> inputs = IntStream.range(0, count).mapToObj(step::input).toList();
    Function<Tensor, List<Tensor>> call =
        cotangent -> {
          Object copies = form.build(inputs.stream().map(Snapshots::copy).toList());
          Object returned = pullback.apply(copies, wrap(Snapshots.copy(cotangent)));
          return form.arraysLike("the pullback's result", returned, inputs).stream()
              .map(step::copy)
              .toList();
        };
    Tensor g = step.cotangent();
    step.restoreTarget(null);
    List<Tensor> gradients = call.apply(g);
    if (Tape.tracking(g).stream().anyMatch(tape -> tape.isTransposing)) {
      Tracking.runUntracked(() -> requireLinear(step, gradients, call.apply(step.times(g, -2))));
    }
    for (int i = 0; i < count; i++) {
      Tensor gradient = gradients.get(i);
      if (step.wants(i)) {
        if (!Tape.tracking(gradient).containsAll(Tape.tracking(g)) && step.any(gradient)) {
          throw new UnsupportedOperationException(
              "custom: the pullback itself must be differentiated here,"
                  + " and it reads its cotangent as a constant; multiply by the array, and not by getDouble()");
        }
        step.add(i, gradient);
      }
    }
  }

  /** Forward mode holds only for a pullback that scales with its cotangent, here by -2. */
  private static void requireLinear(Step step, List<Tensor> gradients, List<Tensor> scaled) {
    for (int i = 0; i < gradients.size(); i++) {
      Tensor once = gradients.get(i);
      if (step.wants(i) && Kind.isFloating(once.dtype())) {
        Tensor error = step.abs(step.plus(step.over(scaled.get(i), 2), once));
        double tiny = DataTypes.finfo(once.dtype()).smallestNormal();
        if (step.any(step.isLess(step.plus(step.over(step.abs(once), 4), tiny), error))) {
          throw new UnsupportedOperationException(
              "custom: the pullback is not linear in its cotangent, so there is no forward mode; use grad or vjp");
        }
      }
    }
  }

  /** Runs a function on tracked copies of a tree's arrays, and returns its result, computed. */
  private static Object run(String function, Trace trace, Tree tree, UnaryOperator<Object> f) {
    List<Tensor> arguments = tree.arrays().stream().map(trace::argument).toList();
    try {
      Object value = f.apply(tree.build(arguments));
      Tensor y = resultOf(function, value);
      if (!Kind.isFloating(y.dtype())) {
        throw new IllegalArgumentException(
            function
                + ": f returned "
                + y.dtype()
                + ", which has no derivative;"
                + " return floating-point values");
      }
      trace.finish(List.of(y));
      Planner.materialize(y);
      return value;
    } catch (RuntimeException | Error e) {
      arguments.forEach(Tensor::close);
      if (e instanceof ClassCastException
          && isAboutRebuiltContainer(String.valueOf(e.getMessage()))) {
        throw new IllegalArgumentException(
            function
                + ": f takes a container that cannot be rebuilt; it is given"
                + " an ArrayList for a List and a LinkedHashMap for a Map, so declare its argument as a List or a Map",
            e);
      }
      throw e;
    }
  }

  private static boolean isAboutRebuiltContainer(String message) {
    return message.matches("(?s)class java\\.util\\.(ArrayList|LinkedHashMap) cannot be cast.*");
  }

  private static Tensor resultOf(String function, @Nullable Object value) {
    if (value == null) {
      throw new IllegalArgumentException(function + ": f returned null; return an NdArray");
    }
    return ArrayAccess.get().tensorOf(value);
  }

  /** Makes each row the pullback of one element of an array like the trace's result. */
  private static void fillRows(Tensor matrix, Trace trace, Tensor like) {
    long rows = matrix.size() == 0 ? 0 : matrix.shape().get(0);
    for (long row = 0; row < rows; row++) {
      try (Algebra work = new Algebra()) {
        Tensor unit = work.full(like, like.shape(), 0);
        Elements.set(unit, row, Scalar.ofComplex(1, 0, unit.dtype()).real(), 0);
        Tensor found = work.own(trace.pullBack(List.of(unit), row == rows - 1)).get(0);
        Tensor moved =
            work.owner().on(work.as(work.reshape(found, -1), matrix.dtype()), matrix.backend());
        Planner.assign("jacobian", work.slice(matrix, 0, row, row + 1), moved);
      }
    }
  }

  private static Object wrap(Tensor x) {
    return ArrayAccess.get().wrap(x, Object.class);
  }
}
