package org.ndcl.internal.lazy;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.ndcl.core.DType;
import org.ndcl.core.UsmType;
import org.ndcl.internal.backend.Backend;
import org.ndcl.internal.layout.Layout;

/** Makes the pending results of element-wise calls. */
public final class Deferral {
  /**
   * A read of under an eighth of a storage of a megabyte or more keeps far more alive than it
   * needs.
   */
  private static final int SMALL_PART = 8;

  private static final long LARGE_BYTES = 1 << 20;
  private static final int MOST_HELD_BY_SMALL_READS = 8;

  private static final ThreadLocal<Deque<WeakReference<Storage>>> HELD_BY_SMALL_READS =
      ThreadLocal.withInitial(ArrayDeque::new);

  private Deferral() {}

  /** A tensor that will have the given layout, which has no gaps and the arguments' shape. */
  public static Tensor defer(
      Call call, Cost cost, Backend backend, DType dtype, Layout layout, UsmType usmType) {
    if (layout.size() == 0) {
      return Tensor.allocate(backend, dtype, layout, usmType);
    }
    Storage storage = Tensor.storageFor(backend, dtype, layout, usmType);
    Weight weight = Admission.admit(backend, call.arguments());
    List<Object> arguments = new ArrayList<>(call.arguments().size());
    boolean readsLoan = false;
    for (Object argument : call.arguments()) {
      if (argument instanceof Tensor tensor) {
        arguments.add(Read.of(tensor));
        readsLoan |= tensor.storage().isLent();
        limitWhatIsHeld(tensor);
      } else {
        arguments.add(argument);
      }
    }
    storage.defer(
        new Expression(
            new Call(call.function(), call.formula(), arguments),
            dtype,
            layout,
            weight.plus(new Weight(0, 0, 0, cost.additions, 0)),
            new AtomicInteger()));
    Tensor result = new Tensor(storage, layout, dtype, false);
    // No barrier sees the writes that another library makes.
    return readsLoan ? result.initialize(Planner::compute) : result;
  }

  /** Small results from a long series of large arrays must not keep all of those alive. */
  private static void limitWhatIsHeld(Tensor argument) {
    Storage source = argument.storage();
    if (source.bytes() < LARGE_BYTES
        || argument.layout().withoutRepeats().size() > source.elements() / SMALL_PART) {
      return;
    }
    Deque<WeakReference<Storage>> held = HELD_BY_SMALL_READS.get();
    held.removeIf(reference -> reference.refersTo(source) || reference.refersTo(null));
    held.add(new WeakReference<>(source));
    Storage oldest = held.size() > MOST_HELD_BY_SMALL_READS ? held.remove().get() : null;
    if (oldest != null) {
      Barrier.copyForReadersUpTo(oldest, oldest.elements() / SMALL_PART);
    }
  }
}
