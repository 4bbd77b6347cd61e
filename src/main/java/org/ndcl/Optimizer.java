package org.ndcl;

import java.util.ArrayList;
import java.util.List;
import org.ndcl.core.DType;
import org.ndcl.core.Order;
import org.ndcl.internal.grad.Tree;
import org.ndcl.internal.ir.Kind;
import org.ndcl.internal.ir.Scalar;
import org.ndcl.internal.ir.math.Formulas;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;

/**
 * Trains a model by gradient descent, which updates the model's arrays in place.
 *
 * <pre>{@code
 * Optimizer<List<Layer>> adam = Optimizer.adam(model, 1e-3);
 * adam.step(Autodiff.grad(layers -> loss(layers, batch), model));
 * }</pre>
 *
 * <p>Its running averages belong to no {@link Scope}. They are freed by {@link #release}, or once
 * the optimizer is unreachable. One thread at a time may use it.
 *
 * @param <T> an array, or a list, a map or a record of such, as for {@link Autodiff}
 */
public final class Optimizer<T> {
  private static final double ADAM_MOMENTUM = 0.9;
  private static final double ADAM_DECAY = 0.999;
  private static final double ADAM_EPSILON = 1e-8;

  private final Tree model;
  private final double rate;
  private final double momentum;

  /** For each array, the decaying sum of its gradients; empty without momentum. */
  private final List<Tensor> sums = new ArrayList<>();

  /** For each array, the decaying mean of its gradients' squares; empty but for Adam. */
  private final List<Tensor> squares = new ArrayList<>();

  private long steps;
  private boolean isReleased;

  private Optimizer(T model, double rate, double momentum, boolean isAdam) {
    this.model = new Tree("Optimizer", "model", model).requireFloating().requireWritable();
    this.rate = requireRate(rate);
    this.momentum = momentum;
    try {
      for (Tensor x : this.model.arrays()) {
        DType dtype = Formulas.arithmeticType(x.dtype());
        if (momentum > 0) {
          sums.add(zeros(x, dtype));
        }
        if (isAdam) {
          squares.add(zeros(x, Kind.part(dtype)));
        }
      }
    } catch (RuntimeException | Error e) {
      release();
      throw e;
    }
  }

  /**
   * {@return Adam, with the decay rates 0.9 and 0.999, and an epsilon of 1e-8}
   *
   * @param <T> an array, or a list, a map or a record of such
   * @param model floating-point arrays that can be written to
   * @param rate the learning rate
   */
  public static <T> Optimizer<T> adam(T model, double rate) {
    return new Optimizer<>(model, rate, ADAM_MOMENTUM, true);
  }

  /**
   * {@return gradient descent with momentum} A step is {@code v = momentum * v + grad}, and then
   * {@code model -= rate * v}.
   *
   * @param <T> an array, or a list, a map or a record of such
   * @param model floating-point arrays that can be written to
   * @param rate the learning rate
   * @param momentum 0 or more, and less than 1
   */
  public static <T> Optimizer<T> sgd(T model, double rate, double momentum) {
    if (!(momentum >= 0 && momentum < 1)) {
      throw new IllegalArgumentException(
          "Optimizer: the momentum is " + momentum + "; give 0 or more, and less than 1");
    }
    return new Optimizer<>(model, rate, momentum, false);
  }

  /**
   * Moves the model one step against a gradient.
   *
   * @param grad has the model's form, shapes and devices; if not, nothing changes
   */
  public void step(T grad) {
    step(grad, rate);
  }

  /**
   * Takes one step at another learning rate, as a schedule does.
   *
   * @param grad has the model's form, shapes and devices; if not, nothing changes
   * @param rateOfStep the learning rate of this step alone
   */
  public void step(T grad, double rateOfStep) {
    if (isReleased) {
      throw new IllegalStateException("Optimizer.step: the optimizer was released; make a new one");
    }
    requireRate(rateOfStep);
    List<Tensor> gradients = model.requireWritable().arraysLike("the gradient", grad);
    steps++;
    try (Scope scope = new Scope()) {
      // A gradient may be a view of the model, so all are read before that changes.
      List<NdArray> changes = new ArrayList<>();
      for (int i = 0; i < gradients.size(); i++) {
        changes.add(change(i, view(gradients.get(i)), rateOfStep));
      }
      for (int i = 0; i < changes.size(); i++) {
        view(model.arrays().get(i)).subtractInPlace(changes.get(i));
      }
    }
  }

  /** Frees the running averages now, and leaves the model as it is. No step can follow. */
  public void release() {
    isReleased = true;
    sums.forEach(Tensor::close);
    squares.forEach(Tensor::close);
  }

  /** Updates one array's averages, and returns what to subtract from it. */
  private NdArray change(int index, NdArray gradient, double rateOfStep) {
    Tensor x = model.arrays().get(index);
    NdArray g = gradient.reshape(x.shape()).astype(Formulas.arithmeticType(x.dtype()));
    if (sums.isEmpty()) {
      return g.multiply(rateOfStep);
    }
    NdArray sum = view(sums.get(index));
    sum.assign(sum.multiply(momentum).add(g));
    if (squares.isEmpty()) {
      return sum.multiply(rateOfStep);
    }
    NdArray square = view(squares.get(index));
    square.assign(square.multiply(ADAM_DECAY).add(g.abs().square().multiply(1 - ADAM_DECAY)));
    double weights = (1 - Math.pow(momentum, (double) steps)) / (1 - momentum);
    double bias = Math.sqrt(1 - Math.pow(ADAM_DECAY, (double) steps));
    return sum.multiply(rateOfStep * bias / weights).divide(square.sqrt().add(ADAM_EPSILON * bias));
  }

  private static NdArray view(Tensor x) {
    return new NdArray(Temporaries.keep(x));
  }

  private static Tensor zeros(Tensor x, DType dtype) {
    Tensor fresh = Tensor.allocate(x.backend(), dtype, x.layout().forCopy(Order.K), x.usmType());
    return Planner.filled(fresh, new Scalar(dtype, 0, 0));
  }

  private static double requireRate(double rate) {
    if (!(rate >= 0 && Double.isFinite(rate))) {
      throw new IllegalArgumentException(
          "Optimizer: the learning rate is " + rate + "; give a finite one, 0 or more");
    }
    return rate;
  }
}
