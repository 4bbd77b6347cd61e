package org.ndcl.internal.ops.linalg;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
     * The labels in memory order, where neighbouring axes are most likely to merge with no copy.
     */
    List<Integer> slowestFirst() {
      List<Integer> ordered = new ArrayList<>(labels.size());
      for (int axis : array.layout().axesSlowestFirst()) {
        ordered.add(labels.get(axis));
      }
      return ordered;
    }
  }

  /** A contraction that could come next, with the elements that it adds and its multiplications. */
  private record Step(int left, int right, boolean isOuter, double growth, double terms) {
    boolean isBetterThan(Step other) {
      if (isOuter != other.isOuter) {
        return !isOuter;
      }
      return growth != other.growth ? growth < other.growth : terms < other.terms;
    }
  }

  private final Subscripts subscripts;
  private final Temporaries temporaries;
  private final List<Factor> factors = new ArrayList<>();

  /** How many of the factors and the output have each label. */
  private final int[] uses;

  private Einsum(Subscripts subscripts, Temporaries temporaries) {
    this.subscripts = subscripts;
    this.temporaries = temporaries;
    this.uses = new int[subscripts.labelCount()];
    count(subscripts.output(), 1);
  }

  public static Tensor evaluate(String text, List<Tensor> operands) {
    List<Shape> shapes = new ArrayList<>(operands.size());
    List<DType> dtypes = new ArrayList<>(operands.size());
    for (Tensor operand : operands) {
      shapes.add(operand.shape());
      dtypes.add(operand.dtype());
    }
    Subscripts subscripts = new Subscripts(text, shapes);
    for (Tensor operand : operands) {
      Devices.requireSame("einsum", operands.get(0), operand);
    }
    Tensor first = operands.get(0);
    if (operands.size() == 1 && subscripts.keepsAllLabels()) {
      return first.view(diagonal(first.layout(), subscripts.input(0), subscripts.output()));
    }
    DType dtype = Promotion.promote(dtypes);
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
    List<Integer> kept = new ArrayList<>(labels.size());
    for (int axis = 0; axis < labels.size(); axis++) {
      if (x.shape().get(axis) > 1 && !kept.contains(labels.get(axis))) {
        kept.add(labels.get(axis));
      }
    }
    Tensor view = temporaries.view(x, diagonal(x.layout(), labels, kept));
    add(new Factor(temporaries.as(view, working), kept));
  }

  private Factor contractAll() {
    for (int i = 0; i < factors.size(); i++) {
      factors.set(i, sumOwnLabels(factors.get(i)));
    }
    while (factors.size() > 1) {
      Step step = bestStep();
      Factor right = remove(step.right);
      Factor left = remove(step.left);
      add(contract(left, right));
      left.array.close();
      right.array.close();
    }
    return factors.get(0);
  }

  /** Sums over the labels that nothing else has. */
  private Factor sumOwnLabels(Factor x) {
    List<Integer> shared = new ArrayList<>(x.labels.size());
    int[] axes = new int[x.labels.size()];
    for (int axis = 0; axis < axes.length; axis++) {
      if (usesOf(x.labels.get(axis)) > 1) {
        shared.add(x.labels.get(axis));
      } else {
        axes[axis - shared.size()] = axis;
      }
    }
    // A lone operand's sum is a new array, even if all its summed axes had length 1.
    if (shared.size() == axes.length && factors.size() > 1) {
      return x;
    }
    Axes summed = Axes.of(Arrays.copyOf(axes, axes.length - shared.size()));
    return new Factor(temporaries.own(Sums.sum(x.array, summed, x.array.dtype())), shared);
  }

  private Step bestStep() {
    Step best = step(0, 1);
    for (int i = 0; i < factors.size(); i++) {
      for (int j = Math.max(i + 1, 2); j < factors.size(); j++) {
        Step step = step(i, j);
        best = step.isBetterThan(best) ? step : best;
      }
    }
    return best;
  }

  private Step step(int first, int second) {
    Factor left = factors.get(first);
    Factor right = factors.get(second);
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
    return new Step(first, second, isOuter, growth, terms);
  }

  /** Contracts two factors that are already removed from {@link #uses}. */
  private Factor contract(Factor left, Factor right) {
    Factor larger = left.array.size() >= right.array.size() ? left : right;
    List<Integer> summed = new ArrayList<>();
    for (int label : larger.slowestFirst()) {
      if (usesOf(label) == 0) {
        summed.add(label);
      }
    }
    List<Integer> batch = new ArrayList<>();
    List<Integer> rows = new ArrayList<>();
    for (int label : left.slowestFirst()) {
      if (usesOf(label) > 0) {
        (right.has(label) ? batch : rows).add(label);
      }
    }
    List<Integer> columns = right.slowestFirst();
    columns.removeAll(left.labels);
    List<Integer> labels = joined(batch, rows, columns);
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
    long[] lengths = Arrays.copyOf(subscripts.lengths(batch), batch.size() + 2);
    lengths[batch.size()] = sizeOf(rows);
    lengths[batch.size() + 1] = sizeOf(columns);
    return step.reshape(step.view(x.array, x.layoutFor(joined(batch, rows, columns))), lengths);
  }

  private long sizeOf(List<Integer> labels) {
    return Shape.of(subscripts.lengths(labels)).size();
  }

  private void add(Factor factor) {
    factors.add(factor);
    count(factor.labels, 1);
  }

  private Factor remove(int place) {
    Factor factor = factors.remove(place);
    count(factor.labels, -1);
    return factor;
  }

  private void count(List<Integer> labels, int change) {
    for (int label : labels) {
      uses[subscripts.numberOf(label)] += change;
    }
  }

  private int usesOf(int label) {
    return uses[subscripts.numberOf(label)];
  }

  private static List<Integer> joined(
      List<Integer> first, List<Integer> second, List<Integer> third) {
    List<Integer> all = new ArrayList<>(first);
    all.addAll(second);
    all.addAll(third);
    return all;
  }
}
