package org.ndcl.internal.jvm;

import org.ndcl.internal.backend.LocatePlan;
import org.ndcl.internal.memory.HostBytes;
import org.ndcl.internal.util.Parallel;

/** Lists the indices of true elements, as {@code locate.cl} does. */
final class JvmLocate {
  private JvmLocate() {}

  static void run(LocatePlan plan) {
    HostBytes indices = plan.indices().block().awaitBytes();
    HostBytes flags = plan.flags().block().awaitBytes();
    HostBytes earlier = plan.earlier().block().awaitBytes();
    long length = plan.flags().layout().size();
    long firstFlag = plan.flags().layout().offset();
    long total = plan.indices().layout().size();
    long runs = (length - 1) / LocatePlan.RUN + 1;
    Parallel.forRanges(
        runs,
        length,
        (from, to) -> {
          if (from >= to) {
            return;
          }
          long last = Math.min(to * LocatePlan.RUN, length);
          long end = to < runs ? Math.min(earlier.longAt(to), total) : total;
          for (long i = from * LocatePlan.RUN, next = earlier.longAt(from);
              i < last && next < end;
              i++) {
            indices.putBits(next * Long.BYTES, Long.BYTES, i);
            next += ((flags.bitsAt(firstFlag + i, 1) & 0xff) + 0xff) >> Byte.SIZE;
          }
        });
  }
}
