package org.ndcl.internal.ops.random;

import org.jspecify.annotations.Nullable;
import org.ndcl.core.DType;
import org.ndcl.core.Sampling;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Distribution.Discrete;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Devices;
import org.ndcl.internal.ops.Options;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.Views;
import org.ndcl.internal.ops.create.Creation;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.tracking.Tracking;

/** Random samples of the integers below a number, or of an array's items. */
public final class RandomChoice {
  private RandomChoice() {}

  public static Tensor choice(
      Philox source, long n, Shape shape, Sampling sampling, @Nullable Tensor p, Options options) {
    Shuffling.requireCount(n, options);
    boolean replaces =
        switch (sampling) {
          case WITH_REPLACEMENT -> true;
          case WITHOUT_REPLACEMENT -> false;
        };
    if (n == 0 && shape.size() > 0) {
      throw options.error("there are no items to fill shape " + shape + " with; give at least one");
    }
    if (!replaces && shape.size() > n) {
      throw options.error(
          "%s items are too few to fill shape %s with different ones; draw fewer, or with replacement"
              .formatted(n, shape));
    }
    DType type = Variates.integerType(0, n - 1, options);
    return Creation.allocate(shape, type, p == null ? options : options.preferring(p.backend()))
        .initialize(
            fresh -> {
              if (p == null) {
                fillEvenly(fresh, source, n, replaces);
              } else {
                fillWeighted(fresh, source, n, replaces, p);
              }
            });
  }

  public static Tensor choice(
      Philox source, Tensor a, Shape shape, Sampling sampling, @Nullable Tensor p) {
    Options options = new Options("choice").add(a.backend()).add(a.usmType());
    if (a.ndim() == 0) {
      throw options.error("an array of shape () has no axis to choose along; give a count instead");
    }
    try (Tensor indices = choice(source, a.shape().get(0), shape, sampling, p, options)) {
      return Gathering.takeUnchecked("choice", a, indices, 0);
    }
  }

  private static void fillEvenly(Tensor fresh, Philox source, long n, boolean replaces) {
    if (replaces) {
      Variates.fill(fresh, source, new Discrete(0, n));
    } else if (fresh.size() > 0) {
      try (Temporaries temporaries = new Temporaries()) {
        assign(fresh, Shuffling.distinct(source, fresh, n, fresh.size(), temporaries));
      }
    }
  }

  private static void fillWeighted(
      Tensor fresh, Philox source, long n, boolean replaces, Tensor p) {
    if (Tracking.sees(p)) {
      Tracking.runUntracked(() -> fillWeighted(fresh, source, n, replaces, p));
      return;
    }
    Devices.requireSame("choice", fresh, p);
    try (Temporaries temporaries = new Temporaries()) {
      Probabilities chances = Probabilities.of(p, n, temporaries);
      assign(
          fresh,
          replaces
              ? chances.draw(source, fresh.size(), temporaries)
              : chances.drawDistinct(source, fresh.size(), temporaries));
    }
  }

  private static void assign(Tensor fresh, Tensor vector) {
    try (Tensor shaped = Views.reshape(vector, fresh.shape().toArray())) {
      Planner.assign("choice", fresh, shaped);
    }
  }
}
