package org.ndcl;

import java.util.Objects;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.ScopeState;
import org.ndcl.internal.lazy.Tensor;

/**
 * Releases, when it closes, the arrays that its thread made while it was the innermost open scope.
 *
 * <pre>{@code
 * try (Scope scope = Nd.scope()) {
 *   return scope.keep(x.transpose().astype(FLOAT32).reshape(-1));
 * }
 * }</pre>
 *
 * <p>Scopes are optional, since unreachable arrays are freed anyway; they make memory reusable at a
 * known time. An argument that a function returns unchanged does not join the scope. Only the
 * thread that opened a scope may call its methods.
 */
public final class Scope implements AutoCloseable {
  private final ScopeState scope = ScopeState.open();

  Scope() {}

  /**
   * Lets an array outlive this scope. It is computed, so that it holds on to none of the scope's
   * temporaries, and passes to the enclosing scope, if there is one. An array from outside this
   * scope stays with its owner.
   *
   * @param x the array to keep
   * @return {@code x}
   * @throws IllegalStateException if the scope is closed or belongs to another thread
   */
  public NdArray keep(NdArray x) {
    scope.keep(x.tensor());
    Planner.materialize(x.tensor());
    return x;
  }

  /**
   * Releases all the scope's arrays but the given ones, and leaves the scope open, so that one
   * scope serves a whole loop.
   *
   * <pre>{@code
   * for (int step = 0; step < steps; step++) {
   *   v = v.subtract(u.multiply(dt));
   *   u = u.add(v.multiply(dt));
   *   scope.releaseAllBut(u, v);
   * }
   * }</pre>
   *
   * <p>The given arrays are computed, so that they hold on to none of the others. Each stays with
   * its owner, so this scope releases its own at the next call that does not name them, or when it
   * closes. The arrays of other scopes, inner ones included, are not released.
   *
   * @param arrays the arrays that are still needed
   * @throws IllegalStateException if the scope is closed or belongs to another thread, or one of
   *     the arrays was released; nothing is released then
   */
  public void releaseAllBut(NdArray... arrays) {
    Tensor[] kept = new Tensor[arrays.length];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = Objects.requireNonNull(arrays[i], "Scope.releaseAllBut: an array is null").tensor();
    }
    scope.releaseAllBut(kept);
    for (Tensor tensor : kept) {
      Planner.materialize(tensor);
    }
  }

  /**
   * Releases the scope's arrays, and closes any scope inside it that is still open. Closing twice
   * has no effect.
   *
   * @throws IllegalStateException if the scope belongs to another thread
   */
  @Override
  public void close() {
    scope.close();
  }
}
