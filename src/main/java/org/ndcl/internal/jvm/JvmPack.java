package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.backend.PackPlan;
import org.ndcl.internal.layout.Layout;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/** Moves the elements under a mask to a list or back, as {@code pack.cl} does. */
final class JvmPack {
  private final PackPlan plan;
  private final HostBytes line;
  private final HostBytes packed;
  private final HostBytes flags;
  private final HostBytes earlier;

  private JvmPack(PackPlan plan) {
    this.plan = plan;
    this.line = plan.line().block().awaitBytes();
    this.packed = plan.packed().block().awaitBytes();
    this.flags = plan.flags().block().awaitBytes();
    this.earlier = plan.earlier().block().awaitBytes();
  }

  static void run(PackPlan plan) {
    Parallel.forRanges(plan.runs(), plan.flags().layout().size(), new JvmPack(plan)::moveRuns);
  }

  private void moveRuns(long from, long to) {
    Layout flagged = plan.flags().layout();
    int[] chosen = new int[(int) Math.min(LocatePlan.RUN, flagged.size())];
    for (long run = from; run < to; run++) {
      long first = run * LocatePlan.RUN;
      long next = earlier.longAt(run);
      long end = run + 1 < plan.runs() ? earlier.longAt(run + 1) : plan.packed().layout().size();
      int length = next == end ? 0 : (int) Math.min(LocatePlan.RUN, flagged.size() - first);
      int count = 0;
      for (int i = 0; i < length; i++) {
        chosen[count] = i;
        count += (((int) flags.bitsAt(flagged.offset() + first + i, 1) & 0xff) + 0xff) >> Byte.SIZE;
      }
      move(first, chosen, (int) Math.min(count, end - next), next);
    }
  }

  private void move(long first, int[] chosen, int count, long next) {
    int size = plan.line().type().itemSize();
    int word = Math.min(size, Long.BYTES);
    long step = plan.line().layout().stride(0) * size;
    for (int part = 0; part < size; part += word) {
      long spread = plan.line().layout().offset() * size + first * step + part;
      long dense = (plan.packed().layout().offset() + next) * size + part;
      for (int k = 0; k < count; k++, dense += size) {
        if (plan.unpacks()) {
          line.putBits(spread + chosen[k] * step, word, packed.bitsAt(dense, word));
        } else {
          packed.putBits(dense, word, line.bitsAt(spread + chosen[k] * step, word));
        }
      }
    }
  }
}
