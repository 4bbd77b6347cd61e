package org.ndcl.internal.ops.linalg;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ndcl.core.Axes;
import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Promotion;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.elementwise.Arithmetic;
import org.ndcl.internal.ops.reduce.Sums;

/** Evaluates Einstein's notation by contracting two operands at a time. */
public final class Einsum {
  /** An array whose axes have distinct labels. It has no axis of length 1, so none broadcasts. */
  private record Factor(Tensor array, List<Integer> labels) {
    boolean has(int label) {
      return labels.contains(label);
    }

    /** The axes in the order of some labels, with one of length 1 for each that is not here. */
    Layout layoutFor(List<Integer> order) {
      long[] lengths = new long[order.size()];
      long[] strides = new long[order.size()];
      for (int i = 0; i < lengths.length; i++) {
        int axis = labels.indexOf(order.get(i));
        lengths[i] = axis < 0 ? 1 : array.shape().get(axis);
        strides[i] = axis < 0 ? 0 : array.layout().stride(axis);
      }
      return new Layout(Shape.of(lengths), strides, array.layout().offset());
    }

    /**
     * The labels that pass a test, in memory order, where neighbouring axes are most likely to
     * merge with no copy.
     */
    List<Integer> labelsThat(Predicate<Integer> test) {
      return Arrays.stream(array.layout().axesSlowestFirst())
          .mapToObj(labels::get)
          .filter(test)
          .toList();
    }
  }

  /** A contraction that could come next, with the elements that it adds and its multiplications. */
  private record Step(Factor left, Factor right, boolean isOuter, double growth, double terms) {}

  private static final Comparator<Step> BEST_FIRST =
      Comparator.comparing(Step::isOuter)
          .thenComparingDouble(Step::growth)
          .thenComparingDouble(Step::terms);

  private final Subscripts subscripts;
  private final Temporaries temporaries;
  private final List<Factor> factors = new ArrayList<>();

  /** How many of the factors and the output have each label. */
  private final Map<Integer, Integer> uses = new HashMap<>();

  private Einsum(Subscripts subscripts, Temporaries temporaries) {
    this.subscripts = subscripts;
    this.temporaries = temporaries;
    count(subscripts.output(), 1);
  }

  public static Tensor evaluate(String text, List<Tensor> operands) {
    Subscripts subscripts = new Subscripts(text, operands.stream().map(Tensor::shape).toList());
    operands.forEach(operand -> Devices.requireSame("einsum", operands.get(0), operand));
    Tensor first = operands.get(0);
    if (operands.size() == 1 && subscripts.keepsAllLabels()) {
      return first.view(diagonal(first.layout(), subscripts.input(0), subscripts.output()));
    }
    DType dtype = Promotion.promote(operands.stream().map(Tensor::dtype).distinct().toList());
    if (subscripts.hasEmptyAxis()) {
      // Summing one operand first would give 0, which times another's infinity is NaN.
      return MatrixProducts.zeros(
          operands, dtype, Shape.of(subscripts.lengths(subscripts.output())));
    }
    try (Temporaries temporaries = new Temporaries()) {
      Einsum einsum = new Einsum(subscripts, temporaries);
      for (int i = 0; i < operands.size(); i++) {
        einsum.addOperand(operands.get(i), subscripts.input(i), Formulas.arithmeticType(dtype));
      }
      Factor result = einsum.contractAll();
      Tensor arranged = temporaries.view(result.array, result.layoutFor(subscripts.output()));
      return Temporaries.keep(temporaries.as(arranged, dtype));
    }
  }

  /** One axis for each kept label, which steps along all the axes that have it. */
  private static Layout diagonal(Layout layout, List<Integer> labels, List<Integer> kept) {
    long[] lengths = new long[kept.size()];
    long[] strides = new long[kept.size()];
    for (int axis = 0; axis < labels.size(); axis++) {
      int place = kept.indexOf(labels.get(axis));
      if (place >= 0) {
        lengths[place] = layout.shape().get(axis);
        strides[place] += layout.stride(axis);
      }
    }
    return new Layout(Shape.of(lengths), strides, layout.offset());
  }

