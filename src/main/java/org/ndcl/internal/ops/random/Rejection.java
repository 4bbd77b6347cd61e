package org.ndcl.internal.ops.random;

import org.ndcl.core.DType;
import org.ndcl.core.Shape;
import org.ndcl.internal.backend.Philox;
import org.ndcl.internal.lazy.Planner;
import org.ndcl.internal.lazy.Tensor;
import org.ndcl.internal.ops.Temporaries;
import org.ndcl.internal.ops.index.Gathering;
import org.ndcl.internal.ops.index.Nonzero;

/**
 * Rejection sampling on whole arrays. Element {@code i} is accepted candidate number {@code i} of
 * one endless sequence, so a longer draw starts with the shorter one.
 */
final class Rejection {
  /** The candidates from each branch of the source. Changing it would change a seed's numbers. */
  private static final long BATCH = 1 << 20;

  /** Two vectors of one length, the second of BOOL. */
  record Candidates(Tensor values, Tensor accepted) {}

  /** Makes the first few candidates of a source. Over nine in ten should be accepted. */
  interface Proposal {
    Candidates draw(Philox source, Shape length, Temporaries owner);
  }

  private Rejection() {}

  /** A temporary in C order, with the prototype's shape and device. */
  static Tensor sample(
      Tensor prototype, DType type, Philox source, Proposal proposal, Temporaries owner) {
    long count = prototype.size();
    Tensor result = owner.allocate(prototype, type, Shape.of(count));
    long done = 0;
    long batch = 0;
    for (long spare = count / 16 + 8; done < count; ) {
      long length = Math.min(BATCH, count - done + spare);
      try (Temporaries temporaries = new Temporaries()) {
        Candidates drawn = proposal.draw(source.branch(batch), Shape.of(length), temporaries);
        Tensor places = temporaries.own(Nonzero.flat(drawn.accepted));
        long taken = Math.min(places.size(), count - done);
        if (done + taken < count && length < BATCH) {
          spare *= 2;
          continue;
        }
        Tensor first = temporaries.slice(places, 0, 0, taken);
        Planner.assign(
            "random",
            temporaries.slice(result, 0, done, done + taken),
            temporaries.own(Gathering.takeUnchecked("random", drawn.values, first, 0)));
        done += taken;
        batch++;
      }
    }
    return owner.reshape(result, prototype.shape().toArray());
  }
}
