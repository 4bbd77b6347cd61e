package org.ndcl;

import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.ScopeState;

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