  private void addOperand(Tensor x, List<Integer> labels, DType working) {
    List<Integer> kept =
        labels.stream().distinct().filter(each -> x.shape().get(labels.indexOf(each)) > 1).toList();
    Tensor view = temporaries.view(x, diagonal(x.layout(), labels, kept));
    add(new Factor(temporaries.as(view, working), kept));
  }

  private Factor contractAll() {
    factors.replaceAll(this::sumOwnLabels);
    while (factors.size() > 1) {
      Step step = bestStep();
      remove(step.left);
      remove(step.right);
      add(contract(step.left, step.right));
      step.left.array.close();
      step.right.array.close();
    }
    return factors.get(0);
  }

  /** Sums over the labels that nothing else has. */
  private Factor sumOwnLabels(Factor x) {
    int[] axes =
        IntStream.range(0, x.labels.size()).filter(i -> usesOf(x.labels.get(i)) == 1).toArray();
    // A lone operand's sum is a new array, even if all its summed axes had length 1.
    if (axes.length == 0 && factors.size() > 1) {
      return x;
    }
    Tensor sums = temporaries.own(Sums.sum(x.array, Axes.of(axes), x.array.dtype()));
    return new Factor(sums, x.labels.stream().filter(label -> usesOf(label) > 1).toList());
  }

  private Step bestStep() {
    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < factors.size(); i++) {
      for (int j = i + 1; j < factors.size(); j++) {
        steps.add(step(factors.get(i), factors.get(j)));
      }
    }
    return Collections.min(steps, BEST_FIRST);
  }

  private Step step(Factor left, Factor right) {
    double terms = (double) left.array.size() * (double) right.array.size();
    double size = terms;
    boolean isOuter = true;
    for (int label : left.labels) {
      if (right.has(label)) {
        double length = (double) subscripts.length(label);
        terms /= length;
        size /= usesOf(label) == 2 ? length * length : length;
        isOuter = false;
      }
    }
    double growth = size - (double) left.array.size() - (double) right.array.size();
    return new Step(left, right, isOuter, growth, terms);
  }

  /** Contracts two factors that are already removed from {@link #uses}. */
  private Factor contract(Factor left, Factor right) {
    Factor larger = left.array.size() >= right.array.size() ? left : right;
    List<Integer> summed = larger.labelsThat(label -> usesOf(label) == 0);
    List<Integer> batch = left.labelsThat(label -> right.has(label) && usesOf(label) > 0);
    List<Integer> rows = left.labelsThat(label -> !right.has(label));
    List<Integer> columns = right.labelsThat(label -> !left.has(label));
    List<Integer> labels = union(batch, union(rows, columns));
    try (Temporaries step = new Temporaries()) {
      Tensor product =
          summed.isEmpty()
              ? Arithmetic.MULTIPLY.apply(
                  step.view(left.array, left.layoutFor(labels)),
                  step.view(right.array, right.layoutFor(labels)))
              : MatrixProducts.matmul(
                  "einsum",
                  asMatrices(step, left, batch, rows, summed),
                  asMatrices(step, right, batch, summed, columns));
      return new Factor(temporaries.reshape(step.own(product), subscripts.lengths(labels)), labels);
    }
  }

  private Tensor asMatrices(
      Temporaries step, Factor x, List<Integer> batch, List<Integer> rows, List<Integer> columns) {
    Shape shape = shapeOf(batch).append(shapeOf(rows).size()).append(shapeOf(columns).size());
    Layout arranged = x.layoutFor(union(batch, union(rows, columns)));
    return step.reshape(step.view(x.array, arranged), shape.toArray());
  }

  private Shape shapeOf(List<Integer> labels) {
    return Shape.of(subscripts.lengths(labels));
  }

  private void add(Factor factor) {
    factors.add(factor);
    count(factor.labels, 1);
  }

  private void remove(Factor factor) {
    factors.remove(factor);
    count(factor.labels, -1);
  }

  private void count(List<Integer> labels, int change) {
    labels.forEach(label -> uses.merge(label, change, Integer::sum));
  }

  private int usesOf(int label) {
    return uses.getOrDefault(label, 0);
  }

  private static List<Integer> union(List<Integer> first, List<Integer> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
