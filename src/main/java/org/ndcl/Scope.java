package org.ndcl;

import java.util.ArrayList;
import java.util.List;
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
   * Lets a sparse array outlive this scope, as {@link #keep(NdArray)} does a dense one.
   *
   * @param a the matrix to keep
   * @return {@code a}
   */
  public SparseArray keep(SparseArray a) {
    a.csr().tensors().forEach(scope::keep);
    return a;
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
    retain(kept);
  }

  /**
   * As {@link #releaseAllBut(NdArray...)}, for a loop that needs sparse arrays too.
   *
   * @param arrays each an {@link NdArray} or a {@link SparseArray}
   */
  public void releaseAllBut(Object... arrays) {
    List<Tensor> kept = new ArrayList<>();
    for (Object array : arrays) {
      if (array instanceof SparseArray sparse) {
        kept.addAll(sparse.csr().tensors());
      } else if (array instanceof NdArray dense) {
        kept.add(dense.tensor());
      } else {
        throw new IllegalArgumentException(
            "Scope.releaseAllBut: %s is no NdArray or SparseArray; pass each array by itself"
                .formatted(array == null ? null : array.getClass().getName()));
      }
    }
    retain(kept.toArray(new Tensor[0]));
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

  private void retain(Tensor[] kept) {
    scope.releaseAllBut(kept);
    for (Tensor tensor : kept) {
      Planner.materialize(tensor);
    }
  }
}
