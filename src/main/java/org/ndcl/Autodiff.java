package org.ndcl;

import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.ndcl.internal.grad.Derivatives;
import org.ndcl.internal.lazy.Tensor;

/**
 * Derivatives of ordinary ndcl code, with its loops, branches, views and writes.
 *
 * <pre>{@code
 * NdArray slope = Autodiff.grad(v -> v.sin().sum(), x);
 * }</pre>
 *
 * <p>The argument of a function is an {@link NdArray}, or a {@code List}, a {@code Map} or a record
 * of such, nested up to 1,000 deep. The function is given a copy, which it may write to, with an
 * {@code ArrayList} for each list and a {@code LinkedHashMap} for each map. The arrays are
 * floating-point, and a gradient has its input's shape, dtype and device. Arrays that the function
 * captures are constants, and so are numbers that it reads, as with {@link NdArray#getDouble}.
 *
 * <p>Calls nest, for higher derivatives. Any number of threads may take gradients at once, but
 * computing with one call's arrays on another thread is an {@link IllegalStateException}. Work that
 * has no derivative, such as a {@link CustomKernel}, throws {@link UnsupportedOperationException}.
 */
public final class Autodiff {
  private Autodiff() {}

  /**
   * A function's result and its gradient.
   *
   * @param <T> the type of the function's argument
   * @param value what the function returned
   * @param grad the gradient, in the form of the argument
   */
  public record ValueAndGrad<T>(NdArray value, T grad) {}

  /**
   * A function's result and its derivative in one direction.
   *
   * @param value what the function returned
   * @param tangent the derivative, with the value's shape, dtype and device
   */
  public record ValueAndTangent(NdArray value, NdArray tangent) {}

  /**
   * {@return the gradient of a function, in the form of its argument}
   *
   * @param <T> an array, or a list, a map or a record of such
   * @param f returns one real element
   * @param at the argument
   * @throws IllegalArgumentException if the result is not one real element, an array holds integers
   *     or booleans, or a container cannot be rebuilt
   */
  public static <T> T grad(Function<T, NdArray> f, T at) {
    return gradient("grad", f, at, null).grad();
  }

  /**
   * {@return a function's result and its gradient, from one run}
   *
   * @param <T> an array, or a list, a map or a record of such
   * @param f returns one real element
   * @param at the argument
   */
  public static <T> ValueAndGrad<T> valueAndGrad(Function<T, NdArray> f, T at) {
    return gradient("valueAndGrad", f, at, null);
  }

  /**
   * {@return a function's result, and a cotangent times its Jacobian} That is the gradient of
   * {@code f(at).multiply(cotangent).sum()}.
   *
   * @param <T> an array, or a list, a map or a record of such
   * @param f returns a floating-point array of any shape
   * @param at the argument
   * @param cotangent has the result's shape and device
   */
  public static <T> ValueAndGrad<T> vjp(Function<T, NdArray> f, T at, NdArray cotangent) {
    return gradient(
        "vjp", f, at, Objects.requireNonNull(cotangent, "vjp: the cotangent is null").tensor());
  }

  /**
   * {@return a function's result, and its Jacobian times a tangent} That is its derivative in the
   * direction of the tangent.
   *
   * @param <T> an array, or a list, a map or a record of such
   * @param f returns a floating-point array of any shape
   * @param at the argument
   * @param tangent has the argument's form, shapes and devices
   */
  public static <T> ValueAndTangent jvp(Function<T, NdArray> f, T at, T tangent) {
    Derivatives.Result result = Derivatives.jvp(untyped(f), at, tangent);
    return new ValueAndTangent((NdArray) result.value(), (NdArray) result.derivative());
  }

  /**
   * {@return all first derivatives, of shape {@code f(x).shape + x.shape}} The function runs once.
   *
   * @param f returns a floating-point array of any shape
   * @param x a real floating-point array
   */
  public static NdArray jacobian(Function<NdArray, NdArray> f, NdArray x) {
    return new NdArray(Derivatives.jacobian("jacobian", untyped(f), x));
  }

  /**
   * {@return all second derivatives, of shape {@code x.shape + x.shape}} The function runs once.
   *
   * @param f returns one real element
   * @param x a real floating-point array
   */
  public static NdArray hessian(Function<NdArray, NdArray> f, NdArray x) {
    Function<NdArray, NdArray> slope = v -> gradient("hessian", f, v, null).grad();
    return new NdArray(Derivatives.jacobian("hessian", untyped(slope), x));
  }

  /**
   * {@return a copy that is a constant to every gradient}
   *
   * @param x any array
   */
  public static NdArray stopGradient(NdArray x) {
    return new NdArray(Derivatives.stopGradient(x.tensor()));
  }

  /**
   * {@return {@code f(inputs)}, with a derivative of the caller's own} Both functions are given
   * copies. Higher derivatives and {@link #jvp} differentiate the pullback, so they need one that
   * is written in ndcl's functions. It may capture arrays from {@code f}. If {@code f} does work
   * with no derivative, a higher derivative through any of those but its result throws.
   *
   * <pre>{@code
   * Autodiff.custom(x, v -> kernel.apply(v), (v, g) -> g.multiply(slopeKernel.apply(v)))
   * }</pre>
   *
   * @param <T> an array, or a list, a map or a record of such
   * @param inputs every array that the result depends on and that a gradient is being taken of
   * @param f any computation, a {@link CustomKernel} included
   * @param pullback takes the inputs and the result's cotangent, and returns the inputs' cotangents
   *     in their form and shapes; those of integer inputs are ignored
   */
  public static <T> NdArray custom(
      T inputs, Function<T, NdArray> f, BiFunction<T, NdArray, T> pullback) {
    Objects.requireNonNull(pullback, "custom: the pullback is null");
    return new NdArray(
        Derivatives.custom(inputs, untyped(f), (x, g) -> pullback.apply(typed(x), (NdArray) g)));
  }

  static <T> ValueAndGrad<T> gradient(
      String function, Function<T, NdArray> f, T at, @Nullable Tensor cotangent) {
    Derivatives.Result result = Derivatives.gradient(function, untyped(f), at, cotangent);
    return new ValueAndGrad<>((NdArray) result.value(), typed(result.derivative()));
  }

  private static <T> UnaryOperator<Object> untyped(Function<T, NdArray> f) {
    Objects.requireNonNull(f, "Autodiff: f is null");
    return argument -> f.apply(typed(argument));
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // It was rebuilt from a T.
  private static <T> T typed(Object tree) {
    return (T) tree;
  }
}
